"""The volatility filter as the per-symbol families start from it."""

import tensorflow as tf

from tickercast.networks.layer import fading, mean_of
from tickercast.networks.volatility import HISTORY, VolatilityFilter

HALF_LIFE = 250
"""In trading days: a year."""


class RecentFilter(VolatilityFilter):
    """The filter, with a long-run variance that fades old days out.

    Weighing all alike, a crash keeps the bands too wide for four years, and one symbol has too few
    crashes for a network to learn that from.
    """

    def long_run(self, squares: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
        weights = fading(HISTORY, [HALF_LIFE]).T
        return mean_of(squares * weights, present * weights)
