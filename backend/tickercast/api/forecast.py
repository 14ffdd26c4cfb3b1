"""Forecast from each symbol's last bar."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, TypeVar, Unpack

import numpy as np
import pandas as pd

from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.forecasts.answers.amounts import Typed, parse_money, parse_percent
from tickercast.forecasts.contract import DEFAULT_HORIZON
from tickercast.forecasts.daily_quantiles import LEAST_DAYS
from tickercast.forecasts.forecast import Predictor, table_of
from tickercast.forecasts.horizons import DaysAhead, beyond_reach
from tickercast.forecasts.last_bar import from_last_bar, require_history
from tickercast.forecasts.quoted import NO_OVERRIDES, Overrides, QuotedForecast, quoted
from tickercast.forecasts.spot import from_spot
from tickercast.forecasts.text import DISCLAIMER, describe, notes_by_symbol
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.prices.prices import Prices
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.notebook import as_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_KEPT = 260
"""Enough to draw. Whole histories of thousands of symbols would not fit in memory."""
ON_THREADS = frozenset({"pretrained", "walk", "drift", "average"})
"""The models that fit nothing and keep no state, so that threads can share them."""

R = TypeVar("R")
_Job = tuple[Prices, Predictor, int]


class Forecasts(BySymbol[QuotedForecast]):
    @property
    def notes(self) -> list[str]:
        return notes_by_symbol(list(self.values()))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(table_of([(one, one.horizons) for one in self.values()]), copy=False)

    def plot(self) -> "Figure":
        from tickercast.forecasts.plot import plot_fans  # noqa: PLC0415 (matplotlib is slow)

        return plot_fans(list(self.values()))

    def __repr__(self) -> str:
        return describe(list(self.values()))

    def _repr_html_(self) -> str:
        return as_html([self.to_frame(), *self.notes, DISCLAIMER])


def forecast(
    prices: PricesLike | Sequence[PricesLike],
    model: str = "pretrained",
    horizon: int | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    *,
    until: date | str | None = None,
    spot: Typed | None = None,
    dividend_yield: Typed | None = None,
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> Forecasts:
    """Forecast symbols, files or frames for each day to `horizon` (20) or to the date `until`, up to a year.

    The prices are quoted ones: expected dividends, or a yearly `dividend_yield`, come off them. They start
    from the last close, or from `spot`, the price now. `reading` is `as_of`, `earnings` and the like.
    """
    ahead, overrides = DaysAhead(horizon, parse_day("until", until)), parse_overrides(spot, dividend_yield)
    options = ReadOptions.of(reading)
    return Forecasts(
        forecast_each(prices, str(model), ahead, extras, options, _day_by_day, overrides, n_jobs)
    )


def parse_overrides(spot: Typed | None, dividend_yield: Typed | None) -> Overrides:
    """Read the price now and the yearly dividend yield, as they were typed."""
    if dividend_yield is not None:
        dividend_yield = parse_percent("dividend_yield", dividend_yield)
    return Overrides(None if spot is None else parse_money("spot", spot), dividend_yield)


def forecast_each(
    prices: PricesLike | Sequence[PricesLike],
    model: str,
    ahead: DaysAhead,
    extras: "Extra | Sequence[Extra]",
    reading: ReadOptions,
    answer: Callable[[QuotedForecast, int], R],
    overrides: Overrides = NO_OVERRIDES,
    n_jobs: int | None = None,
) -> dict[str, R | TickercastError]:
    """Load and forecast each symbol. `answer` turns its forecast and the days asked for into its result."""
    symbols, series = library.open_inputs(prices, extras, reading)
    require_symbols(symbols)
    if overrides.spot is not None and len(symbols) > 1:
        raise TickercastError(
            f"`spot` is one symbol's price now. Received: {len(symbols)} symbols. Name one."
        )
    import scipy.special  # noqa: F401, PLC0415 (slow to import, so it is done while a large file is read)

    models = model_loader(series)

    def load(symbol: str) -> _Job:
        loaded = symbols.load(symbol)
        require_history(loaded)
        days = ahead.days_for(loaded)
        return loaded, models.load(model, loaded, range(1, max(days, LEAST_DAYS) + 1)), days

    predict = partial(_forecast_symbol, answer=answer, overrides=overrides)
    workers = parallel.ONE_THREAD if model in ON_THREADS else parallel.PROCESSES
    return dict(parallel.map_symbols(load, predict, symbols, "Forecasting", workers, n_jobs))


def require_symbols(symbols: Mapping[str, Prices]) -> None:
    if not symbols:
        raise TickercastError("No prices were given. Name at least one symbol, file or frame.")


def _forecast_symbol(job: _Job, answer: Callable[[QuotedForecast, int], R], overrides: Overrides) -> R:
    """Predict the total return, turn it into the quoted price from the price now, and answer."""
    prices, predictor, days = job
    forecast = from_last_bar(predictor, prices)
    # The default horizon is no request for more than a classifier's one day.
    if days > max(forecast.days, DEFAULT_HORIZON):
        raise TickercastError(
            f"{beyond_reach(forecast.model, forecast.days)}, and {days} were asked for. "
            "Choose a nearer day, or a model that reaches a year, such as garch."
        )
    if overrides.spot is not None:
        forecast = from_spot(predictor, forecast, overrides.spot)
    return answer(quoted(forecast, days, overrides), days)


def _day_by_day(forecast: QuotedForecast, days: int) -> QuotedForecast:
    """Keep a row for each day that was asked for, and only the recent prices."""
    notes, recent = forecast.notes, forecast.prices.tail(ROWS_KEPT)
    if days > forecast.days:
        notes = (*notes, f"{beyond_reach(forecast.model, forecast.days)}.")
    shortened = forecast.up_to(min(days, forecast.days))
    return replace(shortened, notes=notes, prices=recent, origins=np.array([len(recent) - 1]))
