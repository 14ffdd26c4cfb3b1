"""When a symbol's reports come and how hard they hit: from known dates, and from the rhythm of its prices."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer, fading, unmask
from tickercast.networks.pretrained.days import YEAR, share
from tickercast.networks.pretrained.history import TWO_YEARS
from tickercast.support.arrays import Floats

QUARTER, QUARTERS, LEEWAY = 65, 8, 7
"""In weekdays: reports come back about every quarter, give or take the leeway."""
QUIET_DAYS = 50
"""After a report, the trading days in which the next one is not expected."""
PATTERNS = 8
LATELY_HALF_LIVES = (1, 3, 8, 20, 1000)
LATELY_POWER = 0.7
"""Events are rare, so their faded sum is scaled between a mean (1) and a z-score (0.5)."""
REACTION_HALF_LIFE = 500
"""Two years: a company's reports go on mattering about as much."""

FIRST_MIX, FIRST_THRESHOLD = (0.6, 0.4, 0.8, 0.0), -1.8
"""Where learning starts, on the four `standouts`: about twice the usual move, on twice the volume."""
FIRST_TIMING = (1.0, 1.0, 2.0)
"""Where learning starts: a larger move, gap and volume on the day after say that reports come late."""


class QuarterlyRhythm(Layer):
    """Standouts -> what quarters held near each coming weekday (batch, QUARTER, PATTERNS); and lately."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.mix = self.add_weight((len(FIRST_MIX),), keras.initializers.Constant(FIRST_MIX), name="mix")
        self.threshold = self.add_weight((), keras.initializers.Constant(FIRST_THRESHOLD), name="bias")
        self.lags = self.add_weight((2 * LEEWAY + 1, QUARTERS, PATTERNS), "zeros", name="lags")

    def call(self, standouts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        parts = zip(tf.unstack(standouts, axis=1), tf.unstack(self.mix), strict=True)
        scores = tf.add_n([days * weight for days, weight in parts]) + self.threshold
        # A root, so that three modest reports say more than one crash.
        events = tf.sqrt(tf.nn.relu(scores) + 0.25) - 0.5
        weekdays = np.arange(-LEEWAY, QUARTER + LEEWAY, dtype=np.int32)[:, None]
        past_quarters = TWO_YEARS + weekdays - QUARTER * np.arange(QUARTERS, 0, -1, dtype=np.int32)
        around = tf.gather(tf.pad(events, ((0, 0), (0, LEEWAY))), past_quarters, axis=1)
        weights = fading(2 * QUARTER, LATELY_HALF_LIVES)
        lately = tf.matmul(events[:, -2 * QUARTER :], weights / weights.sum(axis=0) ** LATELY_POWER)
        return tf.nn.conv1d(around, self.lags + _first_views(), 1, "VALID"), lately


def _first_views() -> Floats:
    """Sharp and blurred views of a year ago, two years ago, the last quarter and all quarters."""
    offsets = np.arange(-LEEWAY, LEEWAY + 1)[:, None, None]
    back = np.arange(QUARTERS, 0, -1)[:, None]
    chosen = np.hstack([back == 4, back == 8, back == 1, np.full(back.shape, QUARTERS**-0.5)])
    views = [np.exp(-0.5 * (offsets / width) ** 2) / width**0.5 * chosen for width in (0.5, 3)]
    return np.concatenate(views, axis=2).round(3).astype(np.float32)  # type: ignore[no-any-return]


class KnownReports(Layer):
    """Standouts and report dates -> three things, batch first.

    - Features: how the price took past reports, on the first day that could trade on them and on the other.
    - (YEAR + 1): from today on, the chance that a day is the first to trade on a report.
    - (YEAR): one for the days that the dates speak for, on which no other report is due.
    """

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        start = keras.initializers.Constant(np.reshape(FIRST_TIMING, (-1, 1)).tolist())
        self.timing = keras.layers.Dense(1, kernel_initializer=start, activation="sigmoid", name="timing")

    def call(
        self, standouts: tf.Tensor, past: tf.Tensor, coming: tf.Tensor, time: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        on_the_day, count = _reactions(standouts, past[:, -TWO_YEARS:])
        day_after, _ = _reactions(standouts, past[:, -TWO_YEARS - 1 : -1])
        difference = day_after - on_the_day
        stated, is_stated = unmask(time)
        late = stated + self.timing(difference) * (1 - is_stated)

        dates = tf.concat([past[:, -QUIET_DAYS:], coming], 1)
        dated, dated_before = dates[:, -YEAR - 1 :], dates[:, -YEAR - 2 : -1]
        places = np.arange(1, dates.shape[1] + 1, dtype=np.float32)
        last = tf.reduce_max(tf.cast(dates > 0, tf.float32) * places, 1, keepdims=True)
        middle, reach = (QUIET_DAYS - QUARTER) / 2, (QUIET_DAYS + QUARTER) / 2
        quiet = share(reach - tf.abs(places[-YEAR:] - middle - last))

        shift = difference * late
        features = [on_the_day + shift, day_after - shift, 1 - 1 / count, late * (1 - late), quiet[:, :1]]
        return tf.concat(features, 1), dated + (dated_before - dated) * late, quiet


def _reactions(standouts: tf.Tensor, days: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The mean standouts (batch, 3) of those days and of one ordinary day, and how many days that is."""
    flat = tf.reshape(standouts * days[:, None], (-1, TWO_YEARS))
    totals = tf.reshape(tf.matmul(flat, fading(TWO_YEARS, [REACTION_HALF_LIFE])), (-1, standouts.shape[1]))
    count = totals[:, -1:] + 1
    return tf.concat([tf.math.log((totals[:, :2] + 1) / count), totals[:, 2:3] / count], 1), count
