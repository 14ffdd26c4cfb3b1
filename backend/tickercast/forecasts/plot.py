"""Fan charts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tickercast.forecasts.distribution import quantile_at
from tickercast.prices.quoted_splits import without_splits
from tickercast.support.arrays import Floats
from tickercast.support.drawing import BLUE, INK, label_dates, open_frame

if TYPE_CHECKING:
    from tickercast.forecasts.forecast import Forecast

DAYS_SHOWN = 120
MOST_CHARTS = 12


def plot_fans(forecasts: Sequence[Forecast]) -> Figure:
    """A chart for each of the first `MOST_CHARTS` forecasts."""
    shown = forecasts[:MOST_CHARTS]
    columns = min(len(shown), 2)
    rows = -(-len(shown) // columns)
    figure = Figure(figsize=(9 if columns == 1 else 14, 4.2 * rows), layout="constrained")
    for place, forecast in enumerate(shown, start=1):
        axes = figure.add_subplot(rows, columns, place)
        open_frame(axes)
        origin = forecast.prices.dates[forecast.origins[-1]].date()
        axes.set_title(
            f"{forecast.prices.symbol}: {forecast.model} from {origin}", loc="left", parse_math=False
        )
        (_draw_fan if forecast.has_ranges else _draw_odds)(axes, forecast)
    return figure


def _draw_fan(axes: Axes, forecast: Forecast) -> None:
    bars = forecast.prices.bars.iloc[: forecast.origins[-1] + 1].tail(DAYS_SHOWN)
    axes.plot(
        bars.index,
        without_splits(bars["close"].to_numpy(), bars["adj_close"].to_numpy()),
        color=INK,
        label="Close",
    )
    axes.set_ylabel(forecast.prices.security.currency, parse_math=False)
    dates = [bars.index[-1], *forecast.to_frame()["date"].tail(len(forecast.horizons))]

    def line(level: float) -> Floats:
        return np.asarray(forecast.starts[-1] * np.exp([0, *quantile_at(forecast.quantiles[-1], level)]))

    for depth, band in enumerate((90, 80, 50), start=1):
        low, high = line(0.5 - band / 200), line(0.5 + band / 200)
        axes.fill_between(
            dates, low, high, color=BLUE, alpha=0.1 * depth, linewidth=0, label=f"{band}% range"
        )
    axes.plot(dates, line(0.5), color=BLUE, linestyle="--", label="Middle")
    label_dates(axes)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)


def _draw_odds(axes: Axes, forecast: Forecast) -> None:
    bars = axes.bar(["down", "flat", "up"], 100 * forecast.odds(1)[-1], color=BLUE)
    axes.bar_label(bars, fmt="%.0f%%")
    axes.set_ylabel("Chance on the next day, %")
