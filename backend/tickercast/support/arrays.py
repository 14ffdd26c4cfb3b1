"""Names for the array types that signatures use, and steps that NumPy lacks or is slow to start."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def places_of(marks: Bools) -> Ints:
    """Find where a row of marks is true. It starts faster than `np.flatnonzero`."""
    return marks.nonzero()[0]


def trailing_sums(series: Floats, stops: Ints, counts: Ints) -> Floats:
    """(series, values) -> (series, stops): the sum of so many values before each stop."""
    totals = np.zeros((len(series), series.shape[1] + 1))
    np.cumsum(series, axis=1, out=totals[:, 1:])
    sums: Floats = totals.take(stops, axis=1) - totals.take(stops - counts, axis=1)
    return sums
