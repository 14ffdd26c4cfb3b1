"""What a model says that it takes and gives. It is part of the card, and both runtimes go by it."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

Shapes = Mapping[str, Sequence[int]]
"""By name, in the graph's order, without the batch."""

BARS, WEEKDAYS = "bars", "weekdays"
"""The two names of a model's first input: a window that counts rows, or weekdays whether open or not."""


class Signature(TypedDict):
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    output: Literal["quantiles", "odds"]
    """The output that is the forecast itself."""
    horizons: list[int]
    """The trading days ahead that its rows are for, rising."""
    levels: list[float]
    """The levels that the columns of `quantiles` are for, rising."""
