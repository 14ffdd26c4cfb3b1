"""A learned detector of the days on which a symbol tends to jump, such as those of its earnings."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import HORIZON
from tickercast.forecasts.windows import OPEN, VOLUME
from tickercast.networks.layer import Layer, unmask
from tickercast.networks.volatility import returns_of

BLOCKS, BLOCK = 22, 24
DAYS = BLOCKS * BLOCK
FILTERS = 6


class Rhythm(Layer):
    """Bars -> (batch, HORIZON, FILTERS): how eventful the days at certain distances before each were."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.mix = self.add_weight(
            (4,), initializer=keras.initializers.Constant([0.3, 0.5, 1.0, -1.5]), name="mix"
        )
        self.lags = self.add_weight((DAYS, FILTERS), initializer="zeros", name="lags")

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        bars = bars[:, :, -DAYS:]
        returns, present = (_blocks(part) for part in returns_of(bars))
        gaps = _blocks(unmask(bars[:, OPEN])[0])
        volume, has_volume = (_blocks(part) for part in unmask(bars[:, VOLUME]))
        usual = _block_mean(tf.abs(returns), present) + 1e-6
        surprise = volume - _block_mean(volume, has_volume) * has_volume
        score = (self.mix[0] * tf.abs(returns) + self.mix[1] * tf.abs(gaps)) / usual + self.mix[2] * surprise
        events = tf.reshape(tf.clip_by_value(score + self.mix[3], 0.0, 4.0), (-1, DAYS, 1))
        padded = tf.pad(events, ((0, 0), (0, HORIZON - 1), (0, 0)))
        return tf.nn.conv1d(padded, (self.lags + _start())[:, None], 1, "VALID")


def _start() -> Any:
    lags = np.arange(DAYS, 0, -1)[:, None]
    centres, widths = np.array([63, 126, 189, 251, 502, 25]), np.array([3, 3, 3, 1.5, 2, 15])
    return (np.exp(-0.5 * ((lags - centres) / widths) ** 2) / np.sqrt(widths) / 2).round(4).astype(np.float32)


def _blocks(days: tf.Tensor) -> tf.Tensor:
    return tf.reshape(days, (-1, BLOCKS, BLOCK))


def _block_mean(values: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(values, 2, keepdims=True) / tf.maximum(tf.reduce_sum(present, 2, keepdims=True), 1.0)
