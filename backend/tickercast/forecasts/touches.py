"""The odds of touching a price on the way to a date, from any model's daily quantiles.

The twin of web/src/forecasts/touches.ts. Measured in the normal scores of a day's quantiles, the close is
a Brownian motion's end, whatever the forecast's shape. So a level and the starting price are turned into
scores, and Brownian motion says how often the way there crosses the level. Gaps hide some crossings, which
comes to the same as moving the level further off.

Prices are (..., origins), and so are the results. All are for the last day of `paths`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from tickercast.forecasts.barriers import reaches, reaches_first
from tickercast.forecasts.distribution import return_at_score, score_of
from tickercast.forecasts.ex_days import evened, large_drops, step_effect
from tickercast.forecasts.paths import Paths
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats

_SPEC = load_spec("touches")
STOP_CHANCES: list[float] = _SPEC["stopChances"]
_UNSEEN_WITH_RANGES: float = _SPEC["withRanges"]["unseen"]
"""How much further off a level seems, as a share of the slip past it."""
_UNSEEN_CLOSES_ONLY: float = _SPEC["closesOnly"]["unseen"]
_SLIP_GROWTH: float = _SPEC["slipGrowth"]
"""With the level's score, squared: what reaches a far level early is mostly a jump."""
_FARTHEST_SCORE: float = _SPEC["farthestScore"]
_OUT_OF_REACH: float = _SPEC["exDays"]["outOfReach"]
"""A log return that no price makes."""
_HALVINGS = 20
"""Finds a level to a millionth of the span searched."""
_LEAST_WEIGHT = 1e-12


@dataclass(frozen=True, eq=False)
class FirstTouch:
    stop: Floats
    target: Floats
    neither: Floats
    fills: Floats
    """The average price at which the stop is filled, when it comes first."""
    dividends: Floats
    """The average dividends for each share by then."""


@dataclass(frozen=True, eq=False)
class _Approach:
    """A level as seen from each day: (..., origins, days)."""

    distances: Floats
    drifts: Floats
    slips: Floats
    beyond: Floats
    """The odds that the day closes beyond the level."""
    touched: Floats
    """The odds of a touch by that day."""


def close_beyond_odds(paths: Paths, prices: Floats) -> Floats:
    """The odds of closing at or under a price that is below the last close, or at or over any other."""
    levels = np.log(prices / paths.closes)
    odds: Floats = ndtr(-_sides(levels) * score_of(paths.quantiles[:, -1], levels))
    return odds


def touch_odds(paths: Paths, prices: Floats) -> Floats:
    """The odds that a day's low or high reaches the price, or its close where there are only closes."""
    return _touched(paths, np.log(prices / paths.closes))


def price_touched(paths: Paths, chances: Floats, above: Bools) -> Floats:
    """The price that is touched with each chance: below the last close, or above it."""
    last = paths.quantiles[:, -1]
    farthest = np.abs(return_at_score(last, np.array([-_FARTHEST_SCORE, _FARTHEST_SCORE]))).max(axis=-1)
    step = np.where(above, farthest, -farthest) / 2
    levels = step + np.zeros_like(chances)
    for _ in range(_HALVINGS):
        step = step / 2
        levels += np.where(_touched(paths, levels) > chances, step, -step)
    prices: Floats = paths.closes * np.exp(levels)
    return prices


def first_touch(paths: Paths, stops: Floats, targets: Floats) -> FirstTouch:
    """Which is touched first, of two prices on opposite sides of the last close."""
    drops = large_drops(paths)
    even = _first_touch_evenly(evened(paths, drops), stops, targets)
    if not drops.any():
        return even
    steps = step_effect(
        paths, drops, np.log(stops / paths.closes), np.log(targets / paths.closes), _hidden(paths)
    )
    stop = np.clip(even.stop + steps.level, 0, 1)
    target = np.clip(even.target + steps.other, 0, 1 - stop)
    fills, paid = even.fills * np.exp(-steps.overshoot), even.dividends + steps.paid * paths.closes
    return FirstTouch(stop, target, 1 - stop - target, fills, paid)


