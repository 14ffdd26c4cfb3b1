"""A learned detector of the days on which a symbol tends to jump, such as those of its earnings."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.windows import CLOSE, OPEN, VOLUME
from tickercast.networks.layer import Layer, fading, mean_of, unmask
from tickercast.networks.legacy.pretrained_1.habits import LEAST_USUAL_MOVE
from tickercast.support.arrays import Floats

QUARTER, QUARTERS, LEEWAY = 65, 8, 7
"""In weekdays: reports come back about every quarter, give or take the leeway."""
BLOCKS, BLOCK = 21, 26
DAYS = BLOCKS * BLOCK
"""The weekdays that are searched, in blocks that each have their own usual move and volume."""
PATTERNS = 8
HALF_LIVES = (1, 3, 8, 20, 1000)
LATELY_POWER = 0.7
"""Events are rare, so their faded sum is scaled between a mean (1) and a z-score (0.5)."""
FIRST_MIX = (0.6, 0.4, 0.8, -0.3, -1.5)
"""Where learning starts: the weights of a day's move, gap, volume and having a volume, and the threshold."""
LARGEST_SCORE = 12.0
"""A higher one counts as this, so that one crash or bad row decides nothing."""


class Events(Layer):
    """Bars -> (batch, DAYS): how far each day stood out from the weeks around it; zero for most."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        start = keras.initializers.Constant(list(FIRST_MIX))
        self.mix = self.add_weight((len(FIRST_MIX),), initializer=start, name="mix")

    def call(self, bars: tf.Tensor) -> tf.Tensor:
        recent = bars[:, :, -DAYS:]
        (gaps, _), (returns, present), (volume, has_volume) = (
            unmask(tf.reshape(recent[:, channel], (-1, BLOCKS, BLOCK))) for channel in (OPEN, CLOSE, VOLUME)
        )
        size, gap, heavy, volume_known, threshold = tf.unstack(self.mix)
        usual = mean_of(tf.abs(returns), present) + LEAST_USUAL_MOVE
        trading = (heavy * (volume - mean_of(volume, has_volume)) + volume_known) * has_volume
        moves = (size * tf.abs(returns) + gap * tf.abs(gaps)) / usual
        score = tf.reshape(moves + trading + threshold, (-1, DAYS))
        return tf.sqrt(tf.clip_by_value(score, 0.0, LARGEST_SCORE) + 0.25) - 0.5


class Rhythm(Layer):
    """Events -> what past quarters held around each coming day (batch, HORIZON, PATTERNS), and lately."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.lags = self.add_weight((2 * LEEWAY + 1, QUARTERS, PATTERNS), initializer="zeros", name="lags")

    def call(self, events: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        quarters = tf.reshape(events[:, -QUARTERS * QUARTER - LEEWAY : -LEEWAY], (-1, QUARTERS, QUARTER))
        around = tf.transpose(quarters[:, :, : HORIZON + 2 * LEEWAY], (0, 2, 1))
        coming = tf.nn.conv1d(around, self.lags + _first_guess(), 1, "VALID")
        weights = fading(2 * QUARTER, HALF_LIVES)
        return coming, tf.matmul(events[:, -2 * QUARTER :], weights * weights.sum(axis=0) ** -LATELY_POWER)


def _first_guess() -> Floats:
    """Sharp and blurred views of a year ago, two years ago, the last quarter and all quarters."""
    offsets = np.arange(-LEEWAY, LEEWAY + 1)[:, None, None]
    quarters_back = np.arange(QUARTERS, 0, -1)[:, None]
    chosen = np.hstack([quarters_back == 4, quarters_back == 8, quarters_back == 1, quarters_back * 0 + 0.3])
    views = [np.exp(-0.5 * (offsets / width) ** 2) / width**0.4 * chosen for width in (0.4, 3)]
    return np.concatenate(views, axis=2).round(3).astype(np.float32)  # type: ignore[no-any-return]
