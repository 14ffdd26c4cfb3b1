"""tickercast's forecasts as estimators for skfolio. It needs `pip install ".[skfolio]"`.

Both are fitted on daily simple returns, days by assets, and give daily figures, as skfolio's own do.
"""

from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tickercast.api.risk import forecast_assets, require_draws
from tickercast.forecasts.contract import DEFAULT_HORIZON, MIN_ROWS
from tickercast.forecasts.horizons import trading_days
from tickercast.prices.calendars import day_numbers, frame_of
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.recognising import recognise
from tickercast.prices.security import Security
from tickercast.risk.assets import Asset
from tickercast.risk.copula import DRAWS, SEED
from tickercast.risk.covariance import covariance_of, scenarios_of
from tickercast.risk.series import OLDEST_PRICE_DAYS
from tickercast.support.arrays import Floats, Ints

try:
    from skfolio.moments import BaseCovariance
    from skfolio.prior import BasePrior, ReturnDistribution
    from sklearn.utils.validation import validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('This needs skfolio. Run `pip install ".[skfolio]"`.') from error

_LONGEST_USUAL_GAP = 3
"""In calendar days, between most rows of daily returns."""
_LARGEST_USUAL_RETURN = 0.1
_LAST_MADE_UP_DATE = "2019-09-11"
"""An array has no dates, so it gets weekdays up to this one, which no holiday follows."""


class ForecastCovariance(BaseCovariance):  # type: ignore[misc]
    """The forecast covariance of daily returns, on average over the next `horizon` days.

    An asset with under 30 returns, or with none lately, gets NaN, which skfolio takes as not investable.
    """

    def __init__(self, horizon: int = DEFAULT_HORIZON, model: str = "pretrained") -> None:
        super().__init__(assume_centered=True, nearest=False)
        self.horizon = horizon
        self.model = model

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        horizon = trading_days("horizon", self.horizon)
        assets = _forecast(self, X, horizon)
        self.location_ = np.zeros(self.n_features_in_)
        self._set_covariance(_daily_covariance(assets, horizon, self.n_features_in_))
        return self


class ForecastPrior(BasePrior):  # type: ignore[misc]
    """Joint scenarios of the next `horizon` days, scaled to one day, with their mean and the covariance.

    The scenarios have the forecasts' tails, for measures such as CVaR. They are not a path, so drawdowns
    mean nothing. The means are the model's small drifts, which show no edge.
    """

    def __init__(
        self, horizon: int = DEFAULT_HORIZON, draws: int = DRAWS, seed: int = SEED, model: str = "pretrained"
    ) -> None:
        self.horizon = horizon
        self.draws = draws
        self.seed = seed
        self.model = model

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        horizon = trading_days("horizon", self.horizon)
        require_draws(self.draws, self.seed)
        assets = _forecast(self, X, horizon)
        scenarios = scenarios_of(list(assets.values()), horizon, self.draws, self.seed)
        means, returns = scenarios.mean(axis=0), np.full((self.draws, self.n_features_in_), np.nan)
        returns[:, list(assets)] = means / horizon + (scenarios - means) / np.sqrt(horizon)
        covariance = _daily_covariance(assets, horizon, self.n_features_in_)
        self.return_distribution_ = ReturnDistribution(returns.mean(axis=0), covariance, returns)
        return self


def _forecast(estimator: Any, table: ArrayLike, horizon: int) -> dict[int, Asset]:
    """Forecast the columns that have enough recent returns, by their places."""
    returns = validate_data(estimator, table, dtype=float, ensure_all_finite="allow-nan")
    known = returns[np.isfinite(returns)]
    if len(known) and (known.min() <= -1 or np.median(known) > _LARGEST_USUAL_RETURN):
        raise ValueError(
            "X must be simple returns, such as -0.02, and not prices or percentages. "
            f"Received: {known.min():g} to {known.max():g}."
        )
    days = _days_of(getattr(table, "index", None), len(returns))
    names = getattr(estimator, "feature_names_in_", [f"x{place}" for place in range(returns.shape[1])])
    prices = {}
    for place, (name, own) in enumerate(zip(names, returns.T, strict=True)):
        traded = np.isfinite(own)
        if traded.sum() >= MIN_ROWS and days[-1] - days[traded][-1] <= OLDEST_PRICE_DAYS:
            prices[place] = _prices_of(name, days[traded], own[traded])
    if not prices:
        raise ValueError(
            f"X needs {MIN_ROWS} days of returns, up to its last row. Received: {len(days)} rows."
        )
    assets = forecast_assets(list(prices.values()), horizon, estimator.model)
    return {place: assets[own.symbol] for place, own in prices.items() if own.symbol in assets}


def _days_of(index: object, rows: int) -> Ints:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    elif isinstance(index, pd.Index) and index.inferred_type in ("date", "string"):
        with suppress(ValueError):
            index = pd.to_datetime(index, format="ISO8601")
    if not isinstance(index, pd.DatetimeIndex):
        return day_numbers(pd.bdate_range(end=_LAST_MADE_UP_DATE, periods=rows))
    days = day_numbers(index.tz_localize(None))
    gaps = np.diff(days)
    if len(gaps) and (gaps.min() < 1 or np.median(gaps) > _LONGEST_USUAL_GAP):
        raise ValueError("X must have one row for each trading day, oldest first. The model forecasts days.")
    return days


def _prices_of(symbol: str, days: Ints, returns: Floats) -> Prices:
    """Prices with these returns. They are not cleaned, so a large move is never taken for a split."""
    closes = np.cumprod(1 + returns)
    bars = dict.fromkeys(COLUMNS, np.full(len(days), np.nan)) | {"close": closes, "adj_close": closes}
    return Prices(symbol, frame_of(bars, days), recognise(symbol, days, Security()))


def _daily_covariance(assets: dict[int, Asset], horizon: int, columns: int) -> Floats:
    covariance = np.full((columns, columns), np.nan)
    covariance[np.ix_(list(assets), list(assets))] = covariance_of(list(assets.values()), horizon) / horizon
    return covariance
