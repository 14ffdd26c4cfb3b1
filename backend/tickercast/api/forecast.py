"""Forecast from each symbol's last bar."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tickercast import library, registry
from tickercast.forecasts.contract import HORIZON, MIN_ROWS
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.windows import known_on
from tickercast.library import Extra, Wanted
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED
from tickercast.registry.predictors import open_predictor, open_version
from tickercast.support import parallel
from tickercast.support.by_symbol import BySymbol
from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_KEPT = 260
"""Enough to draw. Whole histories of thousands of symbols would not fit in memory."""

log = logging.getLogger(__name__)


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
    horizon: int = HORIZON,
    extras: "Extra | Sequence[Extra]" = (),
    **reading: Any,
) -> Forecasts:
    """Forecast symbols, files or frames, `horizon` trading days on. `reading` is `as_of` and the like."""
    if not 1 <= horizon <= HORIZON:
        raise TickercastError(f"`horizon` must be from 1 to {HORIZON} trading days. Received: {horizon}.")
    symbols, series = library.open_inputs(prices, extras, ReadOptions.of(reading))
    pooled = open_version(registry.find(PRETRAINED), series, PRETRAINED) if model == PRETRAINED else None
    work = partial(_from_last_bar, model=pooled or str(model), horizon=horizon, extras=series)
    return Forecasts(parallel.each(work, symbols, "Forecasting"))


def _from_last_bar(
    prices: Prices, model: str | Predictor, horizon: int, extras: Sequence[ExtraSeries]
) -> Forecast:
    if len(prices) < MIN_ROWS:
        raise TickercastError(
            f"{prices.symbol} needs at least {MIN_ROWS} days of prices to forecast. "
            f"Received: {len(prices)}. Load a longer history."
        )
    predictor = open_predictor(model, prices, extras) if isinstance(model, str) else model
    made = predictor.predict(prices, np.array([len(prices) - 1]))
    notes = []
    if predictor.cutoff is not None and prices.dates[-1] < predictor.cutoff:
        notes.append(f"In-sample: this model was trained on dates up to {predictor.cutoff.date()}.")
    recent = replace(prices, bars=prices.bars.iloc[-ROWS_KEPT:].copy())
    for series in getattr(predictor, "extras", ()):
        if np.isnan(known_on(recent, series)["value"].iloc[-1]):
            raise TickercastError(
                f"This model needs {series.name} up to {prices.dates[-1].date()}, but that series runs from "
                f"{series.rows.index[0].date()} to {series.rows.index[-1].date()}. "
                "Give a current one with --with."
            )
    origin = np.array([len(recent) - 1])
    return replace(
        made, prices=recent, origins=origin, quantiles=made.quantiles[:, :horizon], notes=tuple(notes)
    )
