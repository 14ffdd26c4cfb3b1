"""A fixed summary of a symbol's past, in units of its present volatility."""

import numpy as np
import tensorflow as tf

from tickercast.forecasts.windows import HIGH, LOW, OPEN, VOLUME
from tickercast.networks.layer import Layer, fading, mean_of, unmask
from tickercast.networks.volatility import HISTORY, returns_of

RECENT = 256
HALF_LIVES = (0.3, 1, 2.5, 6, 15, 40, 120)
LONG_HALF_LIVES = (250, 1e4)


class Summary(Layer):
    """Bars and the filter's spreads -> (batch, features), each near zero for an ordinary symbol."""

    def call(self, bars: tf.Tensor, spreads: tf.Tensor) -> tf.Tensor:
        spread = spreads[:, :1]
        returns, present = returns_of(bars)
        returns /= spread
        long_run = _Averages(present, HISTORY, LONG_HALF_LIVES)
        features = [
            _log(long_run(tf.abs(returns))),
            _log(long_run(tf.square(returns))) / 2,
            long_run(returns) * 10,
            tf.math.log(spread / 0.02),
            tf.math.log(tf.reduce_mean(present, 1, keepdims=True) + 1e-3) / 2,
        ]

        bars, returns, present = bars[:, :, -RECENT:], returns[:, -RECENT:], present[:, -RECENT:]
        closes, sizes = _Averages(present), tf.abs(returns)
        features += [
            _log(closes(sizes)),
            _log(closes(tf.sqrt(sizes))) * 2,
            _log(closes(tf.square(returns))) / 2,
            closes(returns) * np.sqrt(np.float32(HALF_LIVES) + 1),
            closes(tf.cast(sizes < 1e-4, tf.float32) * present)[:, 2:] * 3,
            5
            * mean_of(returns[:, 1:] * returns[:, :-1], present)
            / (mean_of(tf.square(returns), present) + 0.01),
        ]

        (high, has_high), (low, has_low) = unmask(bars[:, HIGH]), unmask(bars[:, LOW])
        has_range = has_high * has_low * tf.cast(high > low, tf.float32)
        ranges, of_ranges = tf.minimum((high - low) / spread, 20.0) * has_range, _Averages(has_range)
        position = (2 * returns - (high + low) / spread) * has_range
        features += [
            _log(of_ranges(ranges)) * of_ranges.seen,
            of_ranges(position)[:, :4],
            of_ranges.seen[:, ::3],
        ]

        gaps, has_open = unmask(bars[:, OPEN])
        gaps, of_opens = tf.clip_by_value(gaps / spread, -20.0, 20.0), _Averages(has_open)
        features += [
            (_log(of_opens(tf.abs(gaps))) + 1) * of_opens.seen,
            _log(of_opens(tf.abs(returns - gaps) * has_open)) * of_opens.seen,
            of_opens(gaps)[:, :4],
        ]

        volume, has_volume = unmask(bars[:, VOLUME])
        surprise, of_volumes = volume - mean_of(volume, has_volume) * has_volume, _Averages(has_volume)
        features += [
            of_volumes(surprise) * 2,
            tf.math.log(mean_of(tf.abs(surprise), has_volume) + 0.1) + 1,
            of_volumes.seen[:, ::3],
        ]
        return tf.clip_by_value(tf.concat(features, axis=1), -5.0, 5.0)


class _Averages:
    """Moving averages (batch, half lives) over the days present."""

    def __init__(
        self, present: tf.Tensor, days: int = RECENT, half_lives: tuple[float, ...] = HALF_LIVES
    ) -> None:
        weights = fading(days, half_lives)
        self.weights = tf.constant(weights / weights.sum(axis=0))
        self.seen = tf.matmul(present, self.weights)

    def __call__(self, values: tf.Tensor) -> tf.Tensor:
        return tf.matmul(values, self.weights) / (self.seen + 1e-3)


def _log(values: tf.Tensor) -> tf.Tensor:
    return tf.math.log(values + 0.05)
