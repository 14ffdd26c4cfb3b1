"""What sets money funds, pegs, penny stocks and inverse funds apart. Each rule gives zero for a stock."""

import numpy as np
import tensorflow as tf

from tickercast.networks.layer import TINY
from tickercast.networks.pretrained.days import ramp

UNMOVED = 1e-6
"""A smaller return is the rounding of an adjusted price."""
STEADIEST = 1e-7
"""The least daily volatility around a sure drift: what 32-bit floats can tell apart in a year's return."""
SURE_DRIFT = 9.0, 16.0
"""A fading sum of returns, squared, over that of their squares. A stock's luck seldom reaches the first, a
z-score of about 3.8, and 30 rows of a money fund pass the second."""
DRIFT_HALF_LIVES = np.array([2.5, 6.6, 15, 60, 250], np.float32)
"""Those of the last four recent sums and of the faded long run. The mean of all days follows them."""
STILL_SHARES = 0.2, 0.4
"""Shares of days with no change, between which the tick comes to matter."""
TICK_MARGIN = 1.15
"""A tick down is a larger log return than a tick up."""
INVERSE_LEVERAGE, INVERSE_DECAY, INVERSE_SIZE = (0.09, 0.14), (0.0, 0.04), (0.003, 0.0045)
"""Where each of an inverse fund's three marks starts to count, and where it counts in full."""


def series(returns: tf.Tensor) -> dict[str, tf.Tensor]:
    """The daily series whose recent sums the rules below read."""
    moved = ramp(tf.abs(returns), UNMOVED, 2 * UNMOVED)
    per_size = moved / (tf.abs(returns) + TINY)
    return {
        "return": returns,
        "return_square": tf.square(returns),
        "sign": returns * per_size,
        "moved": moved,
        "per_size": per_size,
    }


def drift_confidence(sums: dict[str, tf.Tensor]) -> tf.Tensor:
    """(forecasts, 1): from 0, where the symbol's own drift may be luck, to 1."""
    # The signs have a score of their own, which one devaluation does not undo.
    totals = tf.concat([sums["return"], sums["sign"]], 1)
    squares = tf.concat([sums["return_square"], sums["moved"]], 1)
    return ramp(tf.reduce_max(tf.square(totals) / (squares + TINY**2), 1, keepdims=True), *SURE_DRIFT)


def own_drifts(
    sums: dict[str, tf.Tensor], long_run_means: tf.Tensor, confidence: tf.Tensor, sigma: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The mean daily returns from quick to slow, times the confidence, and how far neighbours differ.

    The second is the log of one plus a z-score. It is large where a rate has been reset.
    """
    recent_means = (sums["return"] / (sums["present"] + TINY))[:, 2:]
    drifts = tf.concat([recent_means, long_run_means], 1) * confidence
    # Noise alone sets a mean apart from a slower one by about a quarter of a sigma over its half-life's root.
    changes = tf.abs(drifts[:, :-1] - drifts[:, 1:]) * (4 * np.sqrt(DRIFT_HALF_LIVES)) / sigma
    return drifts, tf.math.log(1 + changes)


def tick_size(sums: dict[str, tf.Tensor]) -> tuple[tf.Tensor, tf.Tensor]:
    """The price's smallest step, or zero where it is fine, and the share of days on which it moved."""
    moves = sums["moved"]
    moving_share = (moves / (sums["present"] + TINY))[:, -2:-1]
    # A harmonic mean is near the smallest move. One move alone may be a devaluation, and is no tick.
    coarse = tf.minimum(ramp(1 - moving_share, *STILL_SHARES), ramp(moves[:, -1:] - 1))
    return TICK_MARGIN * (moves / (sums["per_size"] + TINY))[:, -2:-1] * coarse, moving_share


def inverse_fund(trend: tf.Tensor, leverage: tf.Tensor, size: tf.Tensor) -> tf.Tensor:
    """(forecasts, 1): one for what mirrors a stock index.

    It grows restless after rises, decays, and moves as much as an index. Treasuries show one mark or
    another for years, so it takes all three.
    """
    return ramp(leverage, *INVERSE_LEVERAGE) * ramp(-trend, *INVERSE_DECAY) * ramp(size, *INVERSE_SIZE)
