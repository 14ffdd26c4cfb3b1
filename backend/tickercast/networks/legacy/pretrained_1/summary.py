"""A fixed summary of a symbol's past, in units of its present volatility."""

import numpy as np
import tensorflow as tf

from tickercast.forecasts.windows import CLOSE, HIGH, LOW, OPEN, VOLUME
from tickercast.networks.layer import Layer, fading, mean_of, unmask
from tickercast.networks.volatility import HISTORY, returns_of
from tickercast.support.arrays import Floats

RECENT = 200
HALF_LIVES = (0.3, 1, 2.5, 6, 15, 40, 120)
LONG_HALF_LIVES = (250, 1e4)
LARGEST = 20.0
"""In spreads. A larger move counts as this."""
LARGEST_FEATURE = 5.0
"""A feature beyond this would be far from all that the network was trained on."""
TYPICAL_SPREAD = 0.02
"""A stock's, by which a symbol's own is measured."""
SMALLEST_RATIO = 0.05
"""Added before a logarithm, so that a price that has stopped moving gives a finite feature."""
STEADYING = 0.3
"""A slow average of a signed series is small, and is scaled up by this power of its half-life."""


class Summary(Layer):
    """Bars and the filter's spreads -> (batch, features), each near zero for an ordinary symbol."""

    def call(self, bars: tf.Tensor, spreads: tf.Tensor) -> tf.Tensor:
        spread = spreads[:, :1]
        features = [*_long_run(bars, spread), *_recent(bars[:, :, -RECENT:], spread)]
        return tf.clip_by_value(tf.concat(features, axis=1), -LARGEST_FEATURE, LARGEST_FEATURE)


def _long_run(bars: tf.Tensor, spread: tf.Tensor) -> list[tf.Tensor]:
    returns, present = returns_of(bars)
    weights = _weights(HISTORY, LONG_HALF_LIVES)
    seen = tf.matmul(present, weights) + 1e-4
    size, variance = (tf.matmul(part, weights) / seen for part in (tf.abs(returns), tf.square(returns)))
    levels = tf.concat(
        [size / spread, tf.sqrt(variance) / spread, spread / TYPICAL_SPREAD, seen[:, 1:]], axis=1
    )
    return [_log(levels)]


def _recent(bars: tf.Tensor, spread: tf.Tensor) -> list[tf.Tensor]:
    """Moving averages of a dozen series. They are stacked, which keeps the exported graph small."""
    values, present = unmask(bars)
    channels = tf.unstack(tf.clip_by_value(values[:, :VOLUME] / spread[:, None], -LARGEST, LARGEST), axis=1)
    gaps, high, low, returns = (channels[channel] for channel in (OPEN, HIGH, LOW, CLOSE))
    has_open, has_high, has_low, has_close, has_volume = tf.unstack(present, axis=1)
    has_range = has_high * has_low * tf.cast(high > low, tf.float32)
    volume = (values[:, VOLUME] - mean_of(values[:, VOLUME], has_volume)) * has_volume
    sizes = tf.abs(returns)
    magnitudes = [
        (sizes, has_close),
        (tf.sqrt(sizes), has_close),
        (tf.square(returns), has_close),
        ((high - low) * has_range, has_range),
        (tf.sqrt(tf.abs(high - low)) * has_range, has_range),
        (tf.abs(gaps), has_open),
    ]
    signed = [
        (returns, has_close),
        (tf.cast(sizes < 1e-4, tf.float32) * has_close, has_close),
        ((2 * returns - high - low) * has_range, has_range),
        (gaps, has_open),
        (volume, has_volume),
        (tf.abs(volume), has_volume),
    ]
    series, known = (tf.stack(part, axis=1) for part in zip(*magnitudes, *signed, strict=True))
    weights = _weights(RECENT, HALF_LIVES)
    seen = tf.matmul(tf.reshape(known, (-1, RECENT)), weights)
    averages = tf.matmul(tf.reshape(series, (-1, RECENT)), weights) / (seen + 1e-3)
    averages, seen = (tf.reshape(part, (-1, series.shape[1] * len(HALF_LIVES))) for part in (averages, seen))
    split = len(magnitudes) * len(HALF_LIVES)
    trust = tf.minimum(seen[:, :split] * 20, 1.0)
    steadying = np.tile(np.array(HALF_LIVES, np.float32) + 1, len(signed)) ** STEADYING
    columns_present = tf.reduce_max(present[:, :, -5:], axis=2) - 1
    return [_log(averages[:, :split]) * trust, averages[:, split:] * steadying, columns_present]


def _weights(days: int, half_lives: tuple[float, ...]) -> Floats:
    weights = fading(days, half_lives)
    return weights / weights.sum(axis=0)  # type: ignore[no-any-return]


def _log(values: tf.Tensor) -> tf.Tensor:
    return tf.math.log(values + SMALLEST_RATIO)
