"""Reduce forecasts to totals that add up over symbols, so that a whole market takes little memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tickercast.forecasts.contract import BIG_DAY, LEVELS, MEDIAN
from tickercast.forecasts.distribution import quantile_at
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.baselines import walk
from tickercast.judge.constants import BIG_MOVE, LEAST_CHANCE
from tickercast.judge.external.forecast import (
    ExternalForecast,
    given_bands,
    given_quantiles,
    gives_odds,
    is_point,
)
from tickercast.judge.losses import DOWN, FLAT, UP, classify, log_loss, pinball
from tickercast.judge.outcomes import Outcomes
from tickercast.judge.touches import spaced_origins, touches_of
from tickercast.judge.value_at_risk import breaches_by_origin
from tickercast.judge.verdicts import TTest, against_both, non_overlapping, t_test
from tickercast.support.arrays import Floats, Ints

Sums = dict[str, Floats | float]
NO_OPINION = 1e-7
"""A median this near zero is rounding."""


@dataclass(frozen=True, eq=False)
class Totals:
    """One model's summed losses and counts at one horizon."""

    sums: Sums = field(default_factory=dict)
    days: Ints = field(default_factory=lambda: np.empty(0, int))
    dated: dict[str, Floats] = field(default_factory=dict)
    """Each is (..., days), summed over symbols: they move together, so a date is one observation."""

    def __bool__(self) -> bool:
        return bool(self.sums)

    def __add__(self, other: "Totals") -> "Totals":
        if not np.array_equal(self.days, other.days):
            days = np.union1d(self.days, other.days)
            return self._on(days) + other._on(days)
        return Totals(_added(self.sums, other.sums), self.days, _added(self.dated, other.dated))

    def _on(self, days: Ints) -> "Totals":
        """The same totals over more days, with zeros on the new ones."""
        if len(days) == len(self.days):
            return self
        places = days.searchsorted(self.days)
        dated = {name: np.zeros((*array.shape[:-1], len(days))) for name, array in self.dated.items()}
        for name, array in self.dated.items():
            dated[name][..., places] = array
        return Totals(self.sums, days, dated)

    @cached_property
    def non_overlapping(self) -> dict[str, Floats]:
        return self._non_overlapping("forecasts")

    def _non_overlapping(self, counted: str) -> dict[str, Floats]:
        """Narrow `dated` to dates whose outcomes don't overlap, with the most of what is `counted`."""
        ends = np.floor(self.dated["end_day"] / self.dated["forecasts"] + 0.5).astype(int)
        rows = np.flatnonzero(self.dated[counted])
        rows = rows[non_overlapping(self.days[rows], ends[rows], self.dated[counted][rows])]
        return {name: array[..., rows] for name, array in self.dated.items()}

    def t_tests(self) -> dict[str, TTest]:
        """The tests of `range`, `direction` and `touch`. A date on which few symbols traded weighs less."""
        dated, symbols = self.non_overlapping, self.sums["symbols"]
        weights, moved = dated["forecasts"] / symbols, dated["moves"] > 0
        even, past = (
            t_test((weights * dated[over])[moved] / dated["moves"][moved])
            for over in ("over_even", "over_past")
        )
        tests = {"direction": against_both(even, past)}
        if "over_walk" in dated:
            tests["range"] = t_test(dated["over_walk"] / symbols)
        if "touches" in dated:
            tests["touch"] = t_test(self._non_overlapping("touches")["over_calculator"] / symbols)
        return tests

    def median_test(self) -> TTest:
        """The test of the median's absolute error against the last price's."""
        return t_test(self.non_overlapping["over_last"] / self.sums["symbols"])


def _added(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    return {name: first.get(name, 0) + second.get(name, 0) for name in {**first, **second}}


def totals_of(
    forecast: Forecast, outcomes: Outcomes, references: Mapping[str, Forecast] | None = None
) -> Totals:
    """Sum up one symbol's losses at one horizon.

    `forecast` and its `references` start with the origins of `outcomes`. It gets the scores that apply.
    """
    count = len(outcomes)
    if not count:
        return Totals()
    sums, dated = _direction_sums(forecast, outcomes)
    sums |= {"symbols": 1, "forecasts": count, **_big_day_sums(forecast, outcomes)}
    dated |= {"forecasts": np.ones(count), "end_day": outcomes.end_days.astype(float)}
    if forecast.has_ranges:
        medians = _quantiles(forecast, outcomes)[:, MEDIAN]
        dated["over_last"] = np.abs(outcomes.log_returns - medians) - np.abs(outcomes.log_returns)
        sums |= _median_sums(medians, outcomes)
        if not is_point(forecast):
            ranges, dated["over_walk"] = _range_sums(forecast, outcomes, references or {})
            sums |= ranges
    return Totals(sums, outcomes.days, dated)


def with_breaches(scores: Totals, forecast: Forecast, outcomes: Outcomes) -> Totals:
    """Add the breaches of value at risk to `scores`."""
    found = breaches_by_origin(forecast, outcomes) if "loss" in scores.sums else {}
    return replace(scores, dated=scores.dated | {f"breaches_{name}": array for name, array in found.items()})


def with_touches(scores: Totals, forecast: Forecast, outcomes: Outcomes) -> Totals:
    """Add the touch odds to `scores`. They take every day on the way, so only separate periods are tried."""
    if not (scores and forecast.has_ranges) or isinstance(forecast, ExternalForecast):
        return scores
    tried = spaced_origins(outcomes.origins, outcomes.horizon)
    touches = touches_of(forecast.take(tried), outcomes.horizon)
    counts, over_calculator = np.zeros((2, len(outcomes)))
    counts[tried], over_calculator[tried] = 1, np.subtract(*touches.briers)
    dated = scores.dated | {"touches": counts, "over_calculator": over_calculator}
    return Totals(scores.sums | touches.sums(), scores.days, dated)


def _quantiles(forecast: Forecast, outcomes: Outcomes) -> Floats:
    return forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]


