"""What one forecast loses against what happened. Lower is better."""

from functools import cache

import numpy as np
from scipy.special import ndtri

from tickercast.arrays import Bools, Floats, Ints
from tickercast.forecasts.contract import FLAT_RETURNS, LEVELS, NORMAL_SCORES
from tickercast.scoring.rules import BANDS, LEAST_CHANCE

DOWN, FLAT, UP = range(3)
CLASSES = ("down", "flat", "up")


def pinball(quantiles: Floats, outcomes: Floats) -> Floats:
    """(..., levels) and (...) -> (...): the pinball loss of log returns, averaged over the levels."""
    error = outcomes[..., None] - quantiles
    loss: Floats = (error * (LEVELS - (error < 0))).mean(axis=-1)
    return loss


def log_loss(chances: Floats) -> Floats:
    """From the chance that was given to what then happened."""
    return -np.log(np.maximum(chances, LEAST_CHANCE))


def classify(log_returns: Floats) -> Ints:
    """`DOWN`, `FLAT` or `UP` for each."""
    return (log_returns >= FLAT_RETURNS[0]).astype(int) + (log_returns > FLAT_RETURNS[1])


def band_edges(quantiles: Floats) -> tuple[Floats, Floats]:
    """(..., levels) -> the low and the high edges of the `BANDS`, each (..., bands)."""
    low, high = (quantiles @ _level_weights(side) for side in (-1, 1))
    return low, high


def covered(quantiles: Floats, outcomes: Floats) -> Bools:
    """(..., levels) and (...) -> (..., bands): whether each band held."""
    low, high = band_edges(quantiles)
    return (low <= outcomes[..., None]) & (outcomes[..., None] <= high)


@cache
def _level_weights(side: int) -> Floats:
    """(levels, bands). The 50% band's edges lie between levels, so they are read in normal scores."""
    scores = ndtri(0.5 + side * np.array(BANDS) / 200)
    return np.array([np.interp(scores, NORMAL_SCORES, level) for level in np.eye(len(LEVELS))])
