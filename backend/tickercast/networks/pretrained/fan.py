"""The pretrained model's last layer: each day's variance becomes quantiles of the return so far."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from scipy.special import stdtrit

from tickercast.forecasts.contract import LEVELS, MEDIAN, NORMAL_SCORES
from tickercast.networks.layer import Layer
from tickercast.networks.pretrained.days import DAYS_AHEAD, HORIZONS, NEAR, curves
from tickercast.networks.pretrained.history import DRIFT_HALF_LIVES
from tickercast.support.arrays import Floats

DEGREES_OF_FREEDOM = {1: 4, 5: 5, 20: 6, 250: 8}
"""By horizon: about a stock's tails. The network bends them from there."""
_DEGREES = (np.array([*DEGREES_OF_FREEDOM.values()]) @ curves([*DEGREES_OF_FREEDOM], HORIZONS))[:, None]
SHAPES = (stdtrit(_DEGREES, LEVELS) * np.sqrt(1 - 2 / _DEGREES)).astype(np.float32)
"""(horizons, levels): Student-t quantiles with unit variance, whose tails thin with the horizon."""

_MIDDLES = (NORMAL_SCORES[1:] + NORMAL_SCORES[:-1]) / 4
BENDS = np.array([_MIDDLES**power for power in (0, 2, 4, 1, 3)], np.float32)
"""(bends, gaps between levels): smooth ways to change the width and tails, and then two for the skew."""
EVEN, ODD = 3, 2
MOST_BEND = np.array([3, 1, 1, 1, 1], np.float32)
"""In logs. The width needs the most room: a peg's grows far more slowly than the sum of its days."""
SHAPE_KNOTS = SKEW_KNOTS = (1, 5, 20)
"""Further days keep the last one's bends, since too few separate periods could teach them others."""

MARGIN_AT_20_DAYS, WIDEST_MARGIN = 0.06, 0.08
MARGINS = np.minimum(MARGIN_AT_20_DAYS * np.sqrt(HORIZONS / 20), WIDEST_MARGIN)[:, None]
"""Forecasts are this much wider than what fits the past best. A crisis year needs twice that, and in calm
ones it costs next to nothing."""
AT_LEAST_A_TICK = ((LEVELS <= 0.05) | (LEVELS >= 0.95)).astype(np.float32)
"""The 90% band and those outside it."""
DRIFT_UNIT, OWN_SKEW_UNIT = 0.1, 0.2
"""What a weight of one stands for, so that these small effects learn at the pace of the others."""
FIRST_CHANGE, FIRST_STEEPNESS = 2.5, 5.0
"""Where learning starts: a change in a drift is half believed at this z-score."""
FIRST_INVERSE, FIRST_INVERSE_BIAS = (0, 0, 2, 0, 1, 1, -2, 0), -4.0
"""Where learning starts: an inverse fund is rare, is restless when it rises, and decays."""


