"""A network's last layer: the filter's sigmas and a correction in, the contract's output out.

With a correction of zero, each gives the volatility filter's own forecast.
"""

from typing import Any

import numpy as np
import tensorflow as tf
from scipy.special import stdtrit

from tickercast.families import HORIZON
from tickercast.forecasts.contract import FLAT_RETURNS, LEVELS, MEDIAN
from tickercast.networks.layer import Layer

DAYS = np.arange(1, HORIZON + 1, dtype=np.float32)
CLASSES = 3
"""Down, flat and up."""
LARGEST_LOG_FACTOR = 3.0
"""A correction may widen or narrow a sigma twentyfold at most, so that a wild step stays finite."""
LEAST_CHANCE = 1e-4
"""Added to each class's chance, so that its logarithm is finite for a price that never moves."""
_DAY_WEIGHTS = DAYS**-2 / np.sum(DAYS**-2)
"""Each coming day's share of the loss. The first days count most, as the window tells most about them."""
_FREEDOM_BY_DAYS = {1: 4, 5: 5, 20: 6}
"""Student's degrees of freedom for a move over so many days. A sum has thinner tails than one day."""
_FREEDOM = np.interp(np.log(DAYS), np.log([*_FREEDOM_BY_DAYS]), [*_FREEDOM_BY_DAYS.values()])[:, None]
SHAPES = (stdtrit(_FREEDOM, LEVELS) * np.sqrt(1 - 2 / _FREEDOM)).astype(np.float32)
"""(HORIZON, levels): Student-t quantiles with unit variance, whose tails thin with the horizon."""

RUNNING_TOTAL = np.triu(np.ones((HORIZON, HORIZON), np.float32))
_GAPS = np.arange(len(LEVELS) - 1)[:, None]
_OUTWARD = ((np.arange(len(LEVELS)) > _GAPS) * 1 - (MEDIAN > _GAPS)).astype(np.float32)
"""(gaps, levels): sums the gaps between neighbouring quantiles outward from the median."""


def pinball(quantiles: tf.Tensor, outcomes: tf.Tensor) -> tf.Tensor:
    """(batch, days, levels) and (batch, days) -> (batch, days)."""
    errors = outcomes[:, :, None] - quantiles
    return tf.reduce_mean(errors * LEVELS.astype(np.float32) + tf.nn.relu(-errors), axis=2)


class Output(Layer):
    def __init__(self, **layer: Any) -> None:
        super().__init__(**layer)
        self.width = self.add_weight((), initializer="ones", trainable=False, name="width")
        """The calibration: a factor on every sigma, set on held-out rows."""

    def loss_of(self, sigmas: tf.Tensor, correction: tf.Tensor, returns: tf.Tensor) -> tf.Tensor:
        """The loss (batch, HORIZON) of each coming day's own log return, weighted by its importance."""
        raise NotImplementedError


class Quantiles(Output):
    """Sigmas (batch, HORIZON) and a correction (batch, HORIZON, 2) -> (batch, HORIZON, levels).

    The correction holds each day's drift, in that day's sigmas, and the log of a factor on its sigma.
    `stretch` (batch, HORIZON, levels - 1) is the log of a factor on each gap, so quantiles never cross.
    """

    def call(self, sigmas: tf.Tensor, correction: tf.Tensor, stretch: tf.Tensor | None = None) -> tf.Tensor:
        drifts, sigmas = self._corrected(sigmas, correction)
        centres = tf.matmul(drifts, RUNNING_TOTAL)
        scales = tf.sqrt(tf.matmul(tf.square(sigmas), RUNNING_TOTAL))
        shapes = SHAPES
        if stretch is not None:
            gaps = tf.reshape(np.diff(SHAPES) * tf.exp(stretch), (-1, len(_OUTWARD)))
            shapes = tf.reshape(tf.matmul(gaps, _OUTWARD), (-1, *SHAPES.shape))
        return centres[:, :, None] + scales[:, :, None] * shapes

    def loss_of(self, sigmas: tf.Tensor, correction: tf.Tensor, returns: tf.Tensor) -> tf.Tensor:
        """The pinball loss of each single day.

        Days, unlike overlapping sums, are nearly independent, which one symbol's few rows need.
        """
        drifts, corrected = self._corrected(sigmas, correction)
        quantiles = drifts[:, :, None] + corrected[:, :, None] * SHAPES[0]
        return pinball(quantiles, returns) / sigmas * _DAY_WEIGHTS

    def _corrected(self, sigmas: tf.Tensor, correction: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        factors = tf.exp(tf.clip_by_value(correction[:, :, 1], -LARGEST_LOG_FACTOR, LARGEST_LOG_FACTOR))
        return sigmas * correction[:, :, 0], sigmas * factors * self.width


class Odds(Output):
    """Sigmas and a correction to the log odds (batch, 3) -> (batch, 1, 3): tomorrow's down, flat, up."""

    def call(self, sigmas: tf.Tensor, correction: tf.Tensor) -> tf.Tensor:
        return tf.nn.softmax(self._log_odds(sigmas, correction))[:, None]

    def loss_of(self, sigmas: tf.Tensor, correction: tf.Tensor, returns: tf.Tensor) -> tf.Tensor:
        classes = tf.reduce_sum(tf.cast(returns[:, :1] > np.array(FLAT_RETURNS, np.float32), tf.int32), 1)
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(classes, self._log_odds(sigmas, correction))
        return losses[:, None] * (DAYS == 1).astype(np.float32)

    def _log_odds(self, sigmas: tf.Tensor, correction: tf.Tensor) -> tf.Tensor:
        edges = np.array(FLAT_RETURNS, np.float32) / (sigmas[:, :1] * self.width)
        # Student's t with four degrees of freedom has this distribution function in closed form.
        sine = edges * tf.math.rsqrt(tf.square(edges) + 2)
        below = 0.5 + sine * (0.75 - 0.25 * tf.square(sine))
        odds = tf.concat([below[:, :1], below[:, 1:] - below[:, :1], 1 - below[:, 1:]], axis=1)
        return tf.add_n([tf.math.log(tf.maximum(odds, 0.0) + LEAST_CHANCE), correction])
