"""The distribution behind a set of quantiles: linear in normal scores between and beyond the levels."""

import numpy as np
from scipy.special import ndtr, ndtri

from tickercast.forecasts.contract import FLAT_RETURNS, LEVELS, NORMAL_SCORES
from tickercast.support.arrays import Floats

_NARROWEST = 1e-12


def chance_below(quantiles: Floats, log_return: Floats | float) -> Floats:
    """(..., levels) and (...) -> (...): the chance of a log return at or under the one given."""
    value = np.asarray(log_return)[..., None]
    upper = np.clip((quantiles < value).sum(axis=-1, keepdims=True), 1, len(LEVELS) - 1)
    low, high = (np.take_along_axis(quantiles, level, axis=-1) for level in (upper - 1, upper))
    share = (value - low) / np.maximum(high - low, _NARROWEST)
    score = NORMAL_SCORES[upper - 1] + share * (NORMAL_SCORES[upper] - NORMAL_SCORES[upper - 1])
    chance: Floats = ndtr(score[..., 0])
    return chance


def quantile_at(quantiles: Floats, level: float) -> Floats:
    """(..., levels) -> (...): the log return with that chance at or under it."""
    score = ndtri(level)
    upper = np.clip(np.searchsorted(NORMAL_SCORES, score), 1, len(LEVELS) - 1)
    share = (score - NORMAL_SCORES[upper - 1]) / (NORMAL_SCORES[upper] - NORMAL_SCORES[upper - 1])
    quantile: Floats = (1 - share) * quantiles[..., upper - 1] + share * quantiles[..., upper]
    return quantile


def odds(quantiles: Floats) -> Floats:
    """(..., levels) -> (..., 3): the chances of down, flat and up."""
    down, not_up = (chance_below(quantiles, edge) for edge in FLAT_RETURNS)
    return np.stack([down, not_up - down, 1 - not_up], axis=-1)
