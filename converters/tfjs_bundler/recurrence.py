"""Keras's own loop over time converts and then fails in TF.js, so exports step the same cells plainly."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import keras
import tensorflow as tf


@contextmanager
def plain_loops() -> Iterator[None]:
    """While tracing. This also keeps cuDNN's fused operations, which no browser has, out of the graph."""
    with ExitStack() as patches:
        for layer in (keras.layers.RNN, keras.layers.LSTM, keras.layers.GRU):
            patches.enter_context(patch.object(layer, "inner_loop", _step_cell))
        yield


def _step_cell(
    layer: Any, sequences: tf.Tensor, initial_state: Any, mask: Any, training: bool = False
) -> tuple[tf.Tensor, tf.Tensor, Any]:
    if any(part is not None for part in tf.nest.flatten(mask)):
        raise ValueError(f"{layer.name} is given a mask, which cannot be exported.")
    steps = sequences.shape[1]
    days = tf.transpose(sequences[:, ::-1] if layer.go_backwards else sequences, (1, 0, 2))

    def advance(step: tf.Tensor, outputs: tf.TensorArray, states: list[tf.Tensor]) -> tuple[Any, ...]:
        output, states = layer.cell(tf.gather(days, step), states)
        return step + 1, outputs.write(step, output), tf.nest.flatten(states)

    start = (0, tf.TensorArray(tf.float32, steps), tf.nest.flatten(initial_state))
    _, written, states = tf.while_loop(lambda step, *_: step < steps, advance, start)
    outputs = tf.transpose(written.stack(), (1, 0, 2))
    return outputs[:, -1], outputs, states
