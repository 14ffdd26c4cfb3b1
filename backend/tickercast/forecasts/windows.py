"""Bars as models take them: on a log scale, in 64-bit floats, before anything is rounded."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided

from tickercast.forecasts.contract import LONGEST_BREAK, MISSING
from tickercast.forecasts.extras import known_on
from tickercast.prices.prices import COLUMNS, ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints

OPEN, HIGH, LOW, CLOSE, VOLUME = range(5)
OWN_CHANNELS = 5
CHANNELS_PER_EXTRA = 2


def log_bars(prices: Prices, extras: Sequence[ExtraSeries] = (), first: int = 0) -> Floats:
    """(channels, rows) from the row `first` on, as 32-bit floats, with `MISSING` for whatever is unknown.

    Open, high, low and close are the log of the adjusted price over the close before, so a bar is the
    same in every window. Then come the log of adjusted volume and, for each extra series, the inverse
    hyperbolic sine of its value (a logarithm that takes any sign) and the log of its volume.
    """
    *quoted, close, adjusted, volume = (column[first:] for column in prices.columns(*COLUMNS))
    adjustment, previous = adjusted / close, np.concatenate([[np.nan], adjusted[:-1]])
    with np.errstate(divide="ignore", invalid="ignore"):
        channels = [*np.log(np.multiply(quoted, adjustment) / previous)]
        channels += [np.log(adjusted / previous), np.log(volume / adjustment)]
        for extra in extras:
            known = known_on(prices, extra).iloc[first:]
            channels += [np.arcsinh(known["value"].to_numpy()), np.log(known["volume"].to_numpy())]
    logs = np.array(channels, np.float32)
    logs[~np.isfinite(logs)] = MISSING
    return logs


def with_holidays(bars: Floats, days: Ints) -> tuple[Floats, Ints]:
    """Space the bars out by weekday.

    This gives `bars` with a missing day for each weekday that has no row, and the place of each row among
    them.

    A quarter is then 65 days on every exchange and in every year, however many holidays it has.
    """
    places = weekday_places(days)
    spaced = np.full((len(bars), places[-1] + 1), MISSING, np.float32)
    spaced[:, places] = bars
    return spaced, places


def weekday_places(days: Ints) -> Ints:
    """Each day's place in a window that counts weekdays, with the first at 0."""
    return np.concatenate([[0], weekday_steps(days[:-1], days[1:]).cumsum()])


def weekday_steps(before: Ints, after: Ints) -> Ints:
    """The places by which a window that counts weekdays moves on, from each day to the row after it."""
    passed = np.busday_count((before + 1).view("datetime64[D]"), (after + 1).view("datetime64[D]"))
    steps: Ints = np.minimum(np.maximum(passed, 1), LONGEST_BREAK)
    return steps


def windows(bars: Floats, window: int, padding: float = MISSING) -> Floats:
    """(channels, rows) -> a view (rows, channels, window): entry i ends on row i, oldest day first."""
    padded = np.concatenate([np.full((len(bars), window - 1), padding, bars.dtype), bars], axis=1)
    to_channel, to_day = padded.strides
    return as_strided(
        padded, (bars.shape[1], len(bars), window), (to_day, to_channel, to_day), writeable=False
    )
