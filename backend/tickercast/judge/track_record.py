"""How a model that is already fitted has done on the rows that it never saw."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.losses import classify, covered, log_loss, pinball
from tickercast.judge.outcomes import outcomes_of
from tickercast.judge.rules import BANDS, HORIZONS, RECORD_HORIZONS
from tickercast.judge.summary import Json, horizon_scores, summarise
from tickercast.judge.tally import Tally, tally, with_touches
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError


def first_unseen_row(prices: Prices, cutoffs: Iterable[pd.Timestamp | None]) -> int:
    """The first row that lies after all the `cutoffs` and has enough history to forecast from."""
    seen = (prices.rows_up_to(cutoff) for cutoff in cutoffs if cutoff is not None)
    return max([MIN_ROWS - 1, *seen])


def within_reach(horizons: Iterable[int], *forecasts: Forecast) -> list[int]:
    return [horizon for horizon in horizons if all(horizon <= forecast.days for forecast in forecasts)]


def _origins(prices: Prices, predictors: list[Predictor], step: int = 1) -> Ints:
    first = first_unseen_row(prices, [predictor.cutoff for predictor in predictors])
    return without_hindsight(prices, np.arange(first, len(prices) - 1, step))


def score_model(predictor: Predictor, prices: Prices | Iterable[Prices], step: int = 1) -> Json:
    """The scorecard for a model's card, from every `step`th row after its cutoff, of one symbol or many.

    `horizons` leaves out any horizon at which no outcome is known yet.
    """
    tallies: dict[int, Tally] = defaultdict(Tally)
    for symbol in [prices] if isinstance(prices, Prices) else prices:
        origins = _origins(symbol, [predictor], step)
        if len(origins):
            forecast = predictor.predict(symbol, origins)
            for outcomes in outcomes_of(symbol, origins, within_reach(RECORD_HORIZONS, forecast)):
                tallies[outcomes.horizon] += with_touches(tally(forecast, outcomes), forecast, outcomes)
    horizons = [horizon_scores(day, sums, sums.evidence()) for day, sums in tallies.items() if sums]
    return summarise(predictor.name, predictor.cutoff, tallies, horizons)


@dataclass(frozen=True)
class Comparison:
    """Two models' mean losses on the same origins. Both are NaN where there is no such origin."""

    origins: int
    first_loss: float
    second_loss: float


def compare(first: Predictor, second: Predictor, prices: Prices) -> Comparison:
    """Score two models against each other.

    Only the origins that neither saw count, by pinball loss, or log loss if they give only odds.
    """
    origins = _origins(prices, [first, second])
    if not len(origins):
        return Comparison(0, np.nan, np.nan)
    forecasts = first.predict(prices, origins), second.predict(prices, origins)
    if forecasts[0].has_ranges != forecasts[1].has_ranges:
        raise TickercastError(f"{first.name} and {second.name} cannot be compared: only one gives ranges.")
    horizons = within_reach(HORIZONS, *forecasts)
    return Comparison(len(origins), *(_mean_loss(forecast, horizons) for forecast in forecasts))


def _mean_loss(forecast: Forecast, horizons: list[int]) -> float:
    """One loss for all the horizons.

    Each horizon's pinball loss is divided by the root of its days, so that each has an equal say.
    """
    losses = []
    for outcomes in filter(len, outcomes_of(forecast.prices, forecast.origins, horizons)):
        rows = np.arange(len(outcomes))
        if forecast.has_ranges:
            quantiles = forecast.quantiles_at(outcomes.horizon)[rows]
            losses.append(pinball(quantiles, outcomes.log_returns).mean() / outcomes.horizon**0.5)
        else:
            losses.append(
                log_loss(forecast.odds(outcomes.horizon)[rows, classify(outcomes.log_returns)]).mean()
            )
    return float(np.mean(losses))


def score_recorded(quantiles: Floats, outcomes: Floats, walk: Floats | None = None) -> Json:
    """Score forecasts that were recorded in advance: (forecasts, levels) and (forecasts,), as log returns.

    `walk` is the baseline's quantiles for the same forecasts. Rows whose outcome is NaN are still open.
    """
    known = np.isfinite(outcomes) & np.isfinite(quantiles).all(axis=-1)
    if not known.any():
        return {"forecasts": 0, "loss": None, "vs_walk": None, "coverage": None}
    loss = float(pinball(quantiles[known], outcomes[known]).mean())
    walk_loss = 0.0 if walk is None else float(pinball(walk[known], outcomes[known]).mean())
    coverage = covered(quantiles[known], outcomes[known]).mean(axis=0).tolist()
    return {
        "forecasts": int(known.sum()),
        "loss": loss,
        "vs_walk": loss / walk_loss if walk_loss else None,
        "coverage": dict(zip(map(str, BANDS), coverage, strict=True)),
    }