def _direction_sums(forecast: Forecast, outcomes: Outcomes) -> tuple[Sums, dict[str, Floats]]:
    """Sum the scores on direction. Also give, by origin, whether the price moved and the excess losses.

    Without odds there is no log loss, and the loss is 1 for a median on the wrong side.
    """
    happened = classify(outcomes.log_returns)
    moved, past_chances = 1.0 * (happened != FLAT), _chance_of_side(outcomes.past_counts, happened)
    past_hits, sums = moved * (1 + np.sign(past_chances - 0.5)) / 2, Sums()
    if gives_odds(forecast):
        odds = forecast.odds(outcomes.horizon)[: len(outcomes)]
        chances = _chance_of_side(odds, happened)
        hits = moved * (1 + np.sign(chances - 0.5)) / 2
        losses, past_losses, even = moved * log_loss(chances), moved * log_loss(past_chances), np.log(2)
        sums = _odds_sums(odds, happened, outcomes.past_counts)
        sums |= {"side_loss": losses.sum(), "past_side_loss": past_losses.sum()}
    else:
        medians = _quantiles(forecast, outcomes)[:, MEDIAN]
        hits = moved * (1 + np.sign(medians * outcomes.log_returns) * (np.abs(medians) > NO_OPINION)) / 2
        losses, past_losses, even = moved - hits, moved - past_hits, 0.5
    sums |= {"moves": int(moved.sum()), "side_hits": hits.sum(), "past_side_hits": past_hits.sum()}
    return sums, {"moves": moved, "over_even": losses - moved * even, "over_past": losses - past_losses}


def _chance_of_side(odds: Floats, happened: Ints) -> Floats:
    """The chance that was given to the price's direction, out of up and down alone."""
    down, up = np.maximum(odds[:, DOWN], LEAST_CHANCE), np.maximum(odds[:, UP], LEAST_CHANCE)
    chances: Floats = np.where(happened == UP, up, down) / (up + down)
    return chances


def _ratio(name: str, losses: Floats, baseline: Floats) -> Sums:
    """A log ratio and its count, for the geometric mean over symbols. A price that never moved has none."""
    if not (losses.any() and baseline.any()):
        return {}
    return {name: np.array([np.log(losses.sum() / baseline.sum()), 1])}


def _range_sums(
    forecast: Forecast, outcomes: Outcomes, references: Mapping[str, Forecast]
) -> tuple[Sums, Floats]:
    """Sum the pinball losses and the coverage, and give each origin's loss less the walk's.

    The baselines are scored at just the model's own levels.
    """
    count, happened = len(outcomes), outcomes.log_returns
    levels, quantiles = given_quantiles(forecast, outcomes.horizon)
    losses, walk_losses = pinball(quantiles[:count], happened, levels), outcomes.walk_losses

    def losses_of(other: Floats) -> Floats:
        if not np.array_equal(levels, LEVELS):
            other = quantile_at(other, levels)
        return pinball(other, happened, levels)

    if isinstance(forecast, ExternalForecast):
        walk_losses = losses_of(walk(forecast.prices.log_closes, outcomes.origins, [outcomes.horizon])[:, 0])
    sums: Sums = {
        "loss": losses.sum(),
        "walk_loss": walk_losses.sum(),
        "under": np.ones(count) @ (happened[:, None] <= quantiles[:count]),
        **_ratio("vs_walk", losses, walk_losses),
    }
    for band, (low, high) in given_bands(forecast, outcomes.horizon).items():
        sums[f"held_{band}"] = ((low[:count] <= happened) & (happened <= high[:count])).sum()
    for name, reference in references.items():
        sums |= _ratio(f"vs_{name}", losses, losses_of(_quantiles(reference, outcomes)))
    return sums, losses - walk_losses


def _big_day_sums(forecast: Forecast, outcomes: Outcomes) -> Sums:
    """Whether the horizon's own day was big, among the days that were called big and among the others."""
    if (
        forecast.multipliers is None
        or forecast.sigmas is None
        or outcomes.horizon > forecast.multipliers.shape[1]
    ):
        return {}
    multipliers, sigmas = (
        daily[: len(outcomes), outcomes.horizon - 1].astype(float)
        for daily in (forecast.multipliers, forecast.sigmas)
    )
    called, was_big = multipliers >= BIG_DAY, np.abs(outcomes.last_returns) * multipliers > BIG_MOVE * sigmas
    return {"big_days": np.array([called.sum(), (called & was_big).sum(), (~called & was_big).sum()], float)}


def _median_sums(medians: Floats, outcomes: Outcomes) -> Sums:
    actual = outcomes.closes * np.exp(outcomes.log_returns)
    sums = _ratio("vs_last", np.abs(outcomes.log_returns - medians), np.abs(outcomes.log_returns))
    for prefix, predicted in (("", outcomes.closes * np.exp(medians)), ("last_", outcomes.closes)):
        errors = np.abs(predicted - actual)
        sums[f"{prefix}errors"] = np.array([errors.sum(), (errors**2).sum(), (errors / actual).sum()])
    return sums


def _odds_sums(odds: Floats, happened: Ints, past_counts: Floats) -> Sums:
    each = np.arange(len(happened))
    return {
        "log_loss": log_loss(odds[each, happened]).sum(),
        "past_log_loss": log_loss(past_counts[each, happened] / past_counts.sum(axis=1)).sum(),
        "past_hits": (past_counts.argmax(axis=1) == happened).sum(),
        "confusion": np.bincount(3 * happened + odds.argmax(axis=1), minlength=9).reshape(3, 3).astype(float),
    }
