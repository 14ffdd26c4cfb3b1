"""The days that the pretrained model looks back on and ahead to, and sums over them.

The masks are arithmetic, since LiteRT takes several times as long over a comparison. It adds up a long row
five times as fast as it multiplies one by a column of weights, and takes as long over one column as eight.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import MISSING
from tickercast.support.arrays import Floats

RECENT = 130
"""The weekdays that tell today's state. Only the long-run statistics and the long-run variance need more."""
YEAR = 365
"""The days forecast: a year of something that trades every day."""
NEAR = 60
"""The coming days whose calendar and rhythm are read: nearly a quarter, so most hold a report."""
DAYS_AHEAD = np.arange(1, YEAR + 1, dtype=np.float32)
HORIZONS = np.array([*range(1, 21), 25, 30, 40, 50, 60, 90, 120, 180, 250, YEAR], np.float32)
"""The days that get quantiles. Those between follow from each day's own volatility."""


def known_of(values: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The values with zero where they are missing, and ones where they are not."""
    known = tf.minimum(values - MISSING, 1.0)
    return values * known, known


def total(days: tf.Tensor) -> tf.Tensor:
    """(batch, days) -> (batch, 1)."""
    return tf.reduce_sum(days, 1, keepdims=True)


def centred(values: tf.Tensor, known: tf.Tensor, margin: float = 0) -> tf.Tensor:
    """(batch, days) less the mean of those known and a margin. The others hold zero, before and after."""
    return values - (total(values) / tf.maximum(total(known), 1.0) + margin) * known


def weighted_sums(series: Sequence[tf.Tensor], weights: Floats) -> tf.Tensor:
    """Series (batch, days) and weights (days, sums) -> (batch, series * sums).

    The converters merge equal steps, so a series that is named twice is summed once.
    """
    return tf.concat([tf.matmul(one, weights) for one in series], 1)


def curves(knots: Sequence[int], days: Floats) -> Floats:
    """(knots, days): weights that draw a line, in log time, through a value at each knot."""
    lines = [np.interp(np.log(days), np.log(knots), values) for values in np.eye(len(knots))]
    return np.array(lines, np.float32)


def share(values: tf.Tensor) -> tf.Tensor:
    return tf.clip_by_value(values, 0.0, 1.0)
