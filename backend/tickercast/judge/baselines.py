"""The simple forecasts that a model has to beat. Each is an ordinary predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import HORIZON, NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.garch import garch
from tickercast.judge.rules import WALK_WINDOW
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

AVERAGE_WINDOW = 20
_DAYS = np.arange(1, HORIZON + 1)[:, None]


def walk_spread(log_closes: Floats, origins: Ints) -> Floats:
    """The sample standard deviation of the last 250 daily log returns, or of all there are."""
    returns = pd.Series(np.diff(log_closes, prepend=np.nan))
    return np.nan_to_num(returns.rolling(WALK_WINDOW, min_periods=2).std().to_numpy()[origins])


def walk(log_closes: Floats, origins: Ints) -> Floats:
    """The last price, with a normal spread that grows with the root of time."""
    quantiles: Floats = walk_spread(log_closes, origins)[:, None, None] * (np.sqrt(_DAYS) * NORMAL_SCORES)
    return quantiles


def drift(log_closes: Floats, origins: Ints) -> Floats:
    """`walk`, centred on the mean daily change over the same days."""
    span = np.minimum(origins, WALK_WINDOW)
    change = (log_closes[origins] - log_closes[origins - span]) / np.maximum(span, 1)
    quantiles: Floats = walk(log_closes, origins) + change[:, None, None] * _DAYS
    return quantiles


def average(log_closes: Floats, origins: Ints) -> Floats:
    """`walk`, centred on the mean of the last 20 closes."""
    means = pd.Series(np.exp(log_closes)).rolling(AVERAGE_WINDOW, min_periods=1).mean().to_numpy()
    quantiles: Floats = walk(log_closes, origins) + (np.log(means) - log_closes)[origins, None, None]
    return quantiles


@dataclass(frozen=True)
class Baseline:
    name: str
    quantiles: Callable[[Floats, Ints], Floats]
    """(log closes, origins) -> (origins, days ahead, levels)."""
    cutoff: None = None

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        return Forecast(self.name, prices, origins, self.quantiles(prices.log_closes, origins))


BASELINES: dict[str, Predictor] = {
    rule.__name__: Baseline(rule.__name__, rule) for rule in (walk, garch, drift, average)
}
