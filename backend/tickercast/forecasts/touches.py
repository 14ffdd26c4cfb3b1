"""The odds of touching a price on the way to a date, from any model's daily quantiles.

The twin of web/src/forecasts/touches.ts. Measured in the z-scores of a day's quantiles, the close is a
Brownian motion's end, whatever the forecast's shape. So a barrier, which is the price to touch, and the
starting price are turned into z-scores, and Brownian motion says how often the way there crosses the barrier.
Gaps hide some crossings, which comes to the same as moving the barrier further off.

Prices are (..., origins), and so are the results. All are for the last day of `daily`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr

from tickercast.forecasts.barriers import reaches, reaches_first
from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.distribution import return_at_z, z_score_of
from tickercast.forecasts.ex_days import drops_as_drift, large_drops, step_effect
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats

_SPEC = load_spec("touches")
STOP_CHANCES: list[float] = _SPEC["stopChances"]
_UNSEEN_WITH_RANGES: float = _SPEC["withRanges"]["unseen"]
"""How much further off a barrier seems, as a share of the slippage past it."""
_UNSEEN_CLOSES_ONLY: float = _SPEC["closesOnly"]["unseen"]
_SLIPPAGE_GROWTH: float = _SPEC["slippageGrowth"]
"""With the barrier's z-score, squared: what reaches a far barrier early is mostly a jump."""
_FARTHEST_Z: float = _SPEC["farthestZ"]
_OUT_OF_REACH: float = _SPEC["exDays"]["outOfReach"]
"""A log return that no price makes."""
_HALVINGS = 20
"""Finds a barrier to a millionth of the span searched."""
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
    """A barrier as seen from each day: (..., origins, days)."""

    distances: Floats
    drifts: Floats
    slippages: Floats
    beyond: Floats
    """The odds that the day closes beyond the barrier."""
    touched: Floats
    """The odds of a touch by that day."""


def close_beyond_odds(daily: DailyQuantiles, prices: Floats) -> Floats:
    """The odds of closing at or under a price that is below the last close, or at or over any other."""
    barriers = np.log(prices / daily.closes)
    odds: Floats = ndtr(-_sides(barriers) * z_score_of(daily.quantiles[:, -1], barriers))
    return odds


def touch_odds(daily: DailyQuantiles, prices: Floats) -> Floats:
    """The odds that a day's low or high reaches the price, or its close where there are only closes."""
    return _touched(daily, np.log(prices / daily.closes))


def price_touched(daily: DailyQuantiles, chances: Floats, above: Bools) -> Floats:
    """The price that is touched with each chance: below the last close, or above it."""
    prices: Floats = daily.closes * np.exp(barrier_for(partial(_touched, daily), daily, chances, above))
    return prices


def barrier_for(
    touched: Callable[[Floats], Floats], daily: DailyQuantiles, chances: Floats, above: Bools
) -> Floats:
    """Search for the log return to which `touched` gives each chance."""
    last = daily.quantiles[:, -1]
    farthest = np.abs(return_at_z(last, np.array([-_FARTHEST_Z, _FARTHEST_Z]))).max(axis=-1)
    step = np.where(above, farthest, -farthest) / 2
    barriers: Floats = step + np.zeros_like(chances)
    for _ in range(_HALVINGS):
        step = step / 2
        barriers += np.where(touched(barriers) > chances, step, -step)
    return barriers


def arrivals(daily: DailyQuantiles, prices: Floats) -> tuple[Floats, Floats]:
    """(origins, days): the odds that each day is the first to touch the price, and its slippage past it."""
    approach = _approach(daily, np.log(prices / daily.closes))
    return _rises(approach.touched) + _LEAST_WEIGHT, approach.slippages


def first_touch(daily: DailyQuantiles, stops: Floats, targets: Floats) -> FirstTouch:
    """Which is touched first, of two prices on opposite sides of the last close."""
    drops = large_drops(daily)
    even = _first_touch_evenly(drops_as_drift(daily, drops), stops, targets)
    if not drops.any():
        return even
    steps = step_effect(
        daily, drops, np.log(stops / daily.closes), np.log(targets / daily.closes), _hidden(daily)
    )
    stop = np.clip(even.stop + steps.barrier, 0, 1)
    target = np.clip(even.target + steps.other, 0, 1 - stop)
    fills, paid = even.fills * np.exp(-steps.overshoot), even.dividends + steps.paid * daily.closes
    return FirstTouch(stop, target, 1 - stop - target, fills, paid)


