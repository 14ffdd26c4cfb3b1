"""Reduce forecasts to totals that add up over symbols, so that a whole market takes little memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
from tickercast.judge.verdicts import TTest, against_both, non_overlapping, t_test
from tickercast.support.arrays import Floats, Ints

Sums = dict[str, Floats | float]
DATED = (
    *("forecasts", "end_day", "over_walk", "moves", "over_even", "over_past", "over_last"),
    *("touches", "over_calculator"),
)
NO_OPINION = 1e-7
"""A median this near zero is rounding."""


@dataclass(frozen=True, eq=False)
class Totals:
    """One model's summed losses and counts at one horizon."""

    sums: Sums = field(default_factory=dict)
    days: Ints = field(default_factory=lambda: np.empty(0, int))
    dated: Floats = field(default_factory=lambda: np.empty((0, len(DATED))))
    """(days, DATED), summed over symbols: they move together, so a date is one observation."""

    def __bool__(self) -> bool:
        return bool(self.sums)

    def __add__(self, other: "Totals") -> "Totals":
        if np.array_equal(self.days, other.days):
            days, dated = self.days, self.dated + other.dated
        else:
            days = np.union1d(self.days, other.days)
            dated = np.zeros((len(days), len(DATED)))
            for part in (self, other):
                dated[np.searchsorted(days, part.days)] += part.dated
        names = self.sums | other.sums
        return Totals({name: self.sums.get(name, 0) + other.sums.get(name, 0) for name in names}, days, dated)

    def t_tests(self) -> dict[str, TTest]:
        """The tests of `range`, `direction` and `touch`. A date on which few symbols traded weighs less."""
        forecasts, end_days, *_, touches, over_calculator = self.dated.T
        ends, symbols = np.floor(end_days / forecasts + 0.5).astype(int), self.sums.get("symbols", 1)
        tried = touches > 0
        touch = t_test(
            over_calculator[tried][non_overlapping(self.days[tried], ends[tried], touches[tried])] / symbols
        )
        forecasts, _, over_walk, moves, over_even, over_past, *_ = self.dated[
            non_overlapping(self.days, ends, forecasts)
        ].T
        weights = forecasts / symbols
        even, past = (
            t_test((weights * over)[moves > 0] / moves[moves > 0]) for over in (over_even, over_past)
        )
        return {
            "range": t_test(weights * over_walk / forecasts),
            "direction": against_both(even, past),
            "touch": touch,
        }

    def median_test(self) -> TTest:
        """The test of the median's absolute error against the last price's."""
        forecasts, end_days, over_last = (
            self.dated[:, DATED.index(name)] for name in ("forecasts", "end_day", "over_last")
        )
        ends = np.floor(end_days / forecasts + 0.5).astype(int)
        return t_test(over_last[non_overlapping(self.days, ends, forecasts)] / self.sums["symbols"])


def totals_of(
    forecast: Forecast, outcomes: Outcomes, references: Mapping[str, Forecast] | None = None
) -> Totals:
    """Sum up one symbol's losses at one horizon.

    `forecast` and its `references` start with the origins of `outcomes`. It gets the scores that apply.
    """
    count = len(outcomes)
    if not count:
        return Totals()
    sums, by_direction = _direction_sums(forecast, outcomes)
    sums |= {"symbols": 1, "forecasts": count, **_big_day_sums(forecast, outcomes)}
    over_walk = over_last = np.zeros(count)
    if forecast.has_ranges:
        medians = _quantiles(forecast, outcomes)[:, MEDIAN]
        over_last = np.abs(outcomes.log_returns - medians) - np.abs(outcomes.log_returns)
        sums |= _median_sums(medians, outcomes)
        if not is_point(forecast):
            ranges, over_walk = _range_sums(forecast, outcomes, references or {})
            sums |= ranges
    dated = [np.ones(count), outcomes.end_days, over_walk, *by_direction, over_last, *np.zeros((2, count))]
    return Totals(sums, outcomes.days, np.array(dated).T)


def with_touches(scores: Totals, forecast: Forecast, outcomes: Outcomes) -> Totals:
    """Add the touch odds to `scores`. They take every day on the way, so only separate periods are tried."""
    if not (scores and forecast.has_ranges) or isinstance(forecast, ExternalForecast):
        return scores
    tried = spaced_origins(outcomes.origins, outcomes.horizon)
    touches, dated = touches_of(forecast.take(tried), outcomes.horizon), np.copy(scores.dated)
    dated[tried, -2:] = np.column_stack([np.ones(len(tried)), np.subtract(*touches.briers)])
    return Totals(scores.sums | touches.sums(), scores.days, dated)


def _quantiles(forecast: Forecast, outcomes: Outcomes) -> Floats:
    return forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]


def _direction_sums(forecast: Forecast, outcomes: Outcomes) -> tuple[Sums, list[Floats]]:
    """Sum the odds and direction, and give by origin whether it moved and the loss less each baseline's.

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
    return sums, [moved, losses - moved * even, losses - past_losses]


def _chance_of_side(odds: Floats, happened: Ints) -> Floats:
    """The chance given to the side that the price took, had one known that it would move."""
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
    if forecast.surges is None or forecast.spreads is None or outcomes.horizon > forecast.surges.shape[1]:
        return {}
    surges, spreads = (
        daily[: len(outcomes), outcomes.horizon - 1].astype(float)
        for daily in (forecast.surges, forecast.spreads)
    )
    called, was_big = surges >= BIG_DAY, np.abs(outcomes.last_returns) * surges > BIG_MOVE * spreads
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
