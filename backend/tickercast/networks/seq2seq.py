"""A GRU encoder, and a GRU decoder that writes the coming days one after another."""

from itertools import accumulate
from typing import Any

import keras
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.networks.family import Correction, Family, Units
from tickercast.networks.layer import Layer


def trunk(days: Any, units: Units) -> Any:
    """The encoder: every layer's last state, side by side."""
    states = []
    for size in units:
        days, state = keras.layers.GRU(size, return_sequences=True, return_state=True)(days)
        states.append(state)
    return keras.ops.concatenate(states, axis=1)


class Decoder(Layer):
    """The encoder's states -> (batch, HORIZON). Each step is fed the value before it, the first zero."""

    def __init__(self, units: Units, seed: int | None = None, **layer: Any) -> None:
        super().__init__(**layer)
        self.units = tuple(units)
        self.recurrent = [
            keras.layers.GRU(
                size,
                kernel_initializer=keras.initializers.GlorotUniform(seed and seed + depth),
                recurrent_initializer=keras.initializers.Orthogonal(seed=seed and seed + depth),
                return_sequences=True,
            )
            for depth, size in enumerate(units)
        ]
        self.value = keras.layers.Dense(1, kernel_initializer="zeros", use_bias=False)

    def build(self, state_shape: tuple[int | None, ...]) -> None:  # type: ignore[override]
        for layer, width in zip([*self.recurrent, self.value], (1, *self.units), strict=True):
            layer.build((None, HORIZON, width))

    def call(self, state: tf.Tensor, path: tf.Tensor | None = None) -> tf.Tensor:
        """Decode the coming days.

        With the true `path` it is fed that (teacher forcing); without, its own outputs.
        """
        ends = accumulate(self.units)
        states = [state[:, end - size : end] for size, end in zip(self.units, ends, strict=True)]
        if path is None:
            return self._run_free(states)
        steps = tf.pad(path[:, :-1, None], ((0, 0), (1, 0), (0, 0)))
        for layer, start in zip(self.recurrent, states, strict=True):
            steps = layer(steps, initial_state=start)
        return self.value(steps)[:, :, 0]

    def _run_free(self, states: list[tf.Tensor]) -> tf.Tensor:
        def step(day: tf.Tensor, path: tf.Tensor, states: list[tf.Tensor]) -> tuple[Any, ...]:
            flowing, new_states = path[:, -1:], []
            for layer, state in zip(self.recurrent, states, strict=True):
                flowing, _ = layer.cell(flowing, [state])
                new_states.append(flowing)
            return day + 1, tf.concat([path[:, 1:], self.value(flowing)], axis=1), new_states

        empty = tf.tile(tf.zeros_like(states[0][:, :1]), (1, HORIZON))
        return tf.while_loop(lambda day, *_: day < HORIZON, step, (0, empty, states))[1]

    def compute_output_shape(self, state_shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        return state_shape[0], HORIZON


class DecodedCorrection(Correction):
    """The decoder gives the drifts alone: fed its own smooth outputs, it would foresee a false calm."""

    def __init__(self, units: Units, **layer: Any) -> None:
        super().__init__(**layer)
        self.drift = Decoder(units, seed=1)

    def drifts(self, state: tf.Tensor, path: tf.Tensor | None) -> tf.Tensor:
        return self.drift(state, path)


FAMILY = Family(trunk, units=(64, 64), window=60, epochs=25, head=DecodedCorrection, any_length=True)
