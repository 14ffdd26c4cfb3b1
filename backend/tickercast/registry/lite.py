"""A model's LiteRT file, which runs without TensorFlow and its seconds of start-up."""

from functools import lru_cache
from threading import get_ident

from ai_edge_litert.interpreter import Interpreter

from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.quiet import silenced


def run(file: bytes, *inputs: Floats) -> list[Floats]:
    """The graph's outputs, in the order in which it was traced."""
    interpreter, sources, results = _opened(file, tuple(values.shape for values in inputs), get_ident())
    for source, values in zip(sources, inputs, strict=True):
        interpreter.set_tensor(source, values)
    interpreter.invoke()
    return [interpreter.get_tensor(result) for result in results]


@lru_cache(maxsize=16)
def _opened(
    file: bytes, shapes: tuple[tuple[int, ...], ...], thread: int
) -> tuple[Interpreter, list[int], list[int]]:
    """An interpreter, with the numbers of its input and output tensors.

    There is one for each shape, since resizing is slow, and for each thread, since it holds its tensors.
    """
    try:
        with silenced():
            interpreter = Interpreter(model_content=file)
            sources = [tensor["index"] for tensor in interpreter.get_input_details()]
            for source, shape in zip(sources, shapes, strict=True):
                interpreter.resize_tensor_input(source, shape)
            interpreter.allocate_tensors()
    except (ValueError, RuntimeError) as error:
        raise TickercastError(
            "The model's LiteRT file is damaged. Train the model again, or promote another version."
        ) from error
    return interpreter, sources, [tensor["index"] for tensor in interpreter.get_output_details()]
