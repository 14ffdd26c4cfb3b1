"""The simple forecasts that a model has to beat. Each is an ordinary predictor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import DEFAULT_HORIZON, NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.constants import WALK_WINDOW
from tickercast.judge.garch import garch
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints, trailing_sums

AVERAGE_WINDOW = 20
MONTH = tuple(range(1, DEFAULT_HORIZON + 1))


def walk_volatility(log_closes: Floats, origins: Ints, window: int = WALK_WINDOW) -> Floats:
    """The sample standard deviation of the last `window` daily log returns, or of all there are."""
    returns, counts = np.diff(log_closes), np.minimum(origins, window)
    sums, squares = trailing_sums(np.array([returns, returns**2]), origins, counts)
    variances = (squares - sums**2 / np.maximum(counts, 1)) / np.maximum(counts - 1, 1)
    volatilities: Floats = np.sqrt(np.maximum(variances, 0) * (counts > 1))
    return volatilities


def walk(log_closes: Floats, origins: Ints, horizons: Sequence[int] = MONTH) -> Floats:
    """Forecast a random walk: a normal distribution around the last price, widening with the root of time."""
    shape = np.outer(np.sqrt(horizons), NORMAL_SCORES)
    quantiles: Floats = walk_volatility(log_closes, origins)[:, None, None] * shape
    return quantiles


def drift(log_closes: Floats, origins: Ints, horizons: Sequence[int]) -> Floats:
    """Forecast a random walk that drifts by the mean daily change of the recent past."""
    span = np.minimum(origins, WALK_WINDOW)
    change = (log_closes[origins] - log_closes[origins - span]) / np.maximum(span, 1)
    quantiles: Floats = walk(log_closes, origins, horizons) + np.outer(change, horizons)[..., None]
    return quantiles


def average(log_closes: Floats, origins: Ints, horizons: Sequence[int]) -> Floats:
    """Forecast a random walk around the mean of the last 20 closes."""
    means = pd.Series(np.exp(log_closes)).rolling(AVERAGE_WINDOW, min_periods=1).mean().to_numpy()
    gaps = np.log(means) - log_closes
    quantiles: Floats = walk(log_closes, origins, horizons) + gaps[origins, None, None]
    return quantiles


@dataclass(frozen=True)
class Baseline:
    name: str
    quantiles: Callable[[Floats, Ints, Sequence[int]], Floats]
    """(log closes, origins, horizons) -> (origins, horizons, levels)."""
    cutoff: None = None
    horizons: tuple[int, ...] = MONTH
    """Any will do, so a baseline works out just those that are wanted."""

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        quantiles = self.quantiles(prices.log_closes, origins, self.horizons)
        return Forecast(self.name, prices, origins, quantiles, horizons=self.horizons)


BASELINES: dict[str, Baseline] = {
    rule.__name__: Baseline(rule.__name__, rule) for rule in (walk, garch, drift, average)
}
