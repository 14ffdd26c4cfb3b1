"""Each coming day's variance: an ordinary day's, and what earnings add to it."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer
from tickercast.networks.pretrained.days import DAYS_AHEAD, NEAR, YEAR, curves, lagged
from tickercast.networks.pretrained.earnings import GUESSED, VIEWS
from tickercast.networks.volatility import PERSISTENCE

KNOTS = (1, 2, 5, 20, 60)
"""The days at which the network corrects the filter. Few, so that it cannot learn one crisis's course."""
LEAST_LOG_FACTOR, MOST_LOG_FACTOR = -10.0, 6.0
"""On a variance. They only keep a strange input from overflowing."""
FIRST_LOG_FACTORS = np.array([2.0, -0.6], np.float32)
"""Where learning starts, in ordinary days' variances: what earnings add to their first day (seven) and to
their second (a half). A model that saw no dates stays near these."""
FIRST_GUESS = -2.5
"""Where learning starts: a guess adds a twelfth to a day."""
MOST_HOLIDAYS = 5
"""In a quarter."""

_STEP, _WEEKDAY, _DAY, _MONTH = np.eye(4, dtype=np.float32)
SPECIAL_DAYS = [
    *((_WEEKDAY, weekday, 1) for weekday in (0, 4)),
    (_WEEKDAY, 5.5, 1),  # The weekend, for what trades then.
    (_STEP, 2, 1),  # After a holiday.
    (_DAY, 1, 3),  # The turn of the month.
    (_DAY, 31, 3),
    (_DAY, 18, 4),  # Options expire.
    (31 * _MONTH + _DAY, 31 * 12 + 27, 6),  # The last week of the year.
]
"""Each is a measure of the date, the value at which its effect peaks, and how far that reaches."""


class DailyVariances(Layer):
    """The state, the history, the earnings and the calendar -> three things by name, each (forecasts, YEAR).

    `ordinary` is a day's variance without earnings. `known` and `guessed` are what earnings add, as multiples
    of it, with a date and without one.
    """

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.correction = keras.layers.Dense(len(KNOTS), kernel_initializer="zeros")
        self.special = self.add_weight((len(SPECIAL_DAYS), 1), "zeros", name="special")
        self.from_state = keras.layers.Dense(2, use_bias=False, kernel_initializer="zeros")
        self.from_reactions = keras.layers.Dense(2, kernel_initializer="zeros", name="reaction")
        self.view_weights = keras.layers.Dense(VIEWS, kernel_initializer="zeros")
        self.guess_level = keras.layers.Dense(1, kernel_initializer="zeros")

    def call(
        self,
        state: tf.Tensor,
        history: dict[str, tf.Tensor],
        earnings: dict[str, tf.Tensor],
        calendar: tf.Tensor,
    ) -> dict[str, tf.Tensor]:
        long_run = history["long_run_variance"]
        filtered = long_run + (history["next_variance"] - long_run) * PERSISTENCE ** (DAYS_AHEAD - 1)
        corrections = tf.matmul(self.correction(state), 2 * curves(KNOTS, DAYS_AHEAD))
        special = tf.pad(self._calendar_effects(calendar), ((0, 0), (0, YEAR - NEAR)))

        logs = 2 * (self.from_state(state) + self.from_reactions(earnings["features"])) + FIRST_LOG_FACTORS
        on_first, on_second = tf.split(_factor(logs), 2, 1)
        first_days = earnings["first_days"]
        return {
            "ordinary": filtered * _factor(corrections + special),
            "known": on_first * first_days[:, 1:] + on_second * first_days[:, :-1],
            "guessed": self._guesses(state, history, calendar[:, 0]) * earnings["undated"],
        }

    def _calendar_effects(self, calendar: tf.Tensor) -> tf.Tensor:
        """(forecasts, NEAR): the log of a factor on each day's variance."""
        steps = calendar[:, 0] - lagged(calendar[:, 0])
        dates = tf.reshape(tf.stack([steps, *tf.unstack(calendar[:, 1:], axis=1)], 2), (-1, 4))
        measures, peaks, reaches = (np.array(part, np.float32) for part in zip(*SPECIAL_DAYS, strict=True))
        distances = tf.nn.bias_add(tf.matmul(dates, measures.T / reaches), -peaks / reaches)
        return tf.reshape(tf.matmul(tf.nn.relu(1 - tf.abs(distances)), 2 * self.special), (-1, NEAR))

    def _guesses(
        self, state: tf.Tensor, history: dict[str, tf.Tensor], weekdays_ahead: tf.Tensor
    ) -> tf.Tensor:
        """(forecasts, YEAR): what past quarters suggest for each near day. Further days get their mean."""
        # The state weighs the views, so that earnings that came early can cancel those that were due.
        views = tf.reduce_sum(history["past_quarters"] * tf.expand_dims(2 * self.view_weights(state), 2), 1)
        by_weekday = tf.nn.softplus(views + (2 * self.guess_level(state) + FIRST_GUESS))
        mean = tf.reduce_mean(by_weekday, 1, keepdims=True)
        return mean + tf.pad(_by_trading_day(by_weekday - mean, weekdays_ahead), ((0, 0), (0, YEAR - NEAR)))


def _by_trading_day(by_weekday: tf.Tensor, weekdays_ahead: tf.Tensor) -> tf.Tensor:
    """(forecasts, GUESSED) -> (forecasts, NEAR), without the holidays."""
    # A gather by row is wrong on WebAssembly, so each day picks among shifted copies.
    holidays = np.arange(MOST_HOLIDAYS + 1, dtype=np.float32)[:, None]
    passed = tf.clip_by_value(weekdays_ahead - DAYS_AHEAD[:NEAR], 0.0, MOST_HOLIDAYS)
    chosen = tf.nn.relu(1 - tf.abs(tf.expand_dims(passed, 1) - holidays))
    padded = tf.pad(by_weekday, ((0, 0), (0, NEAR + MOST_HOLIDAYS - GUESSED)))
    shifted = tf.stack([padded[:, shift : shift + NEAR] for shift in range(len(holidays))], 1)
    return tf.reduce_sum(shifted * chosen, 1)


def _factor(logs: tf.Tensor) -> tf.Tensor:
    return tf.exp(tf.clip_by_value(logs, LEAST_LOG_FACTOR, MOST_LOG_FACTOR))
