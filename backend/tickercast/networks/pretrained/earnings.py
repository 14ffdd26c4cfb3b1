"""When a symbol's earnings come: from known dates, and from the big days of its past quarters."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks.layer import TINY, Layer
from tickercast.networks.pretrained.days import DAYS_AHEAD, WINDOW, YEAR, moving_sums, ramp, unmask

QUARTER, QUARTERS, LEEWAY = 65, 8, 7
"""In weekdays: earnings come back about every quarter, give or take the leeway."""
GUESSED = QUARTER - LEEWAY
"""The coming weekdays for which the whole leeway of the last quarter is past."""
QUIET_DAYS = 50
"""After earnings, the days in which the next are not expected."""
VIEWS, ALL_BLURRED = 6, 3
BLURS = (0.5, 3)
"""In days: some companies keep their weekday, and others only their week."""
CALMEST_COMPANY, LEAST_CONTRAST = (0.006, 0.008), (1.8, 2.4)
"""What it takes to have earnings to guess: a long-run daily volatility, and a week of the quarter whose
events are this many times the mean. Funds, indices and currencies seldom have both."""
FEW_EVENTS = 0.05
"""Added to that mean, so that a quiet history has no contrast."""
FIRST_TIMING = ((2.0,), (2.0,))
"""Where learning starts: a larger move and event on the day after say that earnings come after the close."""


def past_quarters(events: tf.Tensor) -> tf.Tensor:
    """(forecasts, VIEWS, GUESSED): the events around each coming weekday's place in past quarters.

    The views are of a year ago and of all quarters, each sharp and blurred, then of the last quarter, and of
    what the odd and the even quarters have in common, which one crash alone cannot give.
    """
    start, back = WINDOW - QUARTER - LEEWAY, np.arange(1, QUARTERS + 1)
    quarters = [events[:, start - shift : -shift or None] for shift in range(0, QUARTERS * QUARTER, QUARTER)]
    offsets = np.arange(-LEEWAY, LEEWAY + 1)[:, None]
    sharp, blurred = (np.exp(-0.5 * (offsets / width) ** 2) / width**0.5 for width in BLURS)
    every = np.full(QUARTERS, QUARTERS**-0.5)
    weights = [blur * chosen for chosen in (back == 4, every) for blur in (sharp, blurred)]
    weights += [blurred * chosen for chosen in (back == 1, (back % 2 == 0) / 2, (back % 2 == 1) / 2)]
    sums = tf.nn.conv1d(tf.stack(quarters, 2), np.stack(weights, 2).round(3).astype(np.float32), 1, "VALID")
    *views, even, odd = tf.unstack(sums, axis=2)
    return moving_sums(tf.stack([*views, tf.minimum(even, odd)], 1), np.eye(GUESSED))


def has_earnings(history: dict[str, tf.Tensor]) -> tf.Tensor:
    """(forecasts, 1): one for what behaves like a company."""
    events = history["past_quarters"][:, ALL_BLURRED]
    mean, peak = tf.reduce_mean(events, 1, keepdims=True), tf.reduce_max(events, 1, keepdims=True)
    sigma = tf.sqrt(history["long_run_variance"])
    return ramp(sigma, *CALMEST_COMPANY) * ramp(peak / (mean + FEW_EVENTS), *LEAST_CONTRAST)


def recent_earnings(earnings: tf.Tensor) -> tf.Tensor:
    """(forecasts, 4): yesterday's, today's and recent earnings, and the last times the quiet days left."""
    days_left = np.arange(1, QUIET_DAYS + 1)
    weights = np.column_stack([np.eye(QUIET_DAYS)[:, -2:], days_left > 0, days_left])
    return moving_sums(tf.expand_dims(earnings[:, WINDOW - QUIET_DAYS :], 1), weights)[:, 0]


class EarningsDays(Layer):
    """Past and next earnings -> what the dates say, by name, with a row for each forecast.

    - `features`: how the price took past earnings, on the first day that could trade on them and the other.
    - `first_days` (YEAR + 1): from today on, the chance that a day is the first to trade on them.
    - `undated` (YEAR): zero for the days so near a known date that no other earnings can fall on them.
    """

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        start = keras.initializers.Constant(FIRST_TIMING)
        self.timing = keras.layers.Dense(1, kernel_initializer=start, activation="sigmoid", name="timing")

    def call(
        self, history: dict[str, tf.Tensor], next_earnings: tf.Tensor, time_of_day: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        on_the_day, day_after, known = tf.split(history["reactions"], [2, 2, 1], 1)
        last_two, lately, days_left = tf.split(history["recent_earnings"], [2, 1, 1], 1)
        stated, is_stated = unmask(time_of_day)
        after_close = stated + self.timing(day_after - on_the_day) * (1 - is_stated)
        dates = tf.concat([last_two, next_earnings], 1)
        dated, dated_before = dates[:, 1:], dates[:, :-1]

        past_the_last = DAYS_AHEAD - days_left / (lately + TINY)
        undated = ramp(tf.minimum(past_the_last, _days_clear_of(next_earnings)))

        shift = (day_after - on_the_day) * after_close
        features = [
            on_the_day + shift,
            day_after - shift,
            known,
            after_close * (1 - after_close),
            1 - undated[:, :1],
        ]
        return {
            "features": tf.concat(features, 1),
            "first_days": dated + (dated_before - dated) * after_close,
            "undated": undated,
        }


def _days_clear_of(next_earnings: tf.Tensor) -> tf.Tensor:
    """(forecasts, YEAR): how far each day is from the quarter before the date and the quiet days after."""
    share = tf.reduce_sum(next_earnings, 1, keepdims=True)
    # With no date, this puts it a year back.
    day = tf.reduce_sum(next_earnings * (DAYS_AHEAD + YEAR), 1, keepdims=True) / (share + TINY) - YEAR
    middle, reach = day + (QUIET_DAYS - QUARTER) / 2, (QUIET_DAYS + QUARTER) / 2
    return tf.abs(DAYS_AHEAD - middle) - reach
