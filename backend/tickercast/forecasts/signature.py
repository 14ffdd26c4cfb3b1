"""What a model says that it takes and gives. It is part of the card, and both runtimes go by it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

Shapes = Mapping[str, Sequence[int]]
"""By name, in the graph's order, without the batch."""

BARS, WEEKDAYS = "bars", "weekdays"
"""The two names of a model's first input: a window that counts rows, or weekdays whether open or not."""
WINDOWS = (BARS, WEEKDAYS, "past_reports")
"""The inputs whose last axis is the days up to the origin."""


class Signature(TypedDict):
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    output: Literal["quantiles", "odds"]
    """The output that is the forecast itself."""
    horizons: list[int]
    """The trading days ahead that its rows are for, rising."""
    levels: list[float]
    """The levels that the columns of `quantiles` are for, rising."""
    one_pass: NotRequired[bool]
    """Whether windows may be K - 1 days longer, for forecasts from each of their last K days. The other
    inputs, and the outputs, then have K rows for each window."""
