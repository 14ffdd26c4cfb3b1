"""Keras's own loop over time converts and then fails in TF.js, so exports step the same cells plainly."""

from typing import Any

import keras
import tensorflow as tf

_LOOP_OPERATIONS = ("TensorList", "CudnnRNN")
"""What that loop is made of, on a CPU and on a GPU."""

_MERGES = {
    "concat": lambda ahead, back: tf.concat([ahead, back], axis=-1),
    "sum": tf.add,
    "mul": tf.multiply,
    "ave": lambda ahead, back: (ahead + back) / 2,
    None: lambda ahead, back: (ahead, back),
}


def with_plain_loops(model: keras.Model) -> keras.Model:
    """A model that shares this one's weights, with each recurrent layer replaced."""

    def replaced(layer: keras.Operation) -> keras.Operation:
        is_recurrent = isinstance(layer, keras.layers.RNN | keras.layers.Bidirectional)
        return Stepped(layer) if is_recurrent else layer

    return keras.models.clone_model(model, clone_function=replaced, recursive=True)


def refuse_keras_loops(graph: tf.Graph) -> None:
    definition = graph.as_graph_def()
    nodes = [*definition.node, *(node for body in definition.library.function for node in body.node_def)]
    if any(node.op.startswith(_LOOP_OPERATIONS) for node in nodes):
        raise ValueError("A recurrent layer lies inside another layer, which cannot be exported.")


class Stepped(keras.Layer):  # type: ignore[misc]
    """Gives what a recurrent layer gives."""

    def __init__(self, layer: keras.Layer) -> None:
        super().__init__(name=layer.name)
        self.layer, self.built = layer, True

    def compute_output_spec(self, *inputs: Any, **keywords: Any) -> Any:
        return self.layer.compute_output_spec(*inputs, **keywords)

    def call(self, sequences: tf.Tensor, initial_state: Any = None, mask: Any = None) -> Any:
        if any(part is not None for part in tf.nest.flatten(mask)):
            raise ValueError(f"{self.name} is given a mask, which cannot be exported.")
        given = tf.nest.flatten(initial_state) if initial_state is not None else []
        run = _step_both_ways if isinstance(self.layer, keras.layers.Bidirectional) else _step
        outputs, states = run(self.layer, sequences, given)
        return (*tf.nest.flatten(outputs), *states) if self.layer.return_state else outputs


def _step_both_ways(layer: Any, sequences: tf.Tensor, states: list[tf.Tensor]) -> tuple[Any, list[tf.Tensor]]:
    half = len(states) // 2
    ahead, ahead_states = _step(layer.forward_layer, sequences, states[:half])
    back, back_states = _step(layer.backward_layer, sequences, states[half:])
    merged = _MERGES[layer.merge_mode](ahead, back[:, ::-1] if layer.return_sequences else back)
    return merged, ahead_states + back_states


def _step(layer: Any, sequences: tf.Tensor, states: list[tf.Tensor]) -> tuple[tf.Tensor, list[tf.Tensor]]:
    steps = sequences.shape[1]
    days = tf.transpose(sequences[:, ::-1] if layer.go_backwards else sequences, (1, 0, 2))
    states = states or tf.nest.flatten(layer.get_initial_state(tf.shape(sequences)[0]))
    # A sliding buffer and not a TensorArray, whose entries TF.js frees while they are still needed.
    blank = tf.zeros_like(states[0])[None]
    outputs = tf.tile(blank, (steps if layer.return_sequences else 1, 1, 1))

    def advance(step: tf.Tensor, outputs: tf.Tensor, states: list[tf.Tensor]) -> tuple[Any, ...]:
        output, states = layer.cell(tf.gather(days, step), states)
        outputs = tf.concat([outputs[1:], output[None]], axis=0) if layer.return_sequences else output[None]
        return step + 1, outputs, tf.nest.flatten(states)

    _, outputs, states = tf.while_loop(lambda step, *_: step < steps, advance, (0, outputs, states))
    return tf.transpose(outputs, (1, 0, 2)) if layer.return_sequences else outputs[-1], states
