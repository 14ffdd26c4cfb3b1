"""The pooled network: a summary of the past and the rhythm of reporting days correct the filter."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import HORIZON, NORMAL_SCORES
from tickercast.forecasts.windows import OWN_CHANNELS
from tickercast.networks.layer import Layer
from tickercast.networks.outputs import DAYS, RUNNING_TOTAL, Quantiles
from tickercast.networks.rhythm import Rhythm
from tickercast.networks.summary import Summary
from tickercast.networks.volatility import HISTORY, VolatilityFilter

_MIDDLES = (NORMAL_SCORES[1:] + NORMAL_SCORES[:-1]) / 4
_BENDS = np.stack([_MIDDLES**power for power in range(5)]).astype(np.float32)
"""(bends, gaps): smooth ways to change a distribution's shape, such as width, skew and tails."""


class DayByDay(Layer):
    """The state (batch, units) and the rhythm (batch, HORIZON, any) -> a correction and a stretch."""

    def __init__(self, units: int, **layer: Any) -> None:
        super().__init__(**layer)
        self.from_state = keras.layers.Dense(units)
        self.from_rhythm = keras.layers.Dense(units)
        self.day = self.add_weight((HORIZON, units), initializer="zeros", name="day")
        self.outputs_of_day = keras.layers.Dense(2 + len(_BENDS), kernel_initializer="zeros")

    def call(self, state: tf.Tensor, rhythm: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        so_far = tf.transpose(tf.tensordot(rhythm, RUNNING_TOTAL / DAYS, [[1], [0]]), (0, 2, 1))
        days = self.from_rhythm(tf.concat([rhythm, so_far], axis=2))
        outputs = self.outputs_of_day(tf.nn.relu(self.from_state(state)[:, None] + self.day + days))
        correction = outputs[:, :, :2] * np.float32([0.02, 1])
        return correction, tf.tensordot(tf.tanh(outputs[:, :, 2:]), _BENDS, 1)


def build() -> keras.Model:
    bars = keras.Input((OWN_CHANNELS, HISTORY), name="bars")
    spreads = VolatilityFilter(name="filter")(bars)
    state = Summary(name="summary")(bars, spreads)
    for depth in (1, 2):
        state = keras.layers.Dense(96, activation="relu", name=f"hidden_{depth}")(state)
    correction, stretch = DayByDay(48, name="day_by_day")(state, Rhythm(name="rhythm")(bars))
    return keras.Model(bars, Quantiles(name="output")(spreads, correction, stretch), name="pretrained")
