"""Volatilities, covariances and scenarios of several securities, for analysts."""

from collections.abc import Sequence

import numpy as np

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.distribution import return_at_z
from tickercast.risk.assets import Asset, year_among
from tickercast.risk.copula import HALF_LIFE, draws_of
from tickercast.risk.correlations import correlations_of
from tickercast.risk.losses import returns_at
from tickercast.support.arrays import Floats

_Z_SCORES = np.linspace(-6, 6, 1201)
_VARIANCE_FORM = np.cov(
    return_at_z(np.eye(len(LEVELS)), _Z_SCORES), aweights=np.exp(-(_Z_SCORES**2) / 2), ddof=0
)
"""A return is linear in the quantiles, so its variance is this quadratic form of them."""
_LEAST_DAILY_VOLATILITY = 1e-7
"""A price that never moves would make the covariance singular."""


def standard_deviation(quantiles: Floats) -> Floats:
    """(..., levels) -> (...): the standard deviation of the log return."""
    deviation: Floats = np.sqrt(np.maximum((quantiles @ _VARIANCE_FORM * quantiles).sum(axis=-1), 0))
    return deviation


def covariance_of(assets: Sequence[Asset], horizon: int) -> Floats:
    """(assets, assets): the covariance of log returns over the whole horizon. It is positive definite."""
    year = year_among(assets)
    deviations = standard_deviation(np.array([asset.quantiles_after(horizon, year) for asset in assets]))
    deviations = np.maximum(deviations, _LEAST_DAILY_VOLATILITY * np.sqrt(horizon))
    return correlations_of(assets, _last_day(assets), HALF_LIFE).matrix() * np.outer(deviations, deviations)


def scenarios_of(assets: Sequence[Asset], horizon: int, count: int, seed: int) -> Floats:
    """(draws, assets): simple returns at the horizon, shuffled so that any of the rows are a fair sample."""
    returns = returns_at(assets, draws_of(assets, _last_day(assets), count, seed), horizon)
    return returns.T[np.random.RandomState(seed).permutation(count)]


def _last_day(assets: Sequence[Asset]) -> int:
    return max(int(asset.days[-1]) for asset in assets)
