"""Several models on one symbol's origins, reduced to what a scorecard needs."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MEDIAN, MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.horizons import beyond_reach
from tickercast.forecasts.latest import require_numbers
from tickercast.judge.losses import band_edges
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.rules import WALK_WINDOW
from tickercast.judge.summary import Json
from tickercast.judge.tally import Tally, tally, with_touches
from tickercast.judge.track_record import first_unseen_row
from tickercast.judge.trading import trade
from tickercast.judge.walking import Refitted
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.tables import write_csv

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


@dataclass(frozen=True, eq=False)
class Trace:
    """One model's forecasts of one symbol at one horizon, to draw."""

    symbol: str
    days: Ints
    log_returns: Floats
    """(4, origins): the outcome, the median, and the low and the high edge of the widest band."""
    in_sample: int
    """How many of the first origins are."""


@dataclass(eq=False)
class Trial:
    unseen: Tallies = field(default_factory=dict)
    in_sample: Tallies = field(default_factory=dict)
    cutoffs: dict[str, pd.Timestamp] = field(default_factory=dict)
    seconds: dict[str, list[float]] = field(default_factory=dict)
    traces: dict[tuple[str, int], Trace] = field(default_factory=dict)
    reaches: dict[str, int] = field(default_factory=dict)
    """The last horizon of each model that falls short of those asked for."""
    records: dict[str, Json] = field(default_factory=dict)
    """The scorecard on the card of each model that was scored over many symbols."""
    csv: str = ""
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
        self.reaches |= other.reaches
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
    if schedule.start is not None:
        first = int(prices.dates.searchsorted(schedule.start))
    else:
        first = first_unseen_row(prices, (predictor.cutoff for predictor in predictors.values()))
        if all(predictor.cutoff is None for predictor in predictors.values()) or first >= min(
            stop - 1, len(prices) - nearest
        ):
            first = min(WALK_WINDOW, stop // 2)
        if any(isinstance(predictor, Refitted) for predictor in predictors.values()):
            first = max(first, stop - min(REFITTED_ROWS, stop // 3))
    origins = np.arange(max(first, MIN_ROWS - 1), stop, schedule.step)
    if not len(origins) or origins[0] + nearest >= len(prices):
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. Its forecasts can be checked from "
            f"{prices.dates[MIN_ROWS - 1].date()} to {prices.dates[-1 - nearest].date()}; "
            "change `start` or `end`."
        )
    return origins


def run_trial(
    prices: Prices, predictors: Mapping[str, Predictor], origins: Ints, schedule: Schedule
) -> Trial:
    """An origin that any model has seen is in-sample for all, so that all are judged on the same dates."""
    forecasts = {
        name: require_numbers(predictor.predict(prices, origins), name)
        for name, predictor in predictors.items()
    }
    reaches = {name: made.days for name, made in forecasts.items() if made.days < schedule.horizons[-1]}
    for name, reach in reaches.items():
        if reach < schedule.horizons[0]:
            raise TickercastError(f"{beyond_reach(name, reach)}. Lower `horizons`, or choose another model.")
    trial = Trial(
        reaches=reaches,
        csv=_csv(next(iter(forecasts.values())), schedule.horizons) if schedule.with_csv else "",
    )
    for name, predictor in predictors.items():
        if predictor.cutoff is not None:
            trial.cutoffs[name] = predictor.cutoff
        if seconds := getattr(predictor, "seconds", 0):
            trial.seconds[name] = [seconds]
        if (record := getattr(predictor, "scorecard", None)) and record["symbols"] > 1:
            trial.records[name] = record

    seen = int(np.searchsorted(origins, first_unseen_row(prices, trial.cutoffs.values())))
    for tallies, rows in ((trial.in_sample, slice(seen)), (trial.unseen, slice(seen, None))):
        if len(origins[rows]):
            tallies |= _tallies({name: each.take(rows) for name, each in forecasts.items()}, schedule)

    for outcomes in filter(len, outcomes_of(prices, origins, schedule.horizons)):
        for name, forecast in forecasts.items():
            if forecast.has_ranges and outcomes.horizon <= forecast.days:
                trial.traces[name, outcomes.horizon] = _trace(forecast, outcomes, seen)
    return trial


def _tallies(forecasts: Mapping[str, Forecast], schedule: Schedule) -> Tallies:
    any_one, tallies = next(iter(forecasts.values())), {}
    for outcomes in filter(len, outcomes_of(any_one.prices, any_one.origins, schedule.horizons)):
        for name, forecast in forecasts.items():
            if outcomes.horizon <= forecast.days:
                scores = tally(forecast, outcomes, forecasts.get("garch"))
                # The calculator is their yardstick, so the walk's are scored only if it is alone.
                if name != "walk" or len(forecasts) == 1:
                    scores = with_touches(scores, forecast, outcomes)
                tallies[name, outcomes.horizon] = replace(
                    scores, sums=scores.sums | trade(forecast, outcomes, schedule.cost)
                )
    return tallies


def _trace(forecast: Forecast, outcomes: Outcomes, in_sample: int) -> Trace:
    quantiles = forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]
    low, high = band_edges(quantiles)
    moves = np.stack([outcomes.log_returns, quantiles[:, MEDIAN], low[:, -1], high[:, -1]])
    return Trace(forecast.prices.symbol, outcomes.days, moves, min(in_sample, len(outcomes)))


def _csv(forecast: Forecast, horizons: tuple[int, ...]) -> str:
    text = io.StringIO()
    write_csv(forecast.to_frame(horizons), text)
    return text.getvalue()
