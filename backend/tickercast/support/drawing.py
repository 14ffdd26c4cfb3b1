"""The look that every plot shares."""

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

INK, GREY, BLUE, RED, AMBER = "#111827", "#9ca3af", "#2563eb", "#dc2626", "#c9831a"


def label_dates(axes: Axes) -> None:
    locator = AutoDateLocator()  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def open_frame(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
