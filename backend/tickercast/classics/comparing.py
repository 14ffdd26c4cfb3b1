"""Score the baselines and tickercast's own model on a recipe's test rows."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tickercast.classics.experiment import Experiment
from tickercast.classics.run import ACTUAL, BASELINE, MODEL, PRODUCT, Score
from tickercast.families import name_of
from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.baselines import BASELINES
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.training.fitting import fit

LABELS = {BASELINE: "Last price", "drift": "Drift", "average": "Moving average"}

log = logging.getLogger(__name__)


def compare_prices(
    experiment: Experiment, origins: Ints, predicted: Mapping[str, Floats], baselines: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, Score]]:
    """Put predicted closes beside the real ones, and score each.

    `predicted` holds closes, (origins, days ahead), under `MODEL` and the names of its rivals.
    """
    prices, days = experiment.prices, predicted[MODEL].shape[1]
    predictors = {BASELINE: BASELINES["walk"]} | {name: BASELINES[name] for name in baselines}
    forecasts = {name: predictor.predict(prices, origins) for name, predictor in predictors.items()}
    forecasts |= product_forecast(experiment, prices, origins)
    medians = {
        name: experiment.closes[origins, None]
        * np.exp(forecast.quantiles_at(np.arange(1, days + 1))[..., MEDIAN])
        for name, forecast in forecasts.items()
    }
    rows = (origins[:, None] + np.arange(1, days + 1)).ravel()
    columns = {ACTUAL: experiment.closes[rows], **predicted, **medians}
    frame = pd.DataFrame({name: closes.ravel() for name, closes in columns.items()}, prices.dates[rows])
    return frame, {
        name: Score.of_prices(label_of(name, experiment), frame[name], frame[ACTUAL])
        for name in frame.columns[1:]
    }


def product_forecast(experiment: Experiment, prices: Prices, origins: Ints) -> dict[str, Forecast]:
    """The family's forecast as `PRODUCT`, if asked for. It starts from the filter and sees no test row."""
    if experiment.product is None:
        return {}
    try:
        network = fit(experiment.family, prices.head(origins[0] + 1), experiment.product, experiment.extras)
    except TickercastError as error:
        log.warning("The product model is left out: it may train only on rows before the test. %s", error)
        return {}
    return {PRODUCT: network.predict(prices, origins)}


def label_of(name: str, experiment: Experiment) -> str:
    family = name_of(experiment.family)
    return (LABELS | {MODEL: f"Classic {family}", PRODUCT: f"Product {family}"}).get(name, f"Classic {name}")


def against_last_price(scores: Mapping[str, Score], figure: str = "mae") -> str:
    model, baseline = scores[MODEL].figures[figure], scores[BASELINE].figures[figure]
    if not baseline:
        return "The price never moved in the test rows, so nothing can beat the last price."
    return f"The classic's {figure.upper()} is {model / baseline:,.2f} times the last price's."
