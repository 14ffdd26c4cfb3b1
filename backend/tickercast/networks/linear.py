"""A family's last layer: a few linear terms, which are fitted directly and not by the network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tickercast.families import AVERAGE_HALF_LIVES
from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.forecasts.windows import CHANNELS_PER_EXTRA, CLOSE, OWN_CHANNELS
from tickercast.networks.layer import Layer, fading, unmask

KNOTS = (1, 5, 20, 60, 250)
"""The horizons that have weights of their own. Those between are interpolated, and later ones held."""
SHIFT, LOWER, UPPER = EFFECTS = range(3)
"""What a term does to a forecast: it adds to the log return, and to the log of each half's width."""
BELOW, ABOVE = (np.float32(1) * side for side in (LEVELS < 0.5, LEVELS > 0.5))

_AVERAGES = len(AVERAGE_HALF_LIVES)
CONSTANT, DISTANCES, SERIES = slice(1), slice(1, 1 + _AVERAGES), slice(1 + _AVERAGES, None)
"""The terms: one, the log price's distances from its averages, then log volatility and each extra series."""


def corrected(quantiles: Any, effects: Any, exp: Callable[[Any], Any] = np.exp) -> Any:
    """Apply effects (..., 3) to quantiles (..., levels), in NumPy or TensorFlow. Levels never cross."""
    medians = quantiles[..., MEDIAN : MEDIAN + 1]
    shift, lower, upper = (effects[..., effect : effect + 1] for effect in EFFECTS)
    return medians + shift + (quantiles - medians) * exp(lower * BELOW + upper * ABOVE)


class LinearCorrection(Layer):
    """Bars, the filter's volatilities and quantiles (batch, horizons, levels) -> those, corrected."""

    def __init__(self, series: int, horizons: Sequence[int], **layer: Any) -> None:
        super().__init__(**layer)
        self.horizons, readings = tuple(horizons), _AVERAGES + 1 + series
        self.limits = self.add_weight((3, readings), "zeros", trainable=False, name="limits")
        """Each reading's lowest, mean and highest in the fit. Beyond those, nothing is known of it."""
        shape = (1 + readings, len(KNOTS), len(EFFECTS))
        self.effects = self.add_weight(shape, "zeros", trainable=False, name="effects")

    def call(self, bars: tf.Tensor, sigmas: tf.Tensor, quantiles: tf.Tensor) -> tf.Tensor:
        between = np.array([np.interp(self.horizons, KNOTS, knot) for knot in np.eye(len(KNOTS))], np.float32)
        weights = tf.reshape(tf.matmul(between.T, self.effects), (self.effects.shape[0], -1))
        effects = tf.matmul(self.terms(*self.readings(bars, sigmas)), weights)
        return corrected(quantiles, tf.reshape(effects, (-1, len(self.horizons), len(EFFECTS))), tf.exp)

    def readings(self, bars: tf.Tensor, sigmas: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The values (batch, readings) that the terms are made from, and ones where they are known."""
        own = tf.concat([_distances(*unmask(bars[:, CLOSE])), tf.math.log(sigmas[:, :1])], axis=1)
        series = [bars[:, first, -1:] for first in range(OWN_CHANNELS, bars.shape[1], CHANNELS_PER_EXTRA)]
        return unmask(tf.concat([own, *series], axis=1))

    def terms(self, values: tf.Tensor, known: tf.Tensor) -> tf.Tensor:
        lowest, mean, highest = tf.unstack(self.limits)
        centred = (tf.minimum(tf.maximum(values, lowest), highest) - mean) * known
        return tf.pad(centred, ((0, 0), (1, 0)), constant_values=1.0)


def _distances(returns: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """(batch, half lives): the last log price less its exponential moving averages.

    A return counts by the weight of the days before it. Days before the first price get no weight.
    """
    decays = (0.5 ** (1 / np.array(AVERAGE_HALF_LIVES))).astype(np.float32)
    unseen = tf.exp((tf.reduce_sum(present, 1, keepdims=True) + 1) * np.log(decays))
    weighted = tf.matmul(returns, fading(returns.shape[1], AVERAGE_HALF_LIVES) * decays)
    return (weighted - tf.reduce_sum(returns, 1, keepdims=True) * unseen) / (1 - unseen)
