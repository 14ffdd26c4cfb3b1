"""A model's LiteRT file, which runs without TensorFlow and its seconds of start-up."""

from collections.abc import Sequence
from functools import lru_cache
from threading import get_ident

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced

BATCH = 60
"""Few enough forecasts for their working values to stay in the cache, in whole tiles of 6 or 10 rows."""


def run(file: bytes, *inputs: Floats) -> list[Floats]:
    """The graph's outputs, in the order in which it was traced."""
    count = len(inputs[0])
    graph = _opened(file, 1 if count == 1 else BATCH, get_ident())
    parts = [
        graph.run([values[start : start + BATCH] for values in inputs]) for start in range(0, count, BATCH)
    ]
    return [np.concatenate(output) for output in zip(*parts, strict=True)]


class _Graph:
    """An interpreter with room for a fixed number of forecasts, since resizing one is slow."""

    def __init__(self, file: bytes, rows: int) -> None:
        self._interpreter = Interpreter(model_content=file)
        sources, results = self._interpreter.get_input_details(), self._interpreter.get_output_details()
        for source in sources:
            self._interpreter.resize_tensor_input(source["index"], (rows, *source["shape"][1:]))
        self._interpreter.allocate_tensors()
        self._rows = rows
        self._sources, self._results = ([tensor["index"] for tensor in each] for each in (sources, results))

    def run(self, inputs: Sequence[Floats]) -> list[Floats]:
        """Run one batch. A short one is filled up with its own rows."""
        count = len(inputs[0])
        # NumPy's copy would hand Python's lock to another thread for each input, and then wait for it.
        for source, values in zip(self._sources, inputs, strict=True):
            full = values if count == self._rows else np.resize(values, (self._rows, *values.shape[1:]))
            self._interpreter.set_tensor(source, full)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(result)[:count] for result in self._results]


@lru_cache(maxsize=16)
def _opened(file: bytes, rows: int, thread: int) -> _Graph:
    """The graph in a file, opened once for each thread, since an interpreter holds its tensors."""
    try:
        with silenced():
            return _Graph(file, rows)
    except (ValueError, RuntimeError) as error:
        raise TickercastError(
            "The model's LiteRT file is damaged. Train the model again, or promote another version."
        ) from error
