"""How the odds of a touch change because large dividends fall as steps, and not as an even drift.

The twin of web/src/forecasts/exDays.ts. A normal walk is followed from one ex-dividend day to the next on a
grid of prices, and is compared with one that drifts evenly to the same end.
"""

from dataclasses import dataclass, replace

import numpy as np

from tickercast.forecasts.barriers import reaches_first
from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.distribution import return_at_score
from tickercast.forecasts.paths import Paths
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("touches")["exDays"]
_GRID = (np.arange(_SPEC["gridPoints"]) + 0.5) / _SPEC["gridPoints"]
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class StepEffect:
    """Each is (..., origins)."""

    level: Floats
    """What the steps add to the odds that the level is touched first."""
    other: Floats
    """The same for the level on the other side."""
    overshoot: Floats
    """When the level comes first, the average log distance by which a step carries the price past it."""
    paid: Floats
    """When the level comes first, the average of the steps by then, as a share of the starting price."""


def large_drops(paths: Paths) -> Floats:
    """(origins, days): the dividends that are large beside the range, as shares of the starting price."""
    drops = paths.dividends / paths.closes[:, None]
    if not drops.any():
        return drops
    ranks = np.argsort(np.argsort(-drops, kind="stable"))
    is_large = (drops > _SPEC["leastDrop"] * _volatilities(paths)[:, -1:]) & (ranks < _SPEC["most"])
    return np.where(is_large, drops, 0)


def evened(paths: Paths, drops: Floats) -> Paths:
    """The paths with these drops spread evenly over the days, and no longer among their dividends."""
    if not drops.any():
        return paths
    fallen = drops.cumsum(axis=-1)
    evenly = fallen[:, -1:] * np.arange(1, drops.shape[1] + 1) / drops.shape[1]
    quantiles = paths.quantiles + (fallen - evenly)[..., None]
    return replace(paths, quantiles=quantiles, dividends=np.where(drops > 0, 0, paths.dividends))


def step_effect(paths: Paths, drops: Floats, levels: Floats, others: Floats, hidden: Floats) -> StepEffect:
    """`levels` and `others` are log returns on either side of zero, which gaps move `hidden` further off."""
    side = np.where(levels < others, 1.0, -1.0)[..., None]  # The walk is turned so that the level is below.
    low, high = side * levels[..., None] - hidden[:, None], side * others[..., None] + hidden[:, None]
    variances, means, steps = _legs(paths, drops)
    points, weights = np.zeros_like(low), np.ones_like(low)
    at_low, at_high, overshoot, paid = np.zeros((4, *levels.shape))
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
            middle, reach = side * (mean - fallen), _SPEC["gridScores"] * np.sqrt(variance)
            first, last = np.clip(middle - reach, low, high), np.clip(middle + reach, low, high)
            grid = first + (last - first) * _GRID
            moves = _moves(points, low, high, sigma, drift, grid)
            points, weights = grid, ((weights * (1 - to_low - to_high))[..., None] * moves).sum(axis=-2)
    even_low, even_high = _exits(np.zeros_like(low), low, high, np.sqrt(variance), side * (mean - fallen))
    chance = at_low + _TINY
    has_way = ~paths.closes_only | (drops.shape[1] > 1)  # A single close is the same however it is reached.
    to_level, to_other = has_way * (at_low - even_low[..., 0]), has_way * (at_high - even_high[..., 0])
    return StepEffect(to_level, to_other, overshoot / chance, paid / chance)


def _legs(paths: Paths, drops: Floats) -> tuple[Floats, Floats, Floats]:
    """(origins, legs): the variance and the drift between ex-dividend days, and the drop that opens each."""
    days, count = drops.shape[1], np.count_nonzero(drops, axis=1).max()
    ex_days = np.sort(np.where(drops > 0, np.arange(days), days))[:, :count]
    edges = np.pad(ex_days, ((0, 0), (1, 1)), constant_values=(0, days))
    variances, means = (
        np.diff(np.take_along_axis(np.pad(totals, ((0, 0), (1, 0))), edges, axis=1))
        for totals in (_volatilities(paths) ** 2, paths.quantiles[..., MEDIAN] + drops.cumsum(axis=1))
    )
    steps = np.take_along_axis(np.pad(drops, ((0, 0), (0, 1))), ex_days, axis=1)
    return np.maximum(variances, _TINY**2), means, np.pad(steps, ((0, 0), (1, 0)))


def _volatilities(paths: Paths) -> Floats:
    """(origins, days): the standard deviation of the log return up to each day."""
    widths = (return_at_score(paths.quantiles, 1.0) - return_at_score(paths.quantiles, -1.0)) / 2
    return np.maximum.accumulate(widths, axis=1)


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