def _touched(paths: Paths, levels: Floats) -> Floats:
    drops = large_drops(paths)
    even = _approach(evened(paths, drops), levels).touched[..., -1]
    if not drops.any():
        return even
    steps = step_effect(paths, drops, levels, -_sides(levels) * _OUT_OF_REACH, _hidden(paths))
    beyond = ndtr(-_sides(levels)[..., None] * score_of(paths.quantiles, levels[..., None])).max(axis=-1)
    odds: Floats = np.clip(even + steps.level, beyond, 1)
    return odds


def _hidden(paths: Paths) -> Floats:
    """How much further off a level seems on an average day, since gaps hide some crossings."""
    shifts: Floats = _unseen(paths) * paths.slips.mean(axis=-1)
    return shifts


def _unseen(paths: Paths) -> Floats:
    return np.where(paths.closes_only, _UNSEEN_CLOSES_ONLY, _UNSEEN_WITH_RANGES)


def _first_touch_evenly(paths: Paths, stops: Floats, targets: Floats) -> FirstTouch:
    """Each day's newly decided trades are shared between the two, so no odds fall as the date moves out."""
    levels = np.log(stops / paths.closes)
    stop, target = _approach(paths, levels), _approach(paths, np.log(targets / paths.closes))
    stopped, won = _before(paths, stop, target), _before(paths, target, stop)
    least = np.maximum(np.maximum(stop.touched, target.touched), stop.beyond + target.beyond)
    decided = np.clip(stopped + won, least, np.minimum(stop.touched + target.touched, 1))
    newly_stopped, newly_won = (_rises(odds) + _LEAST_WEIGHT for odds in (stopped, won))
    weights = _rises(decided) * newly_stopped / (newly_stopped + newly_won)
    either, stop_first = np.zeros((2, *weights.shape[:-1]))
    for day in range(weights.shape[-1]):
        either = np.maximum(either, decided[..., day])
        stop_first = np.maximum(stop_first + weights[..., day], either - target.touched[..., day])
        stop_first = np.minimum(stop_first, stop.touched[..., day])
    slip, paid = (
        np.average(np.broadcast_to(daily, weights.shape), axis=-1, weights=weights + _LEAST_WEIGHT)
        for daily in (stop.slips, paths.dividends.cumsum(axis=-1))
    )
    target_first = np.maximum(either - stop_first, 0)
    return FirstTouch(stop_first, target_first, 1 - either, stops * np.exp(_sides(levels) * slip), paid)


def _approach(paths: Paths, levels: Floats) -> _Approach:
    levels = levels[..., None].repeat(paths.slips.shape[1], axis=-1)  # NumPy is slow to spread over few days.
    sides = _sides(levels)
    scores, drifts = sides * score_of(paths.quantiles, levels), -sides * score_of(paths.quantiles, 0.0)
    slips = paths.slips * (1 + _SLIP_GROWTH * np.clip(scores, 0, _FARTHEST_SCORE) ** 2)
    crossings = _rises(reaches(scores + drifts, drifts)) + _LEAST_WEIGHT
    shifts = _unseen(paths)[:, None] * (crossings * slips).cumsum(axis=-1) / crossings.cumsum(axis=-1)
    distances = sides * score_of(paths.quantiles, levels + sides * shifts) + drifts
    beyond, on_the_way = ndtr(-scores), np.where(_one_close(paths), 0, reaches(distances, drifts))
    touched = np.maximum.accumulate(np.maximum(on_the_way, beyond), axis=-1)
    return _Approach(distances, drifts, slips, beyond, touched)


def _before(paths: Paths, level: _Approach, other: _Approach) -> Floats:
    first = reaches_first(level.distances, other.distances, level.drifts)
    return np.where(_one_close(paths), level.touched, first)


def _one_close(paths: Paths) -> Bools:
    """(origins, days): where a single close is all that can touch."""
    alone: Bools = paths.closes_only[:, None] & (np.arange(paths.slips.shape[1]) == 0)
    return alone


def _sides(levels: Floats) -> Floats:
    return 1.0 - 2.0 * (levels < 0)


def _rises(odds: Floats) -> Floats:
    """How much the odds grow on each day, past their highest so far."""
    return np.diff(np.maximum.accumulate(odds, axis=-1), prepend=0)
