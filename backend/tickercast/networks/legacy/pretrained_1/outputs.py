"""How the first pooled network turned its state into widths, drift and skew."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.networks.layer import Layer
from tickercast.networks.legacy.pretrained_1.rhythm import PATTERNS
from tickercast.networks.outputs import DAYS, RUNNING_TOTAL

DAY_UNITS = 32
TYPICAL_SPREAD = 0.015
"""A stock's, by which a symbol's own is measured."""
DRIFT_UNIT, OWN_SKEW_UNIT = 0.1, 0.2
"""What a weight of one stands for, so that these small effects learn at the pace of the others."""

_MIDDLES = ((NORMAL_SCORES[1:] + NORMAL_SCORES[:-1]) / 4).astype(np.float32)
_EVEN_BENDS = np.stack([_MIDDLES**power for power in (0, 2, 4)])
_ODD_BENDS = np.stack([_MIDDLES**power for power in (1, 3)])
"""(bends, gaps): smooth ways to change a distribution's width and tails, and its skew."""

_MARGINS = 0.06 * np.sqrt(DAYS / HORIZON)[:, None]
"""Forecasts are this much wider than what fits the past best. A crisis year needs twice that, and in calm
ones it costs next to nothing."""


class Widths(Layer):
    """The state and the rhythm -> each day's log spread factor (batch, HORIZON, 1), and an even stretch."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.from_state = keras.layers.Dense(DAY_UNITS + PATTERNS)
        self.from_rhythm = keras.layers.Dense(DAY_UNITS, use_bias=False)
        self.day = self.add_weight((HORIZON, DAY_UNITS), initializer="zeros", name="day")
        self.to_outputs = keras.layers.Dense(1 + len(_EVEN_BENDS), kernel_initializer="zeros")

    def call(
        self, state: tf.Tensor, rhythm: tf.Tensor, training: bool = False
    ) -> tuple[tf.Tensor, tf.Tensor]:
        common, gate = tf.split(self.from_state(state)[:, None], [DAY_UNITS, PATTERNS], axis=2)
        # The gate lets a report that came early cancel the one that was due.
        days = tf.nn.relu(common + self.day + self.from_rhythm(rhythm * tf.sigmoid(gate) * 2))
        widening, bends = tf.split(self.to_outputs(days), [1, len(_EVEN_BENDS)], axis=2)
        so_far = tf.transpose(tf.tensordot(bends, RUNNING_TOTAL / DAYS, [[1], [0]]), (0, 2, 1))
        stretch = tf.tensordot(tf.tanh(so_far), _EVEN_BENDS, 1)
        return widening, stretch if training else stretch + _MARGINS


class Lean(Layer):
    """Adds drift and skew. They get few weights and no sight of the state, or they only fit the past."""

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.drift = self.add_weight((), initializer="zeros", name="drift")
        self.skew = self.add_weight((HORIZON, len(_ODD_BENDS)), initializer="zeros", name="skew")
        self.own_skew = keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")

    def call(
        self, widening: tf.Tensor, stretch: tf.Tensor, habits: tf.Tensor, spreads: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        level = tf.tanh(tf.math.log(spreads[:, :1] / TYPICAL_SPREAD))
        own = self.own_skew(tf.concat([habits, level, tf.square(level)], axis=1)) * (
            OWN_SKEW_UNIT * _ODD_BENDS[0]
        )
        drifts = DRIFT_UNIT * self.drift * tf.exp(tf.minimum(widening, 0.0))
        skew = tf.matmul(self.skew, _ODD_BENDS) + own[:, None]
        return tf.concat([drifts, widening], axis=2), stretch + skew
