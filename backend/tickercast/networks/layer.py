"""What the project's own layers share: saving by name, and sums over days that may be missing."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import MISSING
from tickercast.support.arrays import Floats

TINY = 1e-12


class Layer(keras.layers.Layer):  # type: ignore[misc]
    """A layer that a saved model finds by name, so that loading one runs no code from the file."""

    def __init_subclass__(cls) -> None:
        keras.saving.register_keras_serializable("tickercast")(cls)

    def build(self, *shapes: object) -> None:
        """Inner layers build themselves on their first call."""


def unmask(channel: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The values with zero where they are missing, and ones where they are not."""
    present = tf.cast(channel > MISSING + 1, tf.float32)
    return channel * present, present


def mean_of(values: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """(..., days) -> (..., 1): the mean of the days present, whose others must hold zero."""
    return tf.reduce_sum(values, -1, keepdims=True) / tf.maximum(
        tf.reduce_sum(present, -1, keepdims=True), 1.0
    )


def fading(days: int, half_lives: Sequence[float]) -> Floats:
    """(days, half lives): weights that are one on the last day and halve going back."""
    weights = 0.5 ** (np.arange(days)[::-1, None] / np.array(half_lives))
    return np.where(weights > 1e-9, weights, 0).astype(np.float32)  # Denormal floats are slow.
