"""Each coming day's variance: an ordinary day's, plus what a report would add."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer
from tickercast.networks.pretrained.days import DAYS_AHEAD, NEAR, YEAR, curves
from tickercast.networks.pretrained.earnings import PATTERNS, QUARTER

KNOTS = (1, 2, 5, 20, 60)
"""The days at which the network corrects the filter. Few, so that it cannot learn one crisis's course."""
LEAST_LOG_FACTOR, MOST_LOG_FACTOR = -10.0, 6.0
"""On a variance. They only keep a strange input from overflowing."""
GUESS_UNITS = 16
FIRST_LOG_FACTORS = np.array([2.0, -0.6, -2.4], np.float32)
"""Where learning starts, in ordinary days' variances: what a report adds to its first day (seven) and its
second (a half), and to every far day while its date is unknown (a tenth). A model that saw no dates stays
near the first two."""
FIRST_GUESS, FIRST_GIVEN_DATES = -2.5, (-2.0, 0.0)
"""Where learning starts: the rhythm adds a twelfth to a day, and less where dates rule a report out."""

_STEP, _WEEKDAY, _DAY, _MONTH = np.eye(4, dtype=np.float32)
SPECIAL_DAYS = [
    *((_WEEKDAY, weekday, 1) for weekday in range(7)),
    (_STEP, 2, 1),  # After a holiday.
    (_DAY, 1, 3),  # The turn of the month.
    (_DAY, 31, 3),
    (_DAY, 18, 4),  # Options expire.
    (31 * _MONTH + _DAY, 31 * 12 + 27, 6),  # The last week of the year.
]
"""Each is a measure of the date, the value at which its effect peaks, and how far that reaches."""


class DayVariances(Layer):
    """The state, the filter, the reports and the calendar -> three variances, each (batch, YEAR).

    They are an ordinary day's, what a known report adds, and what the rhythm adds.
    """

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.level = keras.layers.Dense(len(KNOTS), kernel_initializer="zeros")
        self.special = self.add_weight((len(SPECIAL_DAYS), 1), "zeros", name="special")
        self.report = keras.layers.Dense(len(FIRST_LOG_FACTORS), use_bias=False, kernel_initializer="zeros")
        self.reaction = keras.layers.Dense(
            len(FIRST_LOG_FACTORS), kernel_initializer="zeros", name="reaction"
        )
        self.gate = keras.layers.Dense(PATTERNS, kernel_initializer="zeros", activation="sigmoid")
        self.from_state = keras.layers.Dense(GUESS_UNITS)
        self.from_rhythm = keras.layers.Dense(GUESS_UNITS, use_bias=False)
        self.hint = keras.layers.Dense(1, kernel_initializer="zeros")
        self.given_dates = self.add_weight((2,), keras.initializers.Constant(FIRST_GIVEN_DATES), name="mix")

    def call(
        self,
        state: tf.Tensor,
        filtered: tf.Tensor,
        rhythm: tf.Tensor,
        reactions: tf.Tensor,
        first_days: tf.Tensor,
        quiet: tf.Tensor,
        calendar: tf.Tensor,
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        weekdays_ahead = tf.clip_by_value(calendar[:, 0], DAYS_AHEAD[:NEAR], QUARTER)
        levels = tf.matmul(self.level(state), 2 * curves(KNOTS, DAYS_AHEAD))
        ordinary = filtered * _factor(levels + _to_year(self._calendar_effects(weekdays_ahead, calendar)))
        factors = _factor(2 * (self.report(state) + self.reaction(reactions)) + FIRST_LOG_FACTORS)
        on_first, on_second, undated = tf.split(factors, len(FIRST_LOG_FACTORS), 1)
        first, second = first_days[:, 1:], first_days[:, :-1]
        guesses = _by_trading_day(self._guesses(state, rhythm), weekdays_ahead)
        guesses += self.given_dates[0] * quiet[:, :NEAR] + self.given_dates[1] * first[:, :NEAR]
        return (
            ordinary * (1 + undated * ((1 - quiet) * (DAYS_AHEAD > NEAR).astype(np.float32))),
            ordinary * (on_first * first + on_second * second),
            ordinary * _to_year(tf.nn.softplus(guesses)),
        )

    def _calendar_effects(self, weekdays_ahead: tf.Tensor, calendar: tf.Tensor) -> tf.Tensor:
        steps = weekdays_ahead - tf.pad(weekdays_ahead[:, :-1], ((0, 0), (1, 0)))
        dates = tf.transpose(tf.concat([tf.expand_dims(steps, 1), calendar[:, 1:]], 1), (0, 2, 1))
        measures, peaks, reaches = (np.array(part, np.float32) for part in zip(*SPECIAL_DAYS, strict=True))
        distances = tf.nn.bias_add(
            tf.matmul(tf.reshape(dates, (-1, 4)), measures.T / reaches), -peaks / reaches
        )
        return tf.reshape(tf.matmul(tf.nn.relu(1 - tf.abs(distances)), 2 * self.special), (-1, NEAR))

    def _guesses(self, state: tf.Tensor, rhythm: tf.Tensor) -> tf.Tensor:
        """(batch, QUARTER): how strongly the rhythm points to each coming weekday."""
        # The gate lets a report that came early cancel the one that was due.
        seen = self.from_rhythm(tf.reshape(rhythm * tf.expand_dims(2 * self.gate(state), 1), (-1, PATTERNS)))
        common = tf.expand_dims(self.from_state(state), 1)
        days = tf.nn.relu(tf.reshape(seen, (-1, QUARTER, GUESS_UNITS)) + common)
        return 2 * tf.reshape(self.hint(tf.reshape(days, (-1, GUESS_UNITS))), (-1, QUARTER)) + FIRST_GUESS


def _by_trading_day(by_weekday: tf.Tensor, weekdays_ahead: tf.Tensor) -> tf.Tensor:
    """(batch, QUARTER) -> (batch, NEAR), without the holidays. A gather by row is wrong on WebAssembly."""
    candidates = DAYS_AHEAD[:NEAR] + np.arange(QUARTER - NEAR + 1, dtype=np.float32)[:, None]
    chosen = tf.nn.relu(
        1 - tf.abs(tf.expand_dims(tf.minimum(weekdays_ahead, candidates[-1]), 1) - candidates)
    )
    shifted = tf.concat([by_weekday[:, shift : shift + NEAR] for shift in range(len(candidates))], 1)
    return tf.reduce_sum(tf.reshape(shifted, (-1, *candidates.shape)) * chosen, 1)


def _factor(logs: tf.Tensor) -> tf.Tensor:
    return tf.exp(tf.clip_by_value(logs, LEAST_LOG_FACTOR, MOST_LOG_FACTOR))


def _to_year(near: tf.Tensor) -> tf.Tensor:
    return tf.pad(near, ((0, 0), (0, YEAR - NEAR)))
