"""The value of American options, on a trinomial lattice. The twin of web/src/forecasts/lattice.ts.

An option is the right to receive one amount and give up another. For a put, the share that it gives is the
random one. A call has the same value if its strike is taken to move in the share's place.

Time runs from 0 today to 1 at expiry, and the nodes are values of a standard Brownian motion, so one lattice
serves every strike and volatility. Each stage steps back through three quarters of the time left, and the
next is twice as fine, since a premium near the point of exercise depends most on the first days.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("options")["lattice"]
_SIDE: int = _SPEC["nodesEachSide"]
_SPACING: float = _SPEC["spacing"]
_STAGES: int = _SPEC["stages"]
_STEPS = round(3 / _SPACING**2)
"""In a stage that runs to today. With this many, a step has a normal distribution's kurtosis."""
_LEAST_AMOUNT = 1e-12
"""Black's formula takes no negative strike, which a dividend larger than the strike would leave."""

Exchange = Callable[[Floats], tuple[Floats, Floats]]
"""(times,) -> two of (times, options): today's value of what exercising then receives and gives."""


def black(received: Floats, given: Floats, deviations: Floats) -> Floats:
    """Black's formula for a European option. `deviations` are of the log return to expiry."""
    upper = np.log(received / given) / deviations + deviations / 2
    values: Floats = received * ndtr(upper) - given * ndtr(upper - deviations)
    return values


def american_values(exchange: Exchange, deviations: Floats, dividend_times: Floats) -> Floats:
    """Value options that may be exercised at any time, including the moment of each dividend."""
    now = 1 - 1 / _STEPS
    values = _last_step(exchange, deviations, now, np.append(dividend_times[dividend_times > now], 1))
    for stage in range(_STAGES):
        spacing, steps = _SPACING / 2**stage, np.arange(0 if stage == _STAGES - 1 else _STEPS // 4, _STEPS)
        times = steps / _STEPS / 4**stage
        times = np.union1d(times, dividend_times[(dividend_times > times[0]) & (dividend_times < now)])[::-1]
        received, given = exchange(times)
        given = given * np.exp(-np.outer(times, deviations**2) / 2)
        growths = _growths(spacing, deviations)
        values = _refined(values) if stage else values
        for step, time in enumerate(times):
            chance, now = (now - time) / (2 * spacing**2), time
            values[1:-1] = (1 - 2 * chance) * values[1:-1] + chance * (values[2:] + values[:-2])
            np.maximum(values, received[step] - given[step] * growths, out=values)
    today: Floats = values[_SIDE]
    return today


def _last_step(exchange: Exchange, deviations: Floats, start: float, ends: Floats) -> Floats:
    """Value the last step by Black's formula, which smooths the payout's corner at the strike."""
    growths = _growths(_SPACING, deviations) * np.exp(-start * deviations**2 / 2)
    held = [
        black(received, given * growths, deviations * np.sqrt(end - start))
        for end, received, given in zip(ends, *np.maximum(exchange(ends), _LEAST_AMOUNT), strict=True)
    ]
    values: Floats = np.max(held, axis=0)
    return values


def _growths(spacing: float, deviations: Floats) -> Floats:
    growths: Floats = np.exp(np.outer(spacing * np.arange(-_SIDE, _SIDE + 1), deviations))
    return growths


def _refined(values: Floats) -> Floats:
    """Keep the middle half of the nodes, and put a cubic's value between each two."""
    kept = values[_SIDE // 2 - 1 : 3 * _SIDE // 2 + 2]
    finer = np.empty_like(values)
    finer[::2] = kept[1:-1]
    finer[1::2] = (9 * (kept[1:-2] + kept[2:-1]) - kept[:-3] - kept[3:]) / 16
    return finer
