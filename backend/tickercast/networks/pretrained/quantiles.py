"""The pretrained network's last layer: each day's variance becomes quantiles of the return so far."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from scipy.special import stdtrit

from tickercast.forecasts.contract import LEVELS, MEDIAN, NORMAL_SCORES
from tickercast.networks.layer import Layer
from tickercast.networks.pretrained.days import DAYS_AHEAD, HORIZONS, UP_TO_HORIZONS, curves
from tickercast.networks.pretrained.earnings import has_earnings
from tickercast.networks.pretrained.odd_assets import DRIFT_HALF_LIVES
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
KNOTS = (1, 5, 20)
"""Further days keep the last one's bends, since too few separate periods could teach them others."""

MARGIN_AT_20_DAYS, WIDEST_MARGIN = 0.06, 0.08
MARGINS = np.minimum(MARGIN_AT_20_DAYS * np.sqrt(HORIZONS / 20), WIDEST_MARGIN)[:, None]
"""Forecasts are this much wider than what fits the past best. A crisis year needs twice that, and in calm
ones it costs next to nothing."""
MARGIN_AFTER_FALL = np.interp(DAYS_AHEAD, (1, 2, 5, 20), (0.5, 1, 1, 0)).astype(np.float32)
"""A share of each day's variance. Large falls bunch in crises, of which any fit has seen few."""
AT_LEAST_A_TICK = ((LEVELS <= 0.05) | (LEVELS >= 0.95)).astype(np.float32)
"""The 90% band and those outside it."""
PREMIUM_UNIT, OWN_SKEW_UNIT = 0.1, 0.2
"""What a weight of one stands for, so that these small effects learn at the pace of the others."""
OWN_SKEW = OWN_SKEW_UNIT * np.eye(len(BENDS), dtype=np.float32)[EVEN].repeat(len(KNOTS))
"""A symbol's traits add to the first of the skews, at every knot alike."""
FIRST_CHANGE, FIRST_STEEPNESS = 2.5, 5.0
"""Where learning starts: a change in a drift is half believed at this z-score."""


class ReturnQuantiles(Layer):
    """Daily variances -> the model's outputs, by the names on its card.

    `quantiles` is (forecasts, horizons, levels). `spreads` is each day's volatility, and `surges` that as a
    multiple of an ordinary day's, both (forecasts, YEAR). Drift and skew get few weights and no sight of the
    state, or they would only fit the past.
    """

    horizons = tuple(HORIZONS.astype(int).tolist())

    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.shape = keras.layers.Dense(EVEN * len(KNOTS), kernel_initializer="zeros")
        self.shape_of_earnings = self.add_weight((2, EVEN), "zeros", name="mix")
        self.skew = keras.layers.Dense(ODD * len(KNOTS), kernel_initializer="zeros", name="skew")
        self.own_skew = keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
        self.premium = self.add_weight((), "zeros", name="drift")
        self.inverse_premium = self.add_weight((), "zeros", name="drift_if_inverse")
        self.believed = keras.layers.Dense(
            len(DRIFT_HALF_LIVES),
            "sigmoid",
            kernel_initializer=keras.initializers.Identity(FIRST_STEEPNESS),
            bias_initializer=keras.initializers.Constant(-FIRST_STEEPNESS * math.log(1 + FIRST_CHANGE)),
            name="own_drift",
        )

    def call(
        self,
        state: tf.Tensor,
        history: dict[str, tf.Tensor],
        variances: dict[str, tf.Tensor],
        training: bool = False,
    ) -> dict[str, tf.Tensor]:
        daily = variances["ordinary"]
        ordinary, known, guessed = (
            tf.matmul(part, UP_TO_HORIZONS)
            for part in (daily, daily * variances["known"], daily * variances["guessed"])
        )
        total = ordinary + known + guessed
        # Margins widen the ranges, and leave the medians where they are.
        margin = daily * history["after_fall"] * (MARGIN_AFTER_FALL * (not training))
        widths = tf.sqrt(total + tf.matmul(margin, UP_TO_HORIZONS))

        stretch = self._stretch(state, history, tf.stack([known / total, guessed / total], 2))
        gaps = np.diff(SHAPES) * np.exp(MARGINS * (not training)) * tf.exp(stretch)
        distances = tf.reshape(
            tf.matmul(tf.reshape(gaps, (-1, gaps.shape[2])), _outward()), (-1, *SHAPES.shape)
        )
        distances = tf.maximum(
            distances * tf.expand_dims(widths, 2),
            tf.expand_dims(history["tick"], 2) * AT_LEAST_A_TICK,
        )
        medians = self._medians(history, ordinary, total)
        dated, guesses = 1 + variances["known"], variances["guessed"]
        # A guess makes a day stand out only for a company, and only beyond what it adds to the furthest day.
        standing_out = has_earnings(history) * tf.nn.relu(guesses - guesses[:, -1:]) / (1 + guesses[:, -1:])
        return {
            "quantiles": tf.expand_dims(medians, 2) + distances * np.sign(LEVELS - 0.5).astype(np.float32),
            "spreads": tf.sqrt(daily * (dated + guesses) + margin),
            "surges": tf.sqrt(dated + standing_out),
        }

    def _medians(self, history: dict[str, tf.Tensor], ordinary: tf.Tensor, total: tf.Tensor) -> tf.Tensor:
        """(forecasts, horizons): the market's drift, or the symbol's own where that is sure.

        Every symbol gets the same small upward drift, in proportion to its volatility, and an inverse fund a
        downward one.
        """
        premium = PREMIUM_UNIT * (self.premium + (self.inverse_premium - self.premium) * history["inverse"])
        # A log return's median lies half its variance under the growth of its mean.
        market = (premium * tf.sqrt(ordinary * HORIZONS) - total / 2) * history["follows_market"]
        # The symbol's own drift is its slowest mean, and each step to a quicker one that is more than noise.
        drifts = history["drifts"]
        steps = (drifts[:, :-1] - drifts[:, 1:]) * self.believed(history["drift_changes"])
        return market + (drifts[:, -1:] + tf.reduce_sum(steps, 1, keepdims=True)) * HORIZONS

    def _stretch(
        self, state: tf.Tensor, history: dict[str, tf.Tensor], earnings_shares: tf.Tensor
    ) -> tf.Tensor:
        """(forecasts, horizons, gaps): the log of a factor on each gap between levels, so that none cross."""
        knots = tf.concat([self.shape(state), self.skew(history["inverse"])], 1)
        knots += self.own_skew(history["traits"]) * OWN_SKEW
        to_horizons = np.vstack(
            [np.kron(curves(KNOTS, HORIZONS), bend) for bend in np.eye(len(BENDS), dtype="f")]
        )
        bends = tf.reshape(tf.matmul(knots, to_horizons), (-1, len(BENDS)))
        of_earnings = tf.matmul(
            tf.reshape(earnings_shares, (-1, 2)), tf.pad(self.shape_of_earnings, ((0, 0), (0, ODD)))
        )
        limited = tf.tanh((bends + of_earnings) / MOST_BEND)
        return tf.reshape(tf.matmul(limited, MOST_BEND[:, None] * BENDS), (-1, len(HORIZONS), BENDS.shape[1]))


def _outward() -> Floats:
    """(gaps, levels): sums the gaps between each level and the median."""
    gaps = np.arange(len(LEVELS) - 1)[:, None]
    return ((np.arange(len(LEVELS)) > gaps) != (gaps < MEDIAN)).astype(np.float32)  # type: ignore[no-any-return]
