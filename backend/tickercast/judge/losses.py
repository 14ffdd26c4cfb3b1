"""Loss functions, which measure a forecast against its outcome. Lower is better."""

import numpy as np

from tickercast.forecasts.contract import FLAT_RETURNS, LEVELS
from tickercast.forecasts.distribution import quantile_at
from tickercast.judge.constants import BANDS, LEAST_CHANCE
from tickercast.support.arrays import Bools, Floats, Ints

DOWN, FLAT, UP = range(3)
CLASSES = ("down", "flat", "up")
_EDGE_LEVELS = (100 + np.outer([-1, 1], BANDS).ravel()) / 200


def pinball(quantiles: Floats, outcomes: Floats, levels: Floats = LEVELS) -> Floats:
    """(..., levels) and (...) -> (...): the pinball loss of log returns, averaged over the levels."""
    error = outcomes[..., None] - quantiles
    # Products with a vector, since a sum along the short last axis takes several times as long.
    loss: Floats = (error @ levels - np.minimum(error, 0) @ np.ones(len(levels))) / len(levels)
    return loss


def log_loss(chances: Floats) -> Floats:
    """Each forecast's log loss, from the chance that it gave to what then happened."""
    loss: Floats = -np.log(np.maximum(chances, LEAST_CHANCE))
    return loss


def classify(log_returns: Floats) -> Ints:
    """Each log return's class: `DOWN`, `FLAT` or `UP`."""
    classes: Ints = (log_returns >= FLAT_RETURNS[0]).astype(int) + (log_returns > FLAT_RETURNS[1])
    return classes


def band_edges(quantiles: Floats) -> tuple[Floats, Floats]:
    """(..., levels) -> the low and the high edges of the `BANDS`, each (..., bands)."""
    edges = quantile_at(quantiles, _EDGE_LEVELS)
    return edges[..., : len(BANDS)], edges[..., len(BANDS) :]


def covered(quantiles: Floats, outcomes: Floats) -> Bools:
    """(..., levels) and (...) -> (..., bands): whether each band held."""
    low, high = band_edges(quantiles)
    return (low <= outcomes[..., None]) & (outcomes[..., None] <= high)
