"""How a symbol's returns have behaved over the years, whatever its state today."""

import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer, mean_of
from tickercast.networks.volatility import HISTORY, returns_of

WEEK = 5
PRIOR_DAYS = 200
"""Days of no habit at all, added to the count so that a short history claims little."""
LARGEST = 4.0
"""In usual moves. A larger return counts as this, so that one day makes no habit."""
SCALES = np.array([8, 3, 30, 30, 5], np.float32)
"""They bring each habit's range over real symbols to about one."""
LEAST_USUAL_MOVE = 1e-5
"""Keeps a price that never moves from dividing by zero."""


class Habits(Layer):
    """Bars -> (batch, 5): follow-through in a day and in a week, unrest after falls, clustering, skew."""

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        returns, present = returns_of(bars)
        returns = tf.clip_by_value(
            returns / (mean_of(tf.abs(returns), present) + LEAST_USUAL_MOVE), -LARGEST, LARGEST
        )
        moves, unrest = _weekly(returns), _weekly(tf.abs(returns) - present) / WEEK
        sums = [
            _dot(returns[:, 1:], returns[:, :-1]),
            _dot(moves, moves) - _dot(returns, returns),
            _dot(unrest[:, 1:], moves[:, :-1]),
            _dot(unrest[:, 1:], unrest[:, :-1]),
            _dot(returns, tf.abs(returns)),
        ]
        days = tf.reduce_sum(present, 1, keepdims=True) + PRIOR_DAYS
        return tf.tanh(tf.concat(sums, axis=1) / days * SCALES)


def _weekly(days: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.reshape(days, (-1, HISTORY // WEEK, WEEK)), 2)


def _dot(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(first * second, 1, keepdims=True)
