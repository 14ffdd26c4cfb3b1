"""The volatility filter that every network starts from: GJR-GARCH with fixed settings."""

import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.windows import CLOSE
from tickercast.networks.layer import Layer, fading, mean_of, unmask

HISTORY = 1000
"""The days of bars that a network is given: four years."""
ALPHA, GAMMA, BETA = 0.04, 0.06, 0.90
"""Weights of a day's squared return, of a fall's on top, and of the variance before, for most stocks."""
PERSISTENCE = ALPHA + GAMMA / 2 + BETA
LARGEST_RETURN = 0.4
"""A larger move counts as this one, or a single crash or bad tick would set the range for years."""
CALMEST = 2e-5
"""The least daily sigma: about that of a pegged currency."""


def returns_of(bars: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    returns, present = unmask(bars[:, CLOSE])
    return tf.clip_by_value(returns, -LARGEST_RETURN, LARGEST_RETURN), present


class VolatilityFilter(Layer):
    """Bars (batch, channels, HISTORY) -> (batch, HORIZON): each coming day's standard deviation."""

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        returns, present = returns_of(bars)
        long_run = self.long_run(tf.square(returns), present)
        shocks = ALPHA * tf.square(returns) + GAMMA * tf.square(tf.minimum(returns, 0.0))
        surprises = shocks - (PERSISTENCE - BETA) * long_run * present
        excess = tf.matmul(surprises, fading(HISTORY, [np.log(0.5) / np.log(BETA)]))
        variances = long_run + excess * (PERSISTENCE ** np.arange(HORIZON)).astype(np.float32)
        return tf.sqrt(variances + CALMEST**2)

    def long_run(self, squares: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
        """(batch, 1): the variance that the coming days' tends to."""
        return mean_of(squares, present)
