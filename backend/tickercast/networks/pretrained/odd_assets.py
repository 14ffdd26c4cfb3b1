"""What sets money funds, pegs and penny stocks apart: a drift that dwarfs the noise, and coarse ticks."""

from typing import NamedTuple

import tensorflow as tf

from tickercast.networks.layer import TINY, fading
from tickercast.networks.pretrained.days import RECENT, share, weighted_sums

SHORT_HALF_LIVES = (4, 8, 16, 32, 64)
"""Each is twice the last, so that one's weights are the squares of the next one's, as a z-score needs."""
USUAL = slice(2, 3)
"""The half-life of the drift that is taken out of the returns, and of the tick."""
UNMOVED = 1e-6
"""A smaller return is the rounding of an adjusted price."""
DOUBTED, TRUSTED = 12.0, 22.0
"""Squared z-scores of the drift. A stock's luck seldom reaches 3.5, and 30 rows of a money fund give 5."""
FINE_TICKS, COARSE_TICKS = 0.2, 0.4
"""Shares of days with no change, between which the tick comes to matter."""
TICK_MARGIN = 1.15
"""A tick down is a larger log return than a tick up."""


class OddAsset(NamedTuple):
    confidence: tf.Tensor
    """(batch, 1): from 0, where the symbol's own drift may be luck, to 1."""
    drifts: tf.Tensor
    """(batch, half-lives): the mean daily return, times the confidence."""
    moved: tf.Tensor
    """(batch, RECENT): one on each day that the price changed."""
    moving_share: tf.Tensor
    """(batch, 1): the share of such days."""
    tick: tf.Tensor
    """(batch, 1): the smallest step that the price can take, as a log return. Zero where it is fine."""


def odd_asset(returns: tf.Tensor, present: tf.Tensor) -> OddAsset:
    """From the last `RECENT` returns, with zero where they are not present."""
    sizes = tf.abs(returns)
    moved = share(sizes / UNMOVED - 1)
    inverses = moved / (sizes + TINY)
    series = [returns, returns * inverses, tf.square(returns), moved, inverses, present]
    sums = tf.reshape(
        weighted_sums(series, fading(RECENT, SHORT_HALF_LIVES)), (-1, len(series), len(SHORT_HALF_LIVES))
    )
    totals, _, _, moves, inverse_totals, days = tf.unstack(sums + TINY**2, axis=1)
    # The signs have a score of their own, which one devaluation does not undo.
    scores = tf.reshape(tf.square(sums[:, :2, 2:]) / (sums[:, 2:4, 1:-1] + TINY**2), (-1, 6))
    confidence = share((tf.reduce_max(scores, 1, keepdims=True) - DOUBTED) / (TRUSTED - DOUBTED))
    moving_share = (moves / days)[:, -2:-1]
    coarse = (1 - FINE_TICKS - moving_share) / (COARSE_TICKS - FINE_TICKS)
    # A harmonic mean is near the smallest move. One move alone may be a devaluation, and is no tick.
    tick = TICK_MARGIN * (moves / inverse_totals)[:, USUAL] * share(tf.minimum(coarse, moves[:, -1:] - 1))
    return OddAsset(confidence, totals / days * confidence, moved, moving_share, tick)
