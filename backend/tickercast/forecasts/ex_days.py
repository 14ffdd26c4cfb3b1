"""How the odds of a touch change because large dividends fall as steps, and not as an even drift.

The twin of web/src/forecasts/exDays.ts. A normal walk is followed from one ex-dividend day to the next on a
grid of prices, and is compared with one that drifts evenly to the same end.
"""

from dataclasses import dataclass, replace

import numpy as np

from tickercast.forecasts.barriers import reaches_first
from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.distribution import cumulative_sigmas
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("touches")["exDays"]
_GRID = (np.arange(_SPEC["gridPoints"]) + 0.5) / _SPEC["gridPoints"]
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class StepEffect:
    """What large dividends change in the odds of a touch. Each field is (..., origins)."""

    barrier: Floats
    """What the steps add to the odds that the barrier is touched first."""
    other: Floats
    """The same for the barrier on the other side."""
    overshoot: Floats
    """When the barrier comes first, the average log distance by which a step carries the price past it."""
    paid: Floats
    """When the barrier comes first, the average of the steps by then, as a share of the starting price."""


def large_drops(daily: DailyQuantiles) -> Floats:
    """(origins, days): the dividends that are large beside the range, as shares of the starting price."""
    drops = daily.dividends / daily.closes[:, None]
    if not drops.any():
        return drops
    ranks = np.argsort(np.argsort(-drops, kind="stable"))
    least = _SPEC["leastDrop"] * cumulative_sigmas(daily.quantiles)[:, -1:]
    is_large = (drops > least) & (ranks < _SPEC["most"])
    return np.where(is_large, drops, 0)


def drops_as_drift(daily: DailyQuantiles, drops: Floats) -> DailyQuantiles:
    """Take these drops out of the dividends, and turn them into an even drift over the days."""
    if not drops.any():
        return daily
    fallen = drops.cumsum(axis=-1)
    evenly = fallen[:, -1:] * np.arange(1, drops.shape[1] + 1) / drops.shape[1]
    quantiles = daily.quantiles + (fallen - evenly)[..., None]
    return replace(daily, quantiles=quantiles, dividends=np.where(drops > 0, 0, daily.dividends))


def step_effect(
    daily: DailyQuantiles, drops: Floats, barriers: Floats, others: Floats, hidden: Floats
) -> StepEffect:
    """Work out what the drops change.

    `barriers` and `others` are log returns on either side of zero, which gaps move `hidden` further off.
    """
    side = np.where(barriers < others, 1.0, -1.0)[..., None]  # Mirrors the walk, to put the barrier below.
    low, high = side * barriers[..., None] - hidden[:, None], side * others[..., None] + hidden[:, None]
    variances, means, steps = _legs(daily, drops)
    points, weights = np.zeros_like(low), np.ones_like(low)
    at_low, at_high, overshoot, paid = np.zeros((4, *barriers.shape))
    for leg in range(steps.shape[1]):
        variance, mean, fallen = (
            part[:, : leg + 1].sum(1, keepdims=True) for part in (variances, means, steps)
        )
        sigma, drift = np.sqrt(variances[:, [leg]]), side * means[:, [leg]]
        points = points - side * steps[:, [leg]]
        overshoot += (weights * np.maximum(low - points, 0)).sum(axis=-1)
        # The day's own move may undo some of the step before any price is seen.
        width = np.where(steps[:, [leg]] > 0, _SPEC["softness"] * hidden[:, None], 0) + _TINY
        points = points + width * (_softplus((low - points) / width) - _softplus((points - high) / width))
        points = np.clip(points, low, high)
        to_low, to_high = _exits(points, low, high, sigma, drift)
        at_low += (weights * to_low).sum(axis=-1)
        at_high += (weights * to_high).sum(axis=-1)
        paid += (weights * to_low * fallen).sum(axis=-1)
        if leg + 1 < steps.shape[1]:
            middle, reach = side * (mean - fallen), _SPEC["gridSigmas"] * np.sqrt(variance)
            first, last = np.clip(middle - reach, low, high), np.clip(middle + reach, low, high)
            grid = first + (last - first) * _GRID
            moves = _moves(points, low, high, sigma, drift, grid)
            points, weights = grid, ((weights * (1 - to_low - to_high))[..., None] * moves).sum(axis=-2)
    even_low, even_high = _exits(np.zeros_like(low), low, high, np.sqrt(variance), side * (mean - fallen))
    chance = at_low + _TINY
    has_way = ~daily.closes_only | (drops.shape[1] > 1)  # A single close is the same however it is reached.
    to_barrier, to_other = has_way * (at_low - even_low[..., 0]), has_way * (at_high - even_high[..., 0])
    return StepEffect(to_barrier, to_other, overshoot / chance, paid / chance)


def _legs(daily: DailyQuantiles, drops: Floats) -> tuple[Floats, Floats, Floats]:
    """(origins, legs): the variance and the drift between ex-dividend days, and the drop that opens each."""
    days, count = drops.shape[1], np.count_nonzero(drops, axis=1).max()
    ex_days = np.sort(np.where(drops > 0, np.arange(days), days))[:, :count]
    edges = np.pad(ex_days, ((0, 0), (1, 1)), constant_values=(0, days))
    sigmas = cumulative_sigmas(daily.quantiles)
    variances, means = (
        np.diff(np.take_along_axis(np.pad(totals, ((0, 0), (1, 0))), edges, axis=1))
        for totals in (sigmas**2, daily.quantiles[..., MEDIAN] + drops.cumsum(axis=1))
    )
    steps = np.take_along_axis(np.pad(drops, ((0, 0), (0, 1))), ex_days, axis=1)
    return np.maximum(variances, _TINY**2), means, np.pad(steps, ((0, 0), (1, 0)))


def _softplus(values: Floats) -> Floats:
    smooth: Floats = np.logaddexp(0, values)
    return smooth


def _exits(points: Floats, low: Floats, high: Floats, sigma: Floats, drift: Floats) -> tuple[Floats, Floats]:
    """The odds of leaving by the low side first, and by the high side, within a leg."""
    down, up = (points - low) / sigma, (high - points) / sigma
    return reaches_first(down, up, -drift / sigma), reaches_first(up, down, drift / sigma)


def _moves(points: Floats, low: Floats, high: Floats, sigma: Floats, drift: Floats, grid: Floats) -> Floats:
    """(..., points, grid): where a walk from each point ends a leg, given that it touches neither side."""
    points, low, high, sigma, drift = (part[..., None] for part in (points, low, high, sigma, drift))
    grid = grid[..., None, :]
    logs = -(((grid - points - drift) / sigma) ** 2) / 2
    clear_of_low, clear_of_high = (
        np.expm1(-2 * (points - edge) * (grid - edge) / sigma**2) for edge in (low, high)
    )
    moves = np.exp(logs - logs.max(axis=-1, keepdims=True)) * (clear_of_low * clear_of_high + _TINY)
    shares: Floats = moves / moves.sum(axis=-1, keepdims=True)
    return shares
