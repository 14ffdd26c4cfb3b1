"""Backtest one symbol: choose the origins, forecast from them with each model, and total the losses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MEDIAN, MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor, table_of
from tickercast.forecasts.horizons import beyond_reach
from tickercast.forecasts.last_bar import require_numbers
from tickercast.judge.constants import REFERENCES, WALK_WINDOW
from tickercast.judge.external.alignment import AlignedForecasts
from tickercast.judge.external.forecast import ExternalForecast, given_bands, is_scored_at
from tickercast.judge.forecast_frame import KeptForecast
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.sanity_checks import sanity_sums
from tickercast.judge.scores import Json
from tickercast.judge.totals import Totals, totals_of, with_breaches, with_touches
from tickercast.judge.track_record import first_unseen_row
from tickercast.judge.trading import trade
from tickercast.judge.walk_forward import WalkForward
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.tables import csv_pieces

WALK_FORWARD_ROWS = 500
"""How far back a refitted model is walked by default: enough for a verdict at 20 days, in two fits."""

TotalsByModel = dict[tuple[str, int], Totals]
"""By model and horizon."""


@dataclass(frozen=True)
class BacktestPlan:
    """The days and horizons to score, and what to keep besides the scores."""

    start: pd.Timestamp | None
    end: pd.Timestamp | None
    step: int
    horizons: tuple[int, ...]
    cost: float
    with_csv: bool = False
    unrequested: frozenset[str] = frozenset()
    """Models that nobody asked for, shown for comparison. They change no dates and no other's verdict."""
    with_plot_series: bool = True
    keeps_forecasts: bool = False


@dataclass(frozen=True, eq=False)
class PlotSeries:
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
class Results:
    """The totals of one symbol, or of all so far, and what else a scorecard shows of each model."""

    unseen: TotalsByModel = field(default_factory=dict)
    in_sample: TotalsByModel = field(default_factory=dict)
    cutoffs: dict[str, pd.Timestamp] = field(default_factory=dict)
    seconds: dict[str, list[float]] = field(default_factory=dict)
    plot_series: dict[tuple[str, int], PlotSeries] = field(default_factory=dict)
    unscored: dict[str, str] = field(default_factory=dict)
    """Why a model is not scored at some of the horizons."""
    levels: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """Of each model that is scored on just its own levels."""
    records: dict[str, Json] = field(default_factory=dict)
    """The scorecard on the card of each model that was scored over many symbols."""
    csv: bytes = b""
    """The first model's forecasts, under their header."""
    kept: list[KeptForecast] = field(default_factory=list)

    def add(self, other: "Results") -> None:
        """Add another symbol's sums. Only the first symbol's series are kept."""
        for totals, others in ((self.unseen, other.unseen), (self.in_sample, other.in_sample)):
            for key, sums in others.items():
                totals[key] = totals.get(key, Totals()) + sums
        for name, cutoff in other.cutoffs.items():
            self.cutoffs[name] = max(cutoff, self.cutoffs.get(name, cutoff))
        for name, seconds in other.seconds.items():
            self.seconds.setdefault(name, []).extend(seconds)
        self.unscored |= other.unscored
        self.levels |= other.levels
        self.records |= other.records
        self.kept += other.kept
        self.plot_series = self.plot_series or other.plot_series


