"""Forecast from each symbol's last bar."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tickercast import library
from tickercast.api.extras import opener_with
from tickercast.forecasts.contract import DEFAULT_HORIZON
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.horizons import Ahead, beyond_reach
from tickercast.forecasts.latest import from_last_bar, require_history
from tickercast.library import Extra, Wanted
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices
from tickercast.settings import parse_day
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_KEPT = 260
"""Enough to draw. Whole histories of thousands of symbols would not fit in memory."""

_Job = tuple[Prices, Predictor, int]


class Forecasts(BySymbol[Forecast]):
    def to_frame(self) -> pd.DataFrame:
        parts = [forecast.columns() for forecast in self.values()]
        return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def plot(self) -> "Figure":
        from tickercast.forecasts.plot import plot_fans

        return plot_fans(list(self.values()))

    def __repr__(self) -> str:
        from tickercast.forecasts.text import describe

        return describe(list(self.values()))


def forecast(
    prices: Wanted | Sequence[Wanted],
    model: str = "pretrained",
    horizon: int | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    *,
    until: date | str | None = None,
    **reading: Any,
) -> Forecasts:
    """Forecast symbols, files or frames for each day to `horizon` (20) or to the date `until`, up to a year.

    `reading` is `as_of`, `earnings` and the like.
    """
    ahead = Ahead(horizon, parse_day("until", until))
    return Forecasts(
        (symbol, made if isinstance(made, TickercastError) else _with_recent_rows(made))
        for symbol, made in forecast_each(prices, str(model), ahead, extras, ReadOptions.of(reading))
    )


def forecast_each(
    prices: Wanted | Sequence[Wanted],
    model: str,
    ahead: Ahead,
    extras: "Extra | Sequence[Extra]",
    reading: ReadOptions,
) -> Iterator[tuple[str, Forecast | TickercastError]]:
    """Each symbol's forecast, day by day and with its whole history, or the reason that it has none."""
    symbols, series = library.open_inputs(prices, extras, reading)
    require_symbols(symbols)
    opener = opener_with(series)

    def job(symbol: str) -> _Job:
        require_history(own := symbols[symbol])
        days = ahead.days_for(own)
        return own, opener.open(model, own.symbol, range(1, days + 1)), days

    return parallel.each(_run, Lazy({symbol: partial(job, symbol) for symbol in symbols}), "Forecasting")


def require_symbols(symbols: Mapping[str, Prices]) -> None:
    if not symbols:
        raise TickercastError("No prices were given. Name at least one symbol, file or frame.")


def _run(job: _Job) -> Forecast:
    prices, predictor, days = job
    made = from_last_bar(predictor, prices)
    if days <= made.days:
        return made.up_to(days)
    # The default horizon is no request for more than a classifier's one day.
    if days <= DEFAULT_HORIZON:
        return replace(made.up_to(made.days), notes=(*made.notes, f"{beyond_reach(made.model, made.days)}."))
    raise TickercastError(
        f"{beyond_reach(made.model, made.days)}, and {days} were asked for. "
        "Choose a nearer day, or a model that reaches a year, such as garch."
    )


def _with_recent_rows(made: Forecast) -> Forecast:
    recent = replace(made.prices, bars=made.prices.bars.iloc[-ROWS_KEPT:].copy())
    return replace(made, prices=recent, origins=np.array([len(recent) - 1]))
