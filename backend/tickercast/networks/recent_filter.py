"""The volatility filter as the per-symbol families start from it."""

import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.networks.layer import fading, mean_of
from tickercast.networks.volatility import BETA, HISTORY, PERSISTENCE, VolatilityFilter, returns_of

HALF_LIFE = 250
LONG_RUN_SHARES = 1 - (PERSISTENCE - BETA) / (1 - BETA) * PERSISTENCE ** np.arange(HORIZON, dtype=np.float32)
"""How much of the long-run variance goes into each coming day's."""


class RecentFilter(VolatilityFilter):
    """Its long-run variance fades old days out.

    Weighing all alike, a crash keeps the bands too wide for four years, and one symbol has too few
    crashes for a network to learn that from.
    """

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        returns, present = returns_of(bars)
        squares, weights = tf.square(returns), fading(HISTORY, [HALF_LIFE]).T
        shift = mean_of(squares * weights, present * weights) - mean_of(squares, present)
        return tf.sqrt(tf.square(super().call(bars)) + shift * LONG_RUN_SHARES)
