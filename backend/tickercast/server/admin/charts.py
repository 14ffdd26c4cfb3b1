"""Line charts as plain numbers, for the `chart` macro to draw in SVG at any width."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike

from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats

MOST_POINTS = 1200

Tick = tuple[float, str]
"""A place along an axis in percent, and its label."""


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]
    """Each line's points, in percent from the top left."""
    across: list[Tick]
    down: list[Tick]


def loss_chart(curve: Sequence[Sequence[float]]) -> Chart | None:
    """From rows of epoch, loss and validation loss."""
    rows = np.array(curve, dtype=float).reshape(-1, 3)
    rows = rows[np.isfinite(rows).all(axis=1)]
    if not len(rows):
        return None
    lines = {"Training": rows[:, 1], "Validation": rows[:, 2]}
    epochs = MaxNLocator(6, integer=True, min_n_ticks=1).tick_values(rows[0, 0], rows[-1, 0] + 0.5)
    return _chart(rows[:, 0], lines, {epoch: f"{epoch:g}" for epoch in epochs})


def rate_chart(sweep: Sequence[Sequence[float]]) -> Chart:
    """From rows of rate and loss. The blow-up at the end is cut off, or it would flatten the rest."""
    rates, losses = np.array(sweep).T
    shown = losses <= losses[0] + 3 * max(losses[0] - losses.min(), 1e-3 * losses[0])
    powers = {float(power): f"{10.0**power:.5f}".rstrip("0").rstrip(".") for power in range(-5, 1)}
    return _chart(np.log10(rates[shown]), {"Loss": losses[shown]}, powers)


def price_chart(prices: Prices) -> Chart:
    """The adjusted close on a log scale, where a wrong split shows as a cliff."""
    count, dates = len(prices), prices.dates
    form = "%Y" if count > 2000 else "%b %Y" if count > 200 else "%d %b"
    labels = {float(row): dates[int(row)].strftime(form) for row in np.linspace(0.1, 0.9, 4) * (count - 1)}
    return _chart(np.arange(count), {"Adjusted close": prices.log_closes}, labels, logarithmic=True)


def _round_levels(low: float, high: float) -> Floats:
    return np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))


def _log_levels(low: float, high: float) -> Floats:
    """The logarithms of round prices."""
    if high - low < np.log(5):
        prices = _round_levels(np.exp(low), np.exp(high))
    else:
        steps = (1, 2, 5) if high - low < np.log(500) else (1,)
        prices = np.asarray(LogLocator(subs=steps, numticks=8).tick_values(np.exp(low), np.exp(high)))
    return np.asarray(np.log(prices[prices > 0]))


def _chart(
    places: ArrayLike,
    lines: Mapping[str, Floats],
    labels: Mapping[float, str],
    logarithmic: bool = False,
) -> Chart:
    xs, every = np.asarray(places, dtype=float), np.concatenate(list(lines.values()))
    margin = max(0.08 * np.ptp(every), 1e-4 * (1 if logarithmic else abs(every[0]))) or 0.01
    low, high = every.min() - margin, every.max() + margin
    levels = _log_levels(low, high) if logarithmic else _round_levels(low, high)
    levels = levels[(levels >= low) & (levels <= high)]

    def x(value: Floats) -> Floats:
        return np.asarray(100 * (value - xs[0]) / (np.ptp(xs) or 1))

    def y(value: Floats) -> Floats:
        return np.asarray(100 * (high - value) / (high - low))

    kept = np.unique(np.linspace(0, len(xs) - 1, min(len(xs), MOST_POINTS)).round().astype(int))
    kept = kept.repeat(2) if len(kept) == 1 else kept  # A line of no length is drawn as a dot.
    across = zip(x(np.array(list(labels))), labels.values(), strict=True)
    return Chart(
        {
            name: " ".join(map("{:.2f},{:.2f}".format, x(xs[kept]).tolist(), y(line[kept]).tolist()))
            for name, line in lines.items()
        },
        [(round(place, 2), label) for place, label in across if 0 <= place <= 100],
        [
            (round(place, 2), f"{value:,.6g}")
            for place, value in zip(y(levels), np.exp(levels) if logarithmic else levels, strict=True)
        ],
    )
