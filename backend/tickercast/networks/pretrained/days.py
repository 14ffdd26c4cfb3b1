"""The days that the pretrained network looks back on and ahead to, and moving sums over them.

A daily series has the shape (batch, days), where the last K days each get a forecast. A moving sum turns it
into rows, one for each forecast: batch * K of them. Masks are arithmetic, since LiteRT takes several times as
long over a comparison.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import MISSING
from tickercast.support.arrays import Floats

WINDOW = 1000
"""The weekdays that one forecast may see: nearly four years. No chain of sums may reach back further."""
YEAR = 365
"""The days forecast: a year of something that trades every day."""
NEAR = 60
"""The coming days whose calendar is read, and on which earnings are guessed: nearly a quarter."""
DAYS_AHEAD = np.arange(1, YEAR + 1, dtype=np.float32)
HORIZONS = np.array([*range(1, 21), 25, 30, 40, 50, 60, 90, 120, 180, 250, YEAR], np.float32)
"""The days that get quantiles. Those between follow from each day's own volatility."""
UP_TO_HORIZONS = (DAYS_AHEAD[:, None] <= HORIZONS).astype(np.float32)
"""(YEAR, horizons): adds up the days to each horizon."""


def unmask(values: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The values with zero where they are missing, and ones where they are not."""
    known = tf.minimum(values - MISSING, 1.0)
    return values * known, known


def ramp(values: tf.Tensor, start: float = 0.0, end: float = 1.0) -> tf.Tensor:
    """Zero up to `start`, one from `end` on, and a straight line between."""
    scaled = values if (start, end) == (0, 1) else (values - start) * (1 / (end - start))
    return tf.clip_by_value(scaled, 0.0, 1.0)


def lagged(series: tf.Tensor) -> tf.Tensor:
    """(batch, days): each day's value from the day before."""
    return tf.pad(series[:, :-1], ((0, 0), (1, 0)))


def trailing_sums(series: tf.Tensor, days: int) -> tf.Tensor:
    """The sum of each stretch of `days` along the last axis: a power of two, reached by doubling."""
    for step in range(days.bit_length() - 1):
        series = series[..., 2**step :] + series[..., : -(2**step)]
    return series


def moving_sums(series: tf.Tensor, weights: Floats, step: int = 1) -> tf.Tensor:
    """Series (batch, series, days) and weights (taps, sums) -> (forecasts, series, sums).

    The taps are `step` days apart, and the last is on the forecast's own day. The series must start with
    the first forecast's first tap.
    """
    kernel = weights.astype(np.float32)[None, :, None]
    sums = tf.nn.conv2d(tf.expand_dims(series, 3), kernel, 1, "VALID", dilations=(1, step))
    return tf.reshape(tf.transpose(sums, (0, 2, 1, 3)), (-1, series.shape[1], weights.shape[1]))


def curves(knots: Sequence[int], days: Floats) -> Floats:
    """(knots, days): weights that draw a line, in log time, through a value at each knot."""
    lines = [np.interp(np.log(days), np.log(knots), values) for values in np.eye(len(knots))]
    return np.array(lines, np.float32)
