"""Several models on one symbol's origins, reduced to what a scorecard needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MEDIAN, MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor, table_of
from tickercast.forecasts.horizons import beyond_reach
from tickercast.forecasts.latest import require_numbers
from tickercast.judge.illusions import illusion_sums
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.outside.placing import PlacedForecasts
from tickercast.judge.rules import RIVALS, WALK_WINDOW
from tickercast.judge.stated import StatedForecast, is_scored_at, own_bands
from tickercast.judge.summary import Json
from tickercast.judge.tally import Tally, tally, with_touches
from tickercast.judge.track_record import first_unseen_row
from tickercast.judge.trading import trade
from tickercast.judge.walking import Refitted
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.tables import csv_pieces

REFITTED_ROWS = 500
"""How far back a refitted model is walked by default: enough for a verdict at 20 days, in two fits."""

Tallies = dict[tuple[str, int], Tally]
"""By model and horizon."""


@dataclass(frozen=True)
class Schedule:
    start: pd.Timestamp | None
    end: pd.Timestamp | None
    step: int
    horizons: tuple[int, ...]
    cost: float
    with_csv: bool
    onlookers: frozenset[str] = frozenset()
    """Models that nobody asked for, shown for comparison. They change no dates and no other's verdict."""
    with_traces: bool = True


@dataclass(frozen=True, eq=False)
class Trace:
    """One model's forecasts of one symbol at one horizon, to draw."""

    symbol: str
    days: Ints
    log_returns: Floats
    """(4, origins): the outcome, the median, and the low and the high edge of the widest band."""
    band: int | None
    """None for a point forecast, whose edges are its median."""
    in_sample: int
    """How many of the first origins are."""


@dataclass(eq=False)
class Trial:
    unseen: Tallies = field(default_factory=dict)
    in_sample: Tallies = field(default_factory=dict)
    cutoffs: dict[str, pd.Timestamp] = field(default_factory=dict)
    seconds: dict[str, list[float]] = field(default_factory=dict)
    traces: dict[tuple[str, int], Trace] = field(default_factory=dict)
    shortfalls: dict[str, str] = field(default_factory=dict)
    """Why a model is not scored at some of the horizons."""
    levels: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """Of each model that is scored on just what it stated."""
    records: dict[str, Json] = field(default_factory=dict)
    """The scorecard on the card of each model that was scored over many symbols."""
    csv: bytes = b""
    """The first model's forecasts, under their header."""

    def absorb(self, other: "Trial") -> None:
        """Add another symbol's sums. Only the first symbol's traces are kept."""
        for totals, tallies in ((self.unseen, other.unseen), (self.in_sample, other.in_sample)):
            for key, sums in tallies.items():
                totals[key] = totals.get(key, Tally()) + sums
        for name, cutoff in other.cutoffs.items():
            self.cutoffs[name] = max(cutoff, self.cutoffs.get(name, cutoff))
        for name, seconds in other.seconds.items():
            self.seconds.setdefault(name, []).extend(seconds)
        self.shortfalls |= other.shortfalls
        self.levels |= other.levels
        self.records |= other.records
        self.traces = self.traces or other.traces


