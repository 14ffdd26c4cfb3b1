"""The panels of a recipe's picture. Each takes its data, then the axes to draw on."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tickercast.classics.run import ACTUAL, BASELINE, MODEL, PRODUCT, Curve, Score
from tickercast.judge.losses import CLASSES
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats
from tickercast.support.drawing import BLUE, GREY, INK, label_dates, open_frame

NETWORKS = ("#d97706", "#7c3aed")
COLOURS = {MODEL: NETWORKS[0], BASELINE: GREY, PRODUCT: BLUE, "drift": "#059669"}
DAYS_BEFORE = 60


def prices(history: Prices, predictions: pd.DataFrame, scores: Mapping[str, Score], axes: Axes) -> None:
    closes = history.bars["adj_close"].loc[: predictions.index[-1]].tail(len(predictions) + DAYS_BEFORE)
    axes.axvspan(predictions.index[0], predictions.index[-1], color=GREY, alpha=0.12, linewidth=0)
    for name, score in scores.items():
        axes.plot(predictions[name], color=COLOURS.get(name, NETWORKS[1]), linewidth=1.2, label=score.label)
    axes.plot(closes, color=INK, linewidth=0.9, label="Adjusted close")
    label_dates(axes)
    _finish(axes, "Forecasts of the test rows (shaded)")


def losses(curves: Sequence[Curve], axes: Axes) -> None:
    for curve, colour in zip(curves, NETWORKS, strict=False):
        epochs, marker = range(1, len(curve.losses) + 1), "." if len(curve.losses) <= 20 else ""
        axes.plot(epochs, curve.losses, color=colour, marker=marker, label=f"{curve.name}, training")
        axes.plot(epochs, curve.test_losses, ":", color=colour, marker=marker, label=f"{curve.name}, test")
    lowest, highest = axes.dataLim.intervaly
    axes.set(xlabel="Epoch", yscale="log" if highest > 10 * lowest > 0 else "linear")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _finish(axes, "Loss")


def seconds(curves: Sequence[Curve], axes: Axes) -> None:
    bars = axes.bar([curve.name for curve in curves], [curve.seconds for curve in curves], color=NETWORKS)
    axes.bar_label(bars, fmt="%.1f s")
    _finish(axes, "Training time")


def sweep(rates: Floats, swept_losses: Floats, used: float | None, axes: Axes) -> None:
    axes.loglog(rates, swept_losses, color=NETWORKS[1], marker=".", markersize=3, label="Small network")
    axes.axvline(used or 0, color=INK, linestyle="--", linewidth=0.9, label=f"Rate used: {used:g}")
    axes.set_xlabel("Learning rate")
    _finish(axes, "Loss in the rate sweep")


def accuracies(scores: Mapping[str, Score], axes: Axes) -> None:
    labels, shares = zip(
        *((score.label, score.figures["accuracy"]) for score in scores.values()), strict=True
    )
    colours = [(COLOURS | {"control": NETWORKS[1]}).get(name, GREY) for name in scores]
    axes.bar_label(axes.barh(labels, shares, color=colours), fmt="%.1f%%", padding=3)
    axes.set_xlim(0, 100)
    axes.invert_yaxis()
    _finish(axes, "Accuracy")


def calls(classes: pd.DataFrame, axes: Axes) -> None:
    styles = ((ACTUAL, "Happened", INK, -0.2), (MODEL, "Called by the classic", COLOURS[MODEL], 0.2))
    for name, label, colour, shift in styles:
        counts = np.bincount(classes[name], minlength=len(CLASSES))
        axes.bar_label(axes.bar(np.arange(len(CLASSES)) + shift, counts, 0.4, color=colour, label=label))
    axes.set_xticks(range(len(CLASSES)), CLASSES)
    axes.margins(y=0.3)
    _finish(axes, "Test days")


def close_less_open(predictions: pd.DataFrame, axes: Axes) -> None:
    """Draw the predictions less the open. Drawn as prices, every line would be the same diagonal."""
    ordered = predictions.set_index("open").sort_index()
    gaps = ordered.sub(ordered.index, axis="index")
    axes.plot(gaps[ACTUAL], ".", color=GREY, markersize=2, alpha=0.6, label="Test days")
    axes.axhline(0, color=INK, linewidth=0.9, label="Close = open")
    axes.plot(gaps[BASELINE], color=COLOURS[PRODUCT], label="Least squares")
    axes.plot(gaps[MODEL], color=COLOURS[MODEL], label="Classic open-close")
    reach = max(gaps[ACTUAL].abs().quantile(0.75), 1.2 * gaps[[MODEL, BASELINE]].abs().to_numpy().max())
    axes.set(xlabel="Open", ylim=(-reach, reach))
    _finish(axes, "Close less open (the largest moves are off the chart)")


def _finish(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize="medium")
    open_frame(axes)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize="small", edgecolor="none")
