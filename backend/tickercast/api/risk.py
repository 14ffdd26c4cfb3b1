"""Volatilities, a covariance matrix and joint scenarios, as labelled frames."""

import logging
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from numbers import Integral
from typing import TypeVar, Unpack

import numpy as np
import pandas as pd

from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.api.forecast import ON_THREADS, require_symbols
from tickercast.forecasts.contract import DEFAULT_HORIZON, MIN_ROWS
from tickercast.forecasts.forecast import Predictor
from tickercast.forecasts.horizons import require_year, trading_days, year_of
from tickercast.forecasts.last_bar import require_history, require_numbers
from tickercast.library import Extra, PricesLike
from tickercast.prices.calendars import iso_date
from tickercast.prices.hindsight import without_hindsight
from tickercast.prices.messages import DATES_NAMED, some_of
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.prices.prices import Prices
from tickercast.risk.assets import Asset, days_needed, require_ranges
from tickercast.risk.copula import DRAWS, SEED
from tickercast.risk.correlations import has_recent_days
from tickercast.risk.covariance import covariance_of, scenarios_of, standard_deviation
from tickercast.risk.series import OLDEST_PRICE_DAYS, PriceSeries
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError, require

log = logging.getLogger(__name__)

R = TypeVar("R")
_Job = tuple[Prices, Predictor]


def volatility(
    prices: PricesLike | Sequence[PricesLike],
    horizon: int = DEFAULT_HORIZON,
    start: date | str | None = None,
    *,
    model: str = "pretrained",
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Forecast the yearly volatility of the next `horizon` days at each close from `start`: days by symbols.

    A row uses nothing after its own close. It is NaN where a symbol didn't trade, or had under 30 days.
    """
    horizon = trading_days("horizon", horizon)
    work = partial(_volatility_of, horizon=horizon, start=parse_day("start", start))
    series = _map(work, prices, horizon, str(model), extras, ReadOptions.of(reading), n_jobs)
    return pd.concat(series, axis="columns", names=["symbol"], sort=True)


def covariance(
    prices: PricesLike | Sequence[PricesLike],
    horizon: int = DEFAULT_HORIZON,
    *,
    model: str = "pretrained",
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Forecast the covariance of log returns over the whole `horizon`: symbols by symbols.

    It is positive definite, and each symbol is in its own currency. `reading` is `as_of` and the like.
    """
    horizon = trading_days("horizon", horizon)
    assets = forecast_assets(prices, horizon, str(model), extras, ReadOptions.of(reading), n_jobs)
    symbols = pd.Index(assets, name="symbol")
    return pd.DataFrame(covariance_of(list(assets.values()), horizon), symbols, symbols, copy=False)


def simulate(
    prices: PricesLike | Sequence[PricesLike],
    horizon: int = DEFAULT_HORIZON,
    draws: int = DRAWS,
    seed: int = SEED,
    *,
    model: str = "pretrained",
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """Draw joint scenarios of the simple total returns at `horizon`: draws by symbols.

    Each column follows its symbol's own forecast, in its own currency. Correlations rise in a large fall.
    """
    horizon = trading_days("horizon", horizon)
    require_draws(draws, seed)
    assets = forecast_assets(prices, horizon, str(model), extras, ReadOptions.of(reading), n_jobs)
    returns = scenarios_of(list(assets.values()), horizon, draws, seed)
    return pd.DataFrame(
        returns, pd.RangeIndex(draws, name="draw"), pd.Index(assets, name="symbol"), copy=False
    )


def require_draws(draws: object, seed: object) -> None:
    require("draws", draws, isinstance(draws, Integral) and int(draws) > 1, "a whole number from 2")
    require("seed", seed, isinstance(seed, Integral) and 0 <= int(seed) < 2**32, "a whole number from 0")


def forecast_assets(
    prices: PricesLike | Sequence[PricesLike],
    horizon: int,
    model: str,
    extras: "Extra | Sequence[Extra]" = (),
    reading: ReadOptions = ReadOptions(),
    n_jobs: int | None = None,
) -> dict[str, Asset]:
    """Forecast each symbol from its own last close. One that fails is logged and left out."""
    assets = _map(partial(_asset_of, horizon=horizon), prices, horizon, model, extras, reading, n_jobs)
    last = max(asset.days[-1] for asset in assets.values())
    for symbol in [symbol for symbol, asset in assets.items() if asset.days[-1] < last]:
        if not has_recent_days(assets[symbol], last):
            ended = iso_date(assets.pop(symbol).days[-1])
            log.error("Skipped %s. It ends on %s, too long before the others to compare.", symbol, ended)
    if stale := [symbol for symbol, asset in assets.items() if last - asset.days[-1] > OLDEST_PRICE_DAYS]:
        some = some_of(stale[:DATES_NAMED], len(stale))
        log.warning(
            "The prices of %s end before %s. Each is forecast from its last day.", some, iso_date(last)
        )
    return assets


def _map(
    work: Callable[[_Job], R],
    prices: PricesLike | Sequence[PricesLike],
    horizon: int,
    model: str,
    extras: "Extra | Sequence[Extra]",
    reading: ReadOptions,
    n_jobs: int | None,
) -> dict[str, R]:
    symbols, series = library.open_inputs(prices, extras, reading)
    require_symbols(symbols)
    models = model_loader(series)

    def load(symbol: str) -> _Job:
        require_history(own := symbols.load(symbol))
        require_year("horizon", own, horizon)
        return own, models.load(model, own, sorted({1, horizon, days_needed(horizon)}))

    workers = parallel.THREADS if model in ON_THREADS else parallel.PROCESSES
    return BySymbol(dict(parallel.map_symbols(load, work, symbols, "Forecasting", workers, n_jobs)))


def _asset_of(job: _Job, horizon: int) -> Asset:
    prices, predictor = job
    forecast = require_numbers(predictor.predict(prices, np.array([len(prices) - 1])), predictor.name)
    return Asset.from_forecast(forecast, PriceSeries.of(prices), days_needed(horizon))


def _volatility_of(job: _Job, horizon: int, start: date | None) -> "pd.Series[float]":
    prices, predictor = job
    first = max(MIN_ROWS - 1, int(prices.dates.searchsorted(pd.Timestamp(start))) if start else 0)
    origins = without_hindsight(prices, np.arange(first, len(prices)))
    if not len(origins):
        raise TickercastError(f"{prices.symbol} ends on {prices.dates[-1].date()}. Give an earlier `start`.")
    forecast = require_numbers(predictor.predict(prices, origins), predictor.name)
    require_ranges(forecast)
    days = min(horizon, forecast.days)
    yearly = standard_deviation(forecast.quantiles_at(days)) * np.sqrt(year_of(prices) / days)
    return pd.Series(yearly, prices.dates[origins])