def choose_origins(prices: Prices, predictors: Mapping[str, Predictor], plan: BacktestPlan) -> Ints:
    """Every `step`th row in the period. By default that is all that none of the models has seen."""
    nearest = plan.horizons[0]
    if len(prices) < MIN_ROWS + nearest:
        raise TickercastError(
            f"{prices.symbol} needs at least {MIN_ROWS + nearest} days of prices to backtest. "
            f"Received: {len(prices)}. Load a longer history."
        )
    stop = len(prices) if plan.end is None else prices.rows_up_to(plan.end)
    if tables := [predictor for predictor in predictors.values() if isinstance(predictor, AlignedForecasts)]:
        return _origins_of(tables, prices, plan, stop)
    if plan.start is not None:
        first = int(prices.dates.searchsorted(plan.start))
    else:
        cutoffs = [one.cutoff for name, one in predictors.items() if name not in plan.unrequested]
        first = first_unseen_row(prices, cutoffs)
        if all(cutoff is None for cutoff in cutoffs) or first >= min(stop - 1, len(prices) - nearest):
            first = min(WALK_WINDOW, stop // 2)
        if any(isinstance(predictor, WalkForward) for predictor in predictors.values()):
            first = max(first, stop - min(WALK_FORWARD_ROWS, stop // 3))
    origins = without_hindsight(prices, np.arange(max(first, MIN_ROWS - 1), stop, plan.step))
    if not len(origins) or origins[0] + nearest >= len(prices):
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. Its forecasts can be checked from "
            f"{prices.dates[MIN_ROWS - 1].date()} to {prices.dates[-1 - nearest].date()}; "
            "change `start` or `end`."
        )
    return origins


def _origins_of(tables: list[AlignedForecasts], prices: Prices, plan: BacktestPlan, stop: int) -> Ints:
    given = np.unique(np.concatenate([table.origins for table in tables]))
    first = 0 if plan.start is None else prices.dates.searchsorted(plan.start)
    origins: Ints = given[(given >= first) & (given < stop)][:: plan.step]
    if not len(origins):
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. The forecasts were made from "
            f"{prices.dates[given[0]].date()} to {prices.dates[given[-1]].date()}; change `start` or `end`."
        )
    return origins


def backtest_symbol(
    prices: Prices, predictors: Mapping[str, Predictor], origins: Ints, plan: BacktestPlan
) -> Results:
    """Forecast from `origins` with each predictor, and total the losses.

    An origin that any model has seen is in-sample for all, so that all are judged on the same dates.
    """
    results, forecasts = Results(), {}
    for name, predictor in predictors.items():
        forecast = predictor.predict(prices, origins)
        forecasts[name] = (
            forecast if isinstance(predictor, AlignedForecasts) else require_numbers(forecast, name)
        )
        if reason := _why_unscored(name, forecast, plan):
            results.unscored[name] = reason
        if isinstance(forecast, ExternalForecast):
            results.levels[name] = forecast.levels
        if predictor.cutoff is not None:
            results.cutoffs[name] = predictor.cutoff
        if seconds := getattr(predictor, "seconds", 0):
            results.seconds[name] = [seconds]
        if (record := getattr(predictor, "scorecard", None)) and record["symbols"] > 1:
            results.records[name] = record
    if plan.with_csv:
        results.csv = _csv(next(iter(forecasts.values())), plan.horizons)

    cutoffs = [cutoff for name, cutoff in results.cutoffs.items() if name not in plan.unrequested]
    first_unseen = first_unseen_row(prices, cutoffs)
    for name, forecast in forecasts.items() if plan.keeps_forecasts else ():
        if any(is_scored_at(forecast, horizon) for horizon in plan.horizons):
            results.kept.append(KeptForecast.of(name, forecast, plan.horizons, first_unseen))
    for shared, horizons in _on_shared_days(forecasts, plan.horizons):
        days = shared["walk"].origins
        seen = int(np.searchsorted(days, first_unseen))
        by_horizon = outcomes_of(prices, days, horizons)
        for totals, rows in ((results.in_sample, slice(seen)), (results.unseen, slice(seen, None))):
            if len(days[rows]):
                part = {name: each.take(rows) for name, each in shared.items()}
                totals |= _totals(part, [each.take(rows) for each in by_horizon], plan.cost)
        for outcomes in filter(len, by_horizon if plan.with_plot_series else ()):
            for name, forecast in shared.items():
                if forecast.has_ranges and is_scored_at(forecast, outcomes.horizon):
                    results.plot_series[name, outcomes.horizon] = _plot_series(forecast, outcomes, seen)
    return results


def _why_unscored(name: str, forecast: Forecast, plan: BacktestPlan) -> str:
    """Why the model is not scored at every horizon. One that is scored at none is refused."""
    missed = [str(day) for day in plan.horizons if not is_scored_at(forecast, day)]
    if isinstance(forecast, ExternalForecast):
        reason = f"{name} has no forecasts for {' or '.join(missed)} trading days ahead"
    else:
        reason = beyond_reach(name, forecast.days)
    if len(missed) == len(plan.horizons) and name not in plan.unrequested:
        raise TickercastError(f"{reason}. Change `horizons`, or choose another model.")
    return reason if missed else ""


def _on_shared_days(
    forecasts: Mapping[str, Forecast], horizons: tuple[int, ...]
) -> Iterator[tuple[Mapping[str, Forecast], tuple[int, ...]]]:
    """Narrow the forecasts to the origins that all of them have, which in a table differ by horizon."""
    external = [forecast for forecast in forecasts.values() if isinstance(forecast, ExternalForecast)]
    if not external:
        yield forecasts, horizons
        return
    for horizon in horizons:
        reaching = [each for each in external if is_scored_at(each, horizon)]
        everyone = np.ones(len(external[0].origins), bool)
        rows = np.flatnonzero(np.all([everyone, *(each.has_forecasts(horizon) for each in reaching)], axis=0))
        if len(rows):
            yield {name: forecast.take(rows) for name, forecast in forecasts.items()}, (horizon,)


def _totals(forecasts: Mapping[str, Forecast], by_horizon: list[Outcomes], cost: float) -> TotalsByModel:
    totals = {}
    for outcomes in filter(len, by_horizon):
        scored = {name: each for name, each in forecasts.items() if is_scored_at(each, outcomes.horizon)}
        references = {name: scored[name] for name in REFERENCES if name in scored}
        if len(forecasts) == 2:
            references.pop("pretrained", None)
        for name, forecast in scored.items():
            scores = with_breaches(totals_of(forecast, outcomes, references), forecast, outcomes)
            # The calculator is their baseline, so the walk's are scored only if it is alone.
            if name != "walk" or len(forecasts) == 1:
                scores = with_touches(scores, forecast, outcomes)
            sums = scores.sums | trade(forecast, outcomes, cost)
            if isinstance(forecast, ExternalForecast) and forecast.has_ranges:
                sums |= sanity_sums(forecast, outcomes)
            totals[name, outcomes.horizon] = replace(scores, sums=sums)
    return totals


def _plot_series(forecast: Forecast, outcomes: Outcomes, in_sample: int) -> PlotSeries:
    medians = forecast.quantiles_at(outcomes.horizon)[:, MEDIAN]
    bands = given_bands(forecast, outcomes.horizon)
    band = max(bands, default=None)
    predicted = np.stack([medians, *(bands[band] if band else (medians, medians))])[:, : len(outcomes)]
    moves = np.vstack([outcomes.log_returns, predicted])
    return PlotSeries(forecast.prices.symbol, outcomes.days, moves, band, min(in_sample, len(outcomes)))


def _csv(forecast: Forecast, horizons: tuple[int, ...]) -> bytes:
    if isinstance(forecast, ExternalForecast):
        raise TickercastError(
            f"`forecasts` saves the first model's, and {forecast.model} is not one that can be saved. "
            "Name another model first."
        )
    return b"".join(csv_pieces(table_of([(forecast, horizons)])))
