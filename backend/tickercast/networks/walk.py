"""The random walk as a graph, so that the browser runs its baseline like any other model."""

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.windows import CLOSE, OWN_CHANNELS
from tickercast.networks.layer import Layer, mean_of, unmask

WINDOW = 250


class RandomWalk(Layer):
    def call(self, bars: tf.Tensor) -> tf.Tensor:
        returns, present = unmask(bars[:, CLOSE])
        squares = tf.reduce_sum(tf.square(returns - mean_of(returns, present) * present), 1)
        spread = tf.sqrt(squares / (tf.reduce_sum(present, 1) - 1))
        unit = np.sqrt(np.arange(1, HORIZON + 1))[:, None] * NORMAL_SCORES
        return spread[:, None, None] * unit.astype(np.float32)


def build() -> keras.Model:
    bars = keras.Input((OWN_CHANNELS, WINDOW), name="bars")
    return keras.Model(bars, RandomWalk()(bars), name="walk")
