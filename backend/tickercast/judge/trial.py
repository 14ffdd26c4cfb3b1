"""Several models on one symbol's origins, reduced to what a scorecard needs."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MEDIAN, MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.losses import band_edges
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.rules import HORIZONS, WALK_WINDOW
from tickercast.judge.tally import Tally, tally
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
class Plan:
    start: pd.Timestamp | None
    end: pd.Timestamp | None
    step: int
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
        self.traces = self.traces or other.traces


def choose_origins(prices: Prices, predictors: Mapping[str, Predictor], plan: Plan) -> Ints:
    """Every `step`th row in the period. By default that is all that none of the models has seen."""
    if len(prices) <= MIN_ROWS:
        raise TickercastError(
            f"{prices.symbol} needs at least {MIN_ROWS + 1} days of prices to backtest. "
            f"Received: {len(prices)}. Load a longer history."
        )
    stop = len(prices) if plan.end is None else prices.rows_up_to(plan.end)
    if plan.start is not None:
        first = int(prices.dates.searchsorted(plan.start))
    else:
        first = first_unseen_row(prices, (predictor.cutoff for predictor in predictors.values()))
        if all(predictor.cutoff is None for predictor in predictors.values()) or first >= stop - 1:
            first = min(WALK_WINDOW, stop // 2)
        if any(isinstance(predictor, Refitted) for predictor in predictors.values()):
            first = max(first, stop - min(REFITTED_ROWS, stop // 3))
    origins = np.arange(max(first, MIN_ROWS - 1), stop, plan.step)
    if not len(origins) or origins[0] == len(prices) - 1:
        raise TickercastError(
            f"{prices.symbol} has nothing to score in that period. Its forecasts can be checked from "
            f"{prices.dates[MIN_ROWS - 1].date()} to {prices.dates[-2].date()}; change --from or --to."
        )
    return origins


def run_trial(prices: Prices, predictors: Mapping[str, Predictor], origins: Ints, plan: Plan) -> Trial:
    """An origin that any model has seen is in-sample for all, so that all are judged on the same dates."""
    forecasts = {
        name: _checked(predictor.predict(prices, origins), name) for name, predictor in predictors.items()
    }
    trial = Trial(csv=_csv(next(iter(forecasts.values()))) if plan.with_csv else "")
    for name, predictor in predictors.items():
        if predictor.cutoff is not None:
            trial.cutoffs[name] = predictor.cutoff
        if seconds := getattr(predictor, "seconds", 0):
            trial.seconds[name] = [seconds]

    seen = int(np.searchsorted(origins, first_unseen_row(prices, trial.cutoffs.values())))
    for tallies, rows in ((trial.in_sample, slice(seen)), (trial.unseen, slice(seen, None))):
        if len(origins[rows]):
            tallies |= _tallies({name: _part(each, rows) for name, each in forecasts.items()}, plan.cost)

    for outcomes in filter(len, outcomes_of(prices, origins, HORIZONS)):
        for name, forecast in forecasts.items():
            if forecast.class_odds is None and outcomes.horizon <= forecast.days:
                trial.traces[name, outcomes.horizon] = _trace(forecast, outcomes, seen)
    return trial


def _checked(forecast: Forecast, name: str) -> Forecast:
    """NaN fails every comparison, so left alone it would pass for a score."""
    if not np.isfinite(forecast.outputs.sum()):
        origin = forecast.origins[np.isfinite(forecast.outputs).all(axis=(1, 2)).argmin()]
        raise TickercastError(
            f"{name} gave a forecast that is not a number for {forecast.prices.symbol} on "
            f"{forecast.prices.dates[origin].date()}. Check its inputs, or train it again."
        )
    return forecast


def _part(forecast: Forecast, rows: slice) -> Forecast:
    odds = None if forecast.class_odds is None else forecast.class_odds[rows]
    return replace(
        forecast, origins=forecast.origins[rows], quantiles=forecast.quantiles[rows], class_odds=odds
    )


def _tallies(forecasts: Mapping[str, Forecast], cost: float) -> Tallies:
    any_one, tallies = next(iter(forecasts.values())), {}
    for outcomes in filter(len, outcomes_of(any_one.prices, any_one.origins, HORIZONS)):
        for name, forecast in forecasts.items():
            if outcomes.horizon <= forecast.days:
                scores = tally(forecast, outcomes, forecasts.get("garch"))
                tallies[name, outcomes.horizon] = replace(
                    scores, sums=scores.sums | trade(forecast, outcomes, cost)
                )
    return tallies


def _trace(forecast: Forecast, outcomes: Outcomes, in_sample: int) -> Trace:
    quantiles = forecast.quantiles[: len(outcomes), outcomes.horizon - 1]
    low, high = band_edges(quantiles)
    moves = np.stack([outcomes.log_returns, quantiles[:, MEDIAN], low[:, -1], high[:, -1]])
    return Trace(forecast.prices.symbol, outcomes.days, moves, min(in_sample, len(outcomes)))


def _csv(forecast: Forecast) -> str:
    text = io.StringIO()
    write_csv(forecast.to_frame(HORIZONS), text)
    return text.getvalue()