def choose_origins(prices: Prices, predictors: Mapping[str, Predictor], schedule: Schedule) -> Ints:
    """Every `step`th row in the period. By default that is all that none of the models has seen."""
    nearest = schedule.horizons[0]
    if len(prices) < MIN_ROWS + nearest:
        raise TickercastError(
            f"{prices.symbol} needs at least {MIN_ROWS + nearest} days of prices to backtest. "
            f"Received: {len(prices)}. Load a longer history."
        )
    stop = len(prices) if schedule.end is None else prices.rows_up_to(schedule.end)
    if tables := [predictor for predictor in predictors.values() if isinstance(predictor, PlacedForecasts)]:
        return _origins_of(tables, prices, schedule, stop)
    if schedule.start is not None:
        first = int(prices.dates.searchsorted(schedule.start))
    else:
        cutoffs = [one.cutoff for name, one in predictors.items() if name not in schedule.onlookers]
        first = first_unseen_row(prices, cutoffs)
        if all(cutoff is None for cutoff in cutoffs) or first >= min(stop - 1, len(prices) - nearest):
            first = min(WALK_WINDOW, stop // 2)
        if any(isinstance(predictor, Refitted) for predictor in predictors.values()):
            first = max(first, stop - min(REFITTED_ROWS, stop // 3))
    origins = without_hindsight(prices, np.arange(max(first, MIN_ROWS - 1), stop, schedule.step))
    if not len(origins) or origins[0] + nearest >= len(prices):
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. Its forecasts can be checked from "
            f"{prices.dates[MIN_ROWS - 1].date()} to {prices.dates[-1 - nearest].date()}; "
            "change `start` or `end`."
        )
    return origins


def _origins_of(tables: list[PlacedForecasts], prices: Prices, schedule: Schedule, stop: int) -> Ints:
    given = np.unique(np.concatenate([table.origins for table in tables]))
    first = 0 if schedule.start is None else prices.dates.searchsorted(schedule.start)
    origins: Ints = given[(given >= first) & (given < stop)][:: schedule.step]
    if not len(origins):
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. The forecasts were made from "
            f"{prices.dates[given[0]].date()} to {prices.dates[given[-1]].date()}; change `start` or `end`."
        )
    return origins


def run_trial(
    prices: Prices, predictors: Mapping[str, Predictor], origins: Ints, schedule: Schedule
) -> Trial:
    """An origin that any model has seen is in-sample for all, so that all are judged on the same dates."""
    trial, forecasts = Trial(), {}
    for name, predictor in predictors.items():
        made = predictor.predict(prices, origins)
        forecasts[name] = made if isinstance(predictor, PlacedForecasts) else require_numbers(made, name)
        if shortfall := _shortfall(name, made, schedule):
            trial.shortfalls[name] = shortfall
        if isinstance(made, StatedForecast):
            trial.levels[name] = made.levels
        if predictor.cutoff is not None:
            trial.cutoffs[name] = predictor.cutoff
        if seconds := getattr(predictor, "seconds", 0):
            trial.seconds[name] = [seconds]
        if (record := getattr(predictor, "scorecard", None)) and record["symbols"] > 1:
            trial.records[name] = record
    if schedule.with_csv:
        trial.csv = _csv(next(iter(forecasts.values())), schedule.horizons)

    cutoffs = [cutoff for name, cutoff in trial.cutoffs.items() if name not in schedule.onlookers]
    for shared, horizons in _on_shared_days(forecasts, schedule.horizons):
        days = shared["walk"].origins
        seen = int(np.searchsorted(days, first_unseen_row(prices, cutoffs)))
        followed = outcomes_of(prices, days, horizons)
        for tallies, rows in ((trial.in_sample, slice(seen)), (trial.unseen, slice(seen, None))):
            if len(days[rows]):
                part = {name: each.take(rows) for name, each in shared.items()}
                tallies |= _tallies(part, [each.take(rows) for each in followed], schedule.cost)
        for outcomes in filter(len, followed if schedule.with_traces else ()):
            for name, forecast in shared.items():
                if forecast.has_ranges and is_scored_at(forecast, outcomes.horizon):
                    trial.traces[name, outcomes.horizon] = _trace(forecast, outcomes, seen)
    return trial


def _shortfall(name: str, forecast: Forecast, schedule: Schedule) -> str:
    """Why the model is not scored at every horizon. One that is scored at none is refused."""
    missed = [str(day) for day in schedule.horizons if not is_scored_at(forecast, day)]
    if isinstance(forecast, StatedForecast):
        reason = f"{name} has no forecasts for {' or '.join(missed)} trading days ahead"
    else:
        reason = beyond_reach(name, forecast.days)
    if len(missed) == len(schedule.horizons) and name not in schedule.onlookers:
        raise TickercastError(f"{reason}. Change `horizons`, or choose another model.")
    return reason if missed else ""


def _on_shared_days(
    forecasts: Mapping[str, Forecast], horizons: tuple[int, ...]
) -> Iterator[tuple[Mapping[str, Forecast], tuple[int, ...]]]:
    """The forecasts from just the origins that all have. In a table, those differ by horizon."""
    stated = [forecast for forecast in forecasts.values() if isinstance(forecast, StatedForecast)]
    if not stated:
        yield forecasts, horizons
        return
    for horizon in horizons:
        reaching = [each for each in stated if is_scored_at(each, horizon)]
        everyone = np.ones(len(stated[0].origins), bool)
        rows = np.flatnonzero(np.all([everyone, *(each.has_forecasts(horizon) for each in reaching)], axis=0))
        if len(rows):
            yield {name: forecast.take(rows) for name, forecast in forecasts.items()}, (horizon,)


def _tallies(forecasts: Mapping[str, Forecast], followed: list[Outcomes], cost: float) -> Tallies:
    tallies = {}
    for outcomes in filter(len, followed):
        scored = {name: each for name, each in forecasts.items() if is_scored_at(each, outcomes.horizon)}
        rivals = {name: scored[name] for name in RIVALS if name in scored}
        if len(forecasts) == 2:
            rivals.pop("pretrained", None)
        for name, forecast in scored.items():
            scores = tally(forecast, outcomes, rivals)
            # The calculator is their yardstick, so the walk's are scored only if it is alone.
            if name != "walk" or len(forecasts) == 1:
                scores = with_touches(scores, forecast, outcomes)
            sums = scores.sums | trade(forecast, outcomes, cost)
            if isinstance(forecast, StatedForecast) and forecast.has_ranges:
                sums |= illusion_sums(forecast, outcomes)
            tallies[name, outcomes.horizon] = replace(scores, sums=sums)
    return tallies


def _trace(forecast: Forecast, outcomes: Outcomes, in_sample: int) -> Trace:
    medians, bands = forecast.quantiles_at(outcomes.horizon)[:, MEDIAN], own_bands(forecast, outcomes.horizon)
    band = max(bands, default=None)
    said = np.stack([medians, *(bands[band] if band else (medians, medians))])[:, : len(outcomes)]
    moves = np.vstack([outcomes.log_returns, said])
    return Trace(forecast.prices.symbol, outcomes.days, moves, band, min(in_sample, len(outcomes)))


def _csv(forecast: Forecast, horizons: tuple[int, ...]) -> bytes:
    if isinstance(forecast, StatedForecast):
        raise TickercastError(
            f"`forecasts` saves the first model's, and {forecast.model} is not one that can be saved. "
            "Name another model first."
        )
    return b"".join(csv_pieces(table_of([(forecast, horizons)])))
