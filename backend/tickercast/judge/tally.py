"""Forecasts reduced to sums that add up over symbols, so that a whole market takes little memory."""

from dataclasses import dataclass, field

import numpy as np

from tickercast.forecasts.contract import BIG_DAY, MEDIAN
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.losses import DOWN, FLAT, UP, classify, covered, log_loss, pinball
from tickercast.judge.outcomes import Outcomes
from tickercast.judge.rules import BIG_MOVE, LEAST_CHANCE
from tickercast.judge.touches import separate, touches_of
from tickercast.judge.verdicts import Evidence, against_both, apart, t_test
from tickercast.support.arrays import Floats, Ints

Sums = dict[str, Floats | float]
DATED = ("forecasts", "end_day", "over_walk", "moves", "over_even", "over_past", "touches", "over_calculator")


@dataclass(frozen=True, eq=False)
class Tally:
    """One model at one horizon."""

    sums: Sums = field(default_factory=dict)
    days: Ints = field(default_factory=lambda: np.empty(0, int))
    dated: Floats = field(default_factory=lambda: np.empty((0, len(DATED))))
    """(days, DATED), summed over symbols: they move together, so a date is one observation."""

    def __bool__(self) -> bool:
        return bool(self.sums)

    def __add__(self, other: "Tally") -> "Tally":
        days = self.days if np.array_equal(self.days, other.days) else np.union1d(self.days, other.days)
        dated = np.zeros((len(days), len(DATED)))
        for part in (self, other):
            dated[np.searchsorted(days, part.days)] += part.dated
        names = self.sums | other.sums
        return Tally({name: self.sums.get(name, 0) + other.sums.get(name, 0) for name in names}, days, dated)

    def evidence(self) -> dict[str, Evidence]:
        """The tests of `range`, `direction` and `touch`. A date on which few symbols traded has less say."""
        forecasts, end_days, *_, touches, over_calculator = self.dated.T
        ends, symbols = np.floor(end_days / forecasts + 0.5).astype(int), self.sums.get("symbols", 1)
        tried = touches > 0
        touch = t_test(over_calculator[tried][apart(self.days[tried], ends[tried], touches[tried])] / symbols)
        forecasts, _, over_walk, moves, over_even, over_past, *_ = self.dated[
            apart(self.days, ends, forecasts)
        ].T
        say = forecasts / symbols
        even, past = (t_test((say * over)[moves > 0] / moves[moves > 0]) for over in (over_even, over_past))
        return {
            "range": t_test(say * over_walk / forecasts),
            "direction": against_both(even, past),
            "touch": touch,
        }


def tally(forecast: Forecast, outcomes: Outcomes, garch: Forecast | None = None) -> Tally:
    """`forecast`, and `garch` if it is given, start with the origins of `outcomes`."""
    count = len(outcomes)
    if not count:
        return Tally()
    odds, happened = forecast.odds(outcomes.horizon)[:count], classify(outcomes.log_returns)
    sums: Sums = {"symbols": 1, "forecasts": count, **_odds_sums(odds, happened, outcomes.past_counts)}

    moved = happened != FLAT
    chances, past_chances = (_chance_of_side(said, happened) for said in (odds, outcomes.past_counts))
    side_losses, past_losses = moved * log_loss(chances), moved * log_loss(past_chances)
    sums |= {
        "moves": moved.sum(),
        "side_hits": (moved * (1 + np.sign(chances - 0.5)) / 2).sum(),
        "past_side_hits": (moved * (1 + np.sign(past_chances - 0.5)) / 2).sum(),
        "side_loss": side_losses.sum(),
        "past_side_loss": past_losses.sum(),
    }

    losses = outcomes.walk_losses
    if forecast.has_ranges:
        quantiles = _quantiles(forecast, outcomes)
        losses = pinball(quantiles, outcomes.log_returns)
        sums |= _range_sums(quantiles, losses, outcomes) | _median_sums(quantiles[:, MEDIAN], outcomes)
        if garch is not None:
            sums |= _ratio("vs_garch", losses, pinball(_quantiles(garch, outcomes), outcomes.log_returns))

    sums |= _big_day_sums(forecast, outcomes)
    over_even, over_past = side_losses - moved * np.log(2), side_losses - past_losses
    dated = [np.ones(count), outcomes.end_days, losses - outcomes.walk_losses, moved, over_even, over_past]
    return Tally(sums, outcomes.days, np.column_stack([*dated, np.zeros((count, 2))]))


def with_touches(scores: Tally, forecast: Forecast, outcomes: Outcomes) -> Tally:
    """Add the touch odds to a `tally`. They take every day on the way, so only separate periods are tried."""
    if not (scores and forecast.has_ranges):
        return scores
    tried = separate(outcomes.origins, outcomes.horizon)
    touches, dated = touches_of(forecast.take(tried), outcomes.horizon), scores.dated.copy()
    dated[tried, -2:] = np.column_stack([np.ones(len(tried)), np.subtract(*touches.briers)])
    return Tally(scores.sums | touches.sums(), scores.days, dated)


def _quantiles(forecast: Forecast, outcomes: Outcomes) -> Floats:
    return forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]


def _chance_of_side(odds: Floats, happened: Ints) -> Floats:
    """The chance given to the side that the price took, had one known that it would move."""
    down, up = np.maximum(odds[:, DOWN], LEAST_CHANCE), np.maximum(odds[:, UP], LEAST_CHANCE)
    chances: Floats = np.where(happened == UP, up, down) / (up + down)
    return chances


def _ratio(name: str, losses: Floats, baseline: Floats) -> Sums:
    """Towards the geometric mean of the symbols' ratios. A price that never moved has no ratio."""
    if not (losses.any() and baseline.any()):
        return {}
    return {name: np.array([np.log(losses.sum() / baseline.sum()), 1])}


def _range_sums(quantiles: Floats, losses: Floats, outcomes: Outcomes) -> Sums:
    return {
        "loss": losses.sum(),
        "walk_loss": outcomes.walk_losses.sum(),
        "covered": covered(quantiles, outcomes.log_returns).sum(axis=0),
        "under": (outcomes.log_returns[:, None] <= quantiles).sum(axis=0),
        **_ratio("vs_walk", losses, outcomes.walk_losses),
    }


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
    for prefix, said in (("", outcomes.closes * np.exp(medians)), ("last_", outcomes.closes)):
        errors = np.abs(said - actual)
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
