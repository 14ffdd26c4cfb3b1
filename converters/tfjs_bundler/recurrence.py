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
    states = tf.nest.flatten(initial_state)
    # A sliding buffer and not a TensorArray, whose entries TF.js frees while they are still needed.
    blank = tf.zeros_like(states[0])[None]
    outputs = tf.tile(blank, (steps if layer.return_sequences else 1, 1, 1))

    def advance(step: tf.Tensor, outputs: tf.Tensor, states: list[tf.Tensor]) -> tuple[Any, ...]:
        output, states = layer.cell(tf.gather(days, step), states)
        outputs = tf.concat([outputs[1:], output[None]], axis=0) if layer.return_sequences else output[None]
        return step + 1, outputs, tf.nest.flatten(states)

    _, outputs, states = tf.while_loop(lambda step, *_: step < steps, advance, (0, outputs, states))
    return outputs[-1], tf.transpose(outputs, (1, 0, 2)), states
