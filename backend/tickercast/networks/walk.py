"""The random walk as a graph, so that the browser runs its baseline like any other model."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import DEFAULT_HORIZON, NORMAL_SCORES, YEAR_OF_EVERY_DAY
from tickercast.forecasts.windows import CLOSE, OWN_CHANNELS
from tickercast.networks.layer import Layer, mean_of, unmask

WINDOW = 250
"""The days that its sigma is measured over: a year."""
MONTH = tuple(range(1, DEFAULT_HORIZON + 1))


class RandomWalk(Layer):
    def __init__(self, horizons: Sequence[int] = MONTH, **layer: Any) -> None:
        super().__init__(**layer)
        self.horizons = tuple(horizons)

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        returns, present = unmask(bars[:, CLOSE])
        squares = tf.reduce_sum(tf.square(returns - mean_of(returns, present) * present), 1)
        sigma = tf.sqrt(squares / (tf.reduce_sum(present, 1) - 1))
        unit = np.sqrt(self.horizons)[:, None] * NORMAL_SCORES
        return sigma[:, None, None] * unit.astype(np.float32)


def build() -> keras.Model:
    bars = keras.Input((OWN_CHANNELS, WINDOW), name="bars")
    # A walk can be read exactly between any two horizons, so one more reaches the year.
    return keras.Model(bars, RandomWalk([*MONTH, YEAR_OF_EVERY_DAY])(bars), name="walk")
