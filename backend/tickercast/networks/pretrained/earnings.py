"""When a symbol's reports come and how hard they hit: from known dates, and from the rhythm of its prices."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer, fading
from tickercast.networks.pretrained.days import RECENT, YEAR, known_of, share, total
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

FIRST_BLURS = (0.5, 3)
"""Where learning starts, in days: some companies keep their weekday, and others only their week."""
FIRST_TIMING = ((2.0,), (2.0,))
"""Where learning starts: a larger move and event on the day after say that reports come after the close."""


class QuarterlyRhythm(Layer):
    """Events -> what past quarters held near each coming weekday (batch, QUARTER, PATTERNS), and lately."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.lags = self.add_weight((2 * LEEWAY + 1, QUARTERS, PATTERNS), "zeros", name="lags")

    def call(self, events: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        whole = tf.pad(events[:, -QUARTERS * QUARTER - LEEWAY :], ((0, 0), (0, QUARTER - LEEWAY)))
        quarters = tf.reshape(whole, (-1, QUARTERS + 1, QUARTER))
        around = tf.transpose(tf.concat([quarters[:, :-1], quarters[:, 1:, : 2 * LEEWAY]], 2), (0, 2, 1))
        weights = fading(RECENT, LATELY_HALF_LIVES)
        lately = tf.matmul(events[:, -RECENT:], weights / weights.sum(axis=0) ** LATELY_POWER)
        return tf.nn.conv1d(around, self.lags + _first_views(), 1, "VALID"), lately


def _first_views() -> Floats:
    """Sharp and blurred views of a year ago, two years ago, the last quarter and all quarters."""
    offsets = np.arange(-LEEWAY, LEEWAY + 1)[:, None, None]
    back = np.arange(QUARTERS, 0, -1)[:, None]
    chosen = np.hstack([back == 4, back == 8, back == 1, np.full(back.shape, QUARTERS**-0.5)])
    views = [np.exp(-0.5 * (offsets / width) ** 2) / width**0.5 * chosen for width in FIRST_BLURS]
    return np.concatenate(views, axis=2).round(3).astype(np.float32)  # type: ignore[no-any-return]


class KnownReports(Layer):
    """Past sizes, events and report dates -> three things, batch first.

    - Features: how the price took past reports, on the first day that could trade on them and on the other.
    - (YEAR + 1): from today on, the chance that a day is the first to trade on a report.
    - (YEAR): one for the days that the dates speak for, on which no other report is due.
    """

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        start = keras.initializers.Constant(FIRST_TIMING)
        self.timing = keras.layers.Dense(1, kernel_initializer=start, activation="sigmoid", name="timing")

    def call(
        self, sizes: tf.Tensor, events: tf.Tensor, past: tf.Tensor, coming: tf.Tensor, time: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        on_the_day, day_after, count = _reactions(sizes, events, past)
        difference = day_after - on_the_day
        stated, is_stated = known_of(time)
        late = stated + self.timing(difference) * (1 - is_stated)

        dates = tf.concat([past[:, -QUIET_DAYS:], coming], 1)
        dated, dated_before = dates[:, -YEAR - 1 :], dates[:, -YEAR - 2 : -1]
        places = np.arange(1, dates.shape[1] + 1, dtype=np.float32)
        last = tf.reduce_max(tf.minimum(dates * YEAR, 1.0) * places, 1, keepdims=True)
        middle, reach = (QUIET_DAYS - QUARTER) / 2, (QUIET_DAYS + QUARTER) / 2
        quiet = share(reach - tf.abs(places[-YEAR:] - middle - last))

        shift = difference * late
        features = [on_the_day + shift, day_after - shift, 1 - 1 / count, late * (1 - late), quiet[:, :1]]
        return tf.concat(features, 1), dated + (dated_before - dated) * late, quiet


def _reactions(
    sizes: tf.Tensor, events: tf.Tensor, past: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """The log of the mean size and event (batch, 2) on reports' days, the same a day later, and their count.

    One made-up report is counted in, so that with no dates the logs are zero.
    """
    weights = fading(TWO_YEARS, [REACTION_HALF_LIFE])[:, 0]
    days, days_after = past[:, -TWO_YEARS:] * weights, past[:, -TWO_YEARS - 1 : -1] * weights
    series = [sizes * days, events * days, sizes * days_after, events * days_after, days]
    sums = tf.concat(list(map(total, series)), 1) + 1
    count = sums[:, -1:]
    on_the_day, day_after = tf.split(tf.math.log(sums[:, :-1] / count), 2, 1)
    return on_the_day, day_after, count
