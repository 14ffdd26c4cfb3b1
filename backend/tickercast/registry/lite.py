"""A model's LiteRT file, which runs without TensorFlow and its seconds of start-up."""

from functools import lru_cache
from threading import get_ident

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced


def run(file: bytes, *inputs: Floats) -> list[Floats]:
    """The graph's outputs, in the order in which it was traced."""
    interpreter = _interpreter(file, get_ident())
    sources = interpreter.get_input_details()
    if sources[0]["shape"][0] != len(inputs[0]):
        for source, values in zip(sources, inputs, strict=True):
            interpreter.resize_tensor_input(source["index"], values.shape)
        interpreter.allocate_tensors()
    for source, values in zip(sources, inputs, strict=True):
        interpreter.set_tensor(source["index"], np.ascontiguousarray(values))
    interpreter.invoke()
    return [interpreter.get_tensor(result["index"]) for result in interpreter.get_output_details()]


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
