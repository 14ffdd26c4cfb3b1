"""A model's LiteRT file, which runs without TensorFlow and its seconds of start-up."""

from functools import lru_cache
from threading import get_ident

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced


def run(file: bytes, bars: Floats) -> Floats:
    interpreter = _interpreter(file, get_ident())
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    if tuple(source["shape"]) != bars.shape:
        interpreter.resize_tensor_input(source["index"], bars.shape)
        interpreter.allocate_tensors()
    interpreter.set_tensor(source["index"], np.ascontiguousarray(bars))
    interpreter.invoke()
    outputs: Floats = interpreter.get_tensor(result["index"])
    return outputs


@lru_cache(maxsize=16)
def _interpreter(file: bytes, thread: int) -> Interpreter:
    """One for each thread, since an interpreter holds its tensors."""
    try:
        with silenced():
            interpreter = Interpreter(model_content=file)
            interpreter.allocate_tensors()
    except (ValueError, RuntimeError) as error:
        raise TickercastError(
            "The model's LiteRT file is damaged. Train the model again, or promote another version."
        ) from error
    return interpreter
