"""The pages' charts. Each is an image with an address of its own, so that no page waits for one."""

import io
from collections.abc import Sequence

import numpy as np
from flask import Response, request
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from tickercast.prices.prices import Prices
from tickercast.registry.contrast import Contrast, draw_contrast

BLUE, AMBER, GREY = "#5b7cf0", "#c9831a", "#737d92"
"""Each stands out on both the light and the dark theme, which an image cannot tell apart."""
WIDE_INCHES, NARROW_INCHES = (12, 3.2), (3.6, 2.8)
PLAIN_NUMBER = "{x:,.6g}"


def loss_chart(curve: Sequence[Sequence[float]]) -> Axes:
    """Draw the loss curves, from rows of epoch, loss and validation loss."""
    epochs, losses, validation_losses = np.array(curve, dtype=float).T
    axes = _axes(xlabel="Epoch")
    axes.plot(epochs, losses, ".-", color=BLUE, label="Training")
    axes.plot(epochs, validation_losses, ".-", color=AMBER, label="Validation")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PLAIN_NUMBER)
    axes.legend(frameon=False, labelcolor=GREY)
    return axes


def contrast_chart(contrast: Contrast) -> Axes:
    axes = _axes()
    draw_contrast(axes, contrast, BLUE, AMBER, GREY)
    axes.yaxis.set_major_formatter(PLAIN_NUMBER)
    return axes


def rate_chart(sweep: Sequence[Sequence[float]]) -> Axes:
    """Draw a sweep from rows of rate and loss, without the final blow-up that would flatten the rest."""
    rates, losses = np.array(sweep).T
    shown = losses <= losses[0] + 3 * max(losses[0] - losses.min(), 1e-3 * losses[0])
    axes = _axes(xlabel="Learning rate", xscale="log")
    axes.plot(rates[shown], losses[shown], color=BLUE)
    axes.xaxis.set_major_formatter(lambda rate, _: np.format_float_positional(rate, 8, trim="-"))
    axes.xaxis.set_major_locator(LogLocator(numticks=4))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PLAIN_NUMBER)
    return axes


def price_chart(prices: Prices) -> Axes:
    """The adjusted close on a log scale, where a wrong split shows as a cliff."""
    closes = prices.bars["adj_close"].to_numpy()
    axes, span = _axes(yscale="log"), closes.max() / closes.min()
    axes.plot(prices.dates, closes, color=BLUE)
    ticks = (
        MaxNLocator(6, steps=[1, 2, 5, 10])
        if span < 10
        else LogLocator(subs=(1, 2, 5) if span < 300 else (1,), numticks=8)
    )
    axes.yaxis.set_major_locator(ticks)
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PLAIN_NUMBER)
    days = AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]  # As many as fit a phone.
    axes.xaxis.set_major_locator(days)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(days))  # type: ignore[no-untyped-call]
    return axes


def send(axes: Axes) -> Response:
    """The chart as SVG, in a phone's shape with `?narrow=`."""
    figure, drawn = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    figure.set_size_inches(NARROW_INCHES if "narrow" in request.args else WIDE_INCHES)
    figure.savefig(drawn, format="svg", transparent=True)
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return Response(drawn.getvalue(), mimetype="image/svg+xml", headers={"Content-Security-Policy": policy})


def _axes(**settings: str) -> Axes:
    axes = Figure(layout="constrained").add_subplot(**settings)
    axes.spines[:].set_visible(False)
    axes.grid(axis="y", color=GREY, alpha=0.25)
    axes.tick_params(colors=GREY, length=0)
    axes.xaxis.label.set_color(GREY)
    axes.xaxis.offsetText.set_color(GREY)
    return axes