def _touched(daily: DailyQuantiles, barriers: Floats) -> Floats:
    drops = large_drops(daily)
    even = _approach(drops_as_drift(daily, drops), barriers).touched[..., -1]
    if not drops.any():
        return even
    steps = step_effect(daily, drops, barriers, -_sides(barriers) * _OUT_OF_REACH, _hidden(daily))
    z_scores = _sides(barriers)[..., None] * z_score_of(daily.quantiles, barriers[..., None])
    beyond = ndtr(-z_scores).max(axis=-1)
    odds: Floats = np.clip(even + steps.barrier, beyond, 1)
    return odds


def _hidden(daily: DailyQuantiles) -> Floats:
    """How much further off a barrier seems on an average day, since gaps hide some crossings."""
    shifts: Floats = _unseen(daily) * daily.slippages.mean(axis=-1)
    return shifts


def _unseen(daily: DailyQuantiles) -> Floats:
    return np.where(daily.closes_only, _UNSEEN_CLOSES_ONLY, _UNSEEN_WITH_RANGES)


def _first_touch_evenly(daily: DailyQuantiles, stops: Floats, targets: Floats) -> FirstTouch:
    """Each day's newly decided trades are shared between the two, so no odds fall as the date moves out."""
    barriers = np.log(stops / daily.closes)
    stop, target = _approach(daily, barriers), _approach(daily, np.log(targets / daily.closes))
    stopped, won = _before(daily, stop, target), _before(daily, target, stop)
    least = np.maximum(np.maximum(stop.touched, target.touched), stop.beyond + target.beyond)
    decided = np.clip(stopped + won, least, np.minimum(stop.touched + target.touched, 1))
    newly_stopped, newly_won = (_rises(odds) + _LEAST_WEIGHT for odds in (stopped, won))
    weights = _rises(decided) * newly_stopped / (newly_stopped + newly_won)
    either, stop_first = np.zeros((2, *weights.shape[:-1]))
    for day in range(weights.shape[-1]):
        either = np.maximum(either, decided[..., day])
        stop_first = np.maximum(stop_first + weights[..., day], either - target.touched[..., day])
        stop_first = np.minimum(stop_first, stop.touched[..., day])
    slippage, paid = (
        np.average(np.broadcast_to(by_day, weights.shape), axis=-1, weights=weights + _LEAST_WEIGHT)
        for by_day in (stop.slippages, daily.dividends.cumsum(axis=-1))
    )
    target_first = np.maximum(either - stop_first, 0)
    return FirstTouch(stop_first, target_first, 1 - either, stops * np.exp(_sides(barriers) * slippage), paid)


def _approach(daily: DailyQuantiles, barriers: Floats) -> _Approach:
    # NumPy is slow to broadcast over few days.
    barriers = barriers[..., None].repeat(daily.slippages.shape[1], axis=-1)
    sides = _sides(barriers)
    z_scores = sides * z_score_of(daily.quantiles, barriers)
    drifts = -sides * z_score_of(daily.quantiles, 0.0)
    slippages = daily.slippages * (1 + _SLIPPAGE_GROWTH * np.clip(z_scores, 0, _FARTHEST_Z) ** 2)
    crossings = _rises(reaches(z_scores + drifts, drifts)) + _LEAST_WEIGHT
    shifts = _unseen(daily)[:, None] * (crossings * slippages).cumsum(axis=-1) / crossings.cumsum(axis=-1)
    distances = sides * z_score_of(daily.quantiles, barriers + sides * shifts) + drifts
    beyond, on_the_way = ndtr(-z_scores), np.where(_one_close(daily), 0, reaches(distances, drifts))
    touched = np.maximum.accumulate(np.maximum(on_the_way, beyond), axis=-1)
    return _Approach(distances, drifts, slippages, beyond, touched)


def _before(daily: DailyQuantiles, barrier: _Approach, other: _Approach) -> Floats:
    first = reaches_first(barrier.distances, other.distances, barrier.drifts)
    return np.where(_one_close(daily), barrier.touched, first)


def _one_close(daily: DailyQuantiles) -> Bools:
    """(origins, days): where a single close is all that can touch."""
    alone: Bools = daily.closes_only[:, None] & (np.arange(daily.slippages.shape[1]) == 0)
    return alone


def _sides(barriers: Floats) -> Floats:
    return 1.0 - 2.0 * (barriers < 0)


def _rises(odds: Floats) -> Floats:
    """How much the odds grow on each day, past their highest so far."""
    return np.diff(np.maximum.accumulate(odds, axis=-1), prepend=0)
