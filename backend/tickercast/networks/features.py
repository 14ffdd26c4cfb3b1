"""What a per-symbol network sees of each recent day, in units that suit any symbol."""

from typing import Any

import tensorflow as tf

from tickercast.forecasts.windows import CHANNELS_PER_EXTRA, HIGH, LOW, OPEN, OWN_CHANNELS, VOLUME
from tickercast.networks.layer import TINY, Layer, mean_of, unmask
from tickercast.networks.volatility import returns_of

OWN_FEATURES = ("return", "volume change", "size", "range", "gap", "volume", "present")
EXTRA_FEATURES = ("change", "volume change", "level", "present")
YARDSTICK_DAYS = 250
"""Volumes and extra series are scored against about a year of their own."""
LARGEST = 6.0
"""Each feature is of about unit size, and is cut off here so that one wild day cannot swamp the rest."""
USUAL_SIZE, USUAL_RANGE = 0.7, 1.3
"""About an ordinary day's absolute return and high-to-low range, in sigmas. They centre those features."""
_OUT_OF_REACH = 1e4
"""Taken off a missing value, so that it is never the highest: the values are logarithms."""


def standardised(values: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """Scores against the window's own mean and sigma, so that nothing is fitted on later rows."""
    # Measuring from the highest value first leaves a constant series exactly zero, not rounding noise.
    highest = tf.reduce_max(values - _OUT_OF_REACH * (1 - present), 1, keepdims=True)
    shifted = (values - highest) * present
    centred = shifted - mean_of(shifted, present) * present
    return centred * tf.math.rsqrt(mean_of(tf.square(centred), present) + TINY**2)


def change(values: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    both = present[:, 1:] * present[:, :-1]
    return standardised((values[:, 1:] - values[:, :-1]) * both, both)


class DayFeatures(Layer):
    """Bars and the filter's sigmas -> (batch, window, features), oldest day first.

    The features are `OWN_FEATURES`, then `EXTRA_FEATURES` for each extra series; zero where unknown.
    """

    def __init__(self, window: int, **layer: Any) -> None:
        super().__init__(**layer)
        self.window = window

    def call(self, bars: tf.Tensor, sigmas: tf.Tensor) -> tf.Tensor:
        bars = bars[:, :, -max(self.window + 1, YARDSTICK_DAYS) :]
        sigma = sigmas[:, :1]
        returns, present = returns_of(bars)
        (high, has_high), (low, has_low) = unmask(bars[:, HIGH]), unmask(bars[:, LOW])
        volume = unmask(bars[:, VOLUME])
        features = [
            returns / sigma,
            change(*volume),
            (tf.abs(returns) / sigma - USUAL_SIZE) * present,
            ((high - low) / sigma - USUAL_RANGE) * has_high * has_low,
            unmask(bars[:, OPEN])[0] / sigma,
            standardised(*volume),
            present - 1,
        ]
        for first in range(OWN_CHANNELS, bars.shape[1], CHANNELS_PER_EXTRA):
            value, known = unmask(bars[:, first])
            features += [
                change(value, known),
                change(*unmask(bars[:, first + 1])),
                standardised(value, known),
                known - 1,
            ]
        days = tf.stack([feature[:, -self.window :] for feature in features], axis=2)
        return tf.clip_by_value(days, -LARGEST, LARGEST)