class Fan(Layer):
    """-> `quantiles` (batch, horizons, levels), and each day's `spreads` and `surges` (batch, YEAR).

    Drift and skew get few weights and no sight of the state, or they would only fit the past.
    """

    horizons = tuple(HORIZONS.astype(int).tolist())

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.shape = keras.layers.Dense(EVEN * len(SHAPE_KNOTS), kernel_initializer="zeros")
        self.shape_of_reports = self.add_weight((2, EVEN), "zeros", name="mix")
        self.skew = keras.layers.Dense(ODD * len(SKEW_KNOTS), kernel_initializer="zeros", name="skew")
        self.own_skew = keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
        self.inverse = keras.layers.Dense(
            1,
            "sigmoid",
            kernel_initializer=keras.initializers.Constant(np.reshape(FIRST_INVERSE, (-1, 1)).tolist()),
            bias_initializer=keras.initializers.Constant(FIRST_INVERSE_BIAS),
            name="inverse",
        )
        self.premium = self.add_weight((), "zeros", name="drift")
        self.inverse_premium = self.add_weight((), "zeros", name="drift_if_inverse")
        own_step = np.eye(len(DRIFT_HALF_LIVES), len(DRIFT_HALF_LIVES) - 1)
        self.own_drift = keras.layers.Dense(
            own_step.shape[1],
            "sigmoid",
            kernel_initializer=keras.initializers.Constant((FIRST_STEEPNESS * own_step).tolist()),
            bias_initializer=keras.initializers.Constant(-FIRST_STEEPNESS * math.log(1 + FIRST_CHANGE)),
            name="own_drift",
        )

    def call(
        self,
        state: tf.Tensor,
        variances: tuple[tf.Tensor, tf.Tensor, tf.Tensor],
        history: dict[str, tf.Tensor],
        training: bool = False,
        most_inverse: tf.Tensor | float = 1.0,
    ) -> dict[str, tf.Tensor]:
        so_far = (DAYS_AHEAD[:, None] <= HORIZONS).astype(np.float32)
        ordinary, dated, guessed = (tf.matmul(daily, so_far) for daily in variances)
        total, inverse = ordinary + dated + guessed, self.inverse(history["habits"])

        earnings_shares = tf.stack([dated / total, guessed / total], 2)
        stretch = self._stretch(state, earnings_shares, history["habits"], inverse)
        gaps = np.diff(SHAPES) * np.exp(MARGINS * (not training)) * tf.exp(stretch)
        distances = tf.reshape(
            tf.matmul(tf.reshape(gaps, (-1, gaps.shape[2])), _outward()), (-1, *SHAPES.shape)
        )
        distances = tf.maximum(
            distances * tf.expand_dims(tf.sqrt(total), 2),
            tf.expand_dims(history["tick"], 2) * AT_LEAST_A_TICK,
        )

        turned = tf.minimum(inverse, most_inverse)
        premium = DRIFT_UNIT * (self.premium + (self.inverse_premium - self.premium) * turned)
        # A log return's median lies half its variance under the growth of its mean.
        market = (premium * tf.sqrt(ordinary * HORIZONS) - total / 2) * history["freedom"]
        # The symbol's own drift is its slowest mean, and each step to a quicker one that is more than noise.
        steps, taken = history["drift_steps"], self.own_drift(history["drift_changes"])
        own = (steps[:, -1:] + tf.reduce_sum(steps[:, :-1] * taken, 1, keepdims=True)) * HORIZONS
        daily = variances[0] + variances[1] + variances[2]
        # What the rhythm adds to all days alike makes none of them stand out.
        near = self.horizons.index(NEAR)
        usual_day = variances[0] * (1 + (guessed / ordinary)[:, near : near + 1])
        return {
            "quantiles": tf.expand_dims(market + own, 2)
            + distances * np.sign(LEVELS - 0.5).astype(np.float32),
            "spreads": tf.sqrt(daily),
            "surges": tf.sqrt(tf.maximum(daily / usual_day, 1.0)),
        }

    def _stretch(
        self, state: tf.Tensor, earnings_shares: tf.Tensor, statistics: tf.Tensor, inverse: tf.Tensor
    ) -> tf.Tensor:
        """(batch, horizons, gaps): the log of a factor on each gap between levels, so that none cross."""
        knots = tf.concat([self.shape(state), self.skew(inverse), self.own_skew(statistics)], 1)
        bends = tf.reshape(tf.matmul(knots, _from_knots()), (-1, len(BENDS)))
        of_reports = tf.matmul(
            tf.reshape(earnings_shares, (-1, 2)), tf.pad(self.shape_of_reports, ((0, 0), (0, ODD)))
        )
        limited = tf.tanh(tf.add_n([bends, of_reports]) / MOST_BEND)
        return tf.reshape(tf.matmul(limited, MOST_BEND[:, None] * BENDS), (-1, len(HORIZONS), BENDS.shape[1]))


def _from_knots() -> Floats:
    """(knots, horizons * bends): each bend's curve over the horizons, and last one even skew for them all."""
    lines = [(bend, SHAPE_KNOTS if bend < EVEN else SKEW_KNOTS) for bend in range(len(BENDS))]
    blocks = [np.kron(curves(knots, HORIZONS), np.eye(len(BENDS))[bend]) for bend, knots in lines]
    return np.vstack([*blocks, blocks[EVEN].sum(axis=0) * OWN_SKEW_UNIT]).astype(np.float32)


def _outward() -> Floats:
    """(gaps, levels): sums the gaps between each level and the median."""
    gaps = np.arange(len(LEVELS) - 1)[:, None]
    return ((np.arange(len(LEVELS)) > gaps) != (gaps < MEDIAN)).astype(np.float32)  # type: ignore[no-any-return]
