"""A model's forecast beside the pretrained model's, from the unseen day on which they differ most."""

from typing import TYPE_CHECKING, TypedDict

import numpy as np

from tickercast.families import HORIZON
from tickercast.forecasts.distribution import quantile_at
from tickercast.forecasts.forecast import Forecast

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DAYS_BEFORE, DAYS_AHEAD = 60, 60
BAND_AND_MEDIAN = np.array([0.1, 0.5, 0.9])
LEAST_DIFFERENCE = 1e-4
"""In log returns. Two runtimes give one model's forecast this closely."""


class Contrast(TypedDict):
    """Prices, on the scale of the origin's close."""

    origin: str
    before: list[float]
    after: list[float]
    """What happened. Like the two below, it starts with the origin's close."""
    own: list[list[float]]
    pretrained: list[list[float]]
    """For each day, the ends of the 80% range with the median between them."""


def contrast_of(own: Forecast, pretrained: Forecast) -> Contrast | None:
    """The day is chosen by the forecasts alone, and not by what happened. None, if they never differ."""
    if not own.has_ranges:
        return None
    days = np.arange(1, min(DAYS_AHEAD, own.days, pretrained.days) + 1)
    differences = np.abs(own.quantiles_at(HORIZON) - pretrained.quantiles_at(HORIZON)).mean(axis=1)
    if differences.max() < LEAST_DIFFERENCE:
        return None
    row = differences.argmax(keepdims=True)
    origin, close = int(own.origins[row[0]]), own.starts[row[0]]
    closes = close * np.exp(own.prices.log_closes - own.prices.log_closes[origin])

    def fan(forecast: Forecast) -> list[list[float]]:
        returns = quantile_at(forecast.take(row).quantiles_at(days)[0], BAND_AND_MEDIAN)
        prices: list[list[float]] = (close * np.exp(np.pad(returns, ((1, 0), (0, 0))))).tolist()
        return prices

    return Contrast(
        origin=str(own.prices.dates[origin].date()),
        before=closes[max(origin - DAYS_BEFORE, 0) : origin + 1].tolist(),
        after=closes[origin : origin + len(days) + 1].tolist(),
        own=fan(own),
        pretrained=fan(pretrained),
    )


def draw_contrast(axes: "Axes", contrast: Contrast, own: str, pretrained: str, ink: str) -> None:
    """Draw the two medians with their 80% ranges in these colours, and the closes in `ink`."""
    before = contrast["before"][-len(contrast["own"]) :]
    axes.plot(range(1 - len(before), len(contrast["after"])), before[:-1] + contrast["after"], color=ink)
    for label, fan, colour in (
        ("This model", contrast["own"], own),
        ("Pretrained", contrast["pretrained"], pretrained),
    ):
        low, median, high = np.transpose(fan)
        axes.fill_between(range(len(fan)), low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(median, color=colour, linestyle="--", label=label)
    axes.set_xlabel(f"Trading days from {contrast['origin']}")
    axes.legend(frameon=False, labelcolor=ink, loc="upper left")
