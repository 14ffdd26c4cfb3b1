"""Score a model that is already fitted, out of sample: on the rows after its cutoff."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.constants import BANDS, RECORD_HORIZONS
from tickercast.judge.losses import covered, pinball
from tickercast.judge.outcomes import outcomes_of
from tickercast.judge.scores import Json, horizon_scores, summarise
from tickercast.judge.totals import Totals, totals_of, with_touches
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints


def first_unseen_row(prices: Prices, cutoffs: Iterable[pd.Timestamp | None]) -> int:
    """The first row that lies after all the `cutoffs` and has enough history to forecast from."""
    seen = (prices.rows_up_to(cutoff) for cutoff in cutoffs if cutoff is not None)
    return max([MIN_ROWS - 1, *seen])


def within_reach(horizons: Iterable[int], *forecasts: Forecast) -> list[int]:
    return [horizon for horizon in horizons if all(horizon <= forecast.days for forecast in forecasts)]


def unseen_origins(prices: Prices, predictors: list[Predictor], step: int = 1) -> Ints:
    """Every `step`th row that none of the predictors saw, and whose cleaning took no hindsight."""
    first = first_unseen_row(prices, [predictor.cutoff for predictor in predictors])
    return without_hindsight(prices, np.arange(first, len(prices) - 1, step))


def score_model(predictor: Predictor, prices: Prices | Iterable[Prices], step: int = 1) -> Json:
    """The scorecard for a model's card, from every `step`th row after its cutoff, of one symbol or many.

    `horizons` leaves out any horizon at which no outcome is known yet.
    """
    by_horizon: dict[int, Totals] = defaultdict(Totals)
    for symbol in [prices] if isinstance(prices, Prices) else prices:
        origins = unseen_origins(symbol, [predictor], step)
        if len(origins):
            forecast = predictor.predict(symbol, origins)
            for outcomes in outcomes_of(symbol, origins, within_reach(RECORD_HORIZONS, forecast)):
                by_horizon[outcomes.horizon] += with_touches(
                    totals_of(forecast, outcomes), forecast, outcomes
                )
    horizons = [horizon_scores(day, sums, sums.t_tests()) for day, sums in by_horizon.items() if sums]
    return summarise(predictor.name, predictor.cutoff, by_horizon, horizons)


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
