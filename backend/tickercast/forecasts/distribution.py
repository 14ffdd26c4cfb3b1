"""The distribution behind a set of quantiles: linear in z-scores between and beyond the levels."""

import numpy as np
import scipy

from tickercast.forecasts.contract import FLAT_RETURNS, LEVELS, NORMAL_SCORES
from tickercast.support.arrays import Floats

_NARROWEST = 1e-12
_Z_GAPS = np.diff(NORMAL_SCORES)


def z_score_of(quantiles: Floats, log_return: Floats | float) -> Floats:
    """(..., levels) and (...) -> (...): the z-score that has the same chance below it as this log return."""
    value, days = np.asarray(log_return), quantiles.shape[:-1]
    # With the levels first, each step runs along all the forecasts, which is several times as quick.
    by_level = np.ascontiguousarray(quantiles.reshape(-1, len(LEVELS)).T)
    inner = by_level[1:-1].reshape(len(LEVELS) - 2, *[1] * (value.ndim - len(days)), *days)
    lower = (inner < value).view(np.uint8).sum(axis=0, dtype=np.uint8).astype(int)
    count = by_level.shape[1]
    places = lower * count + np.arange(count).reshape(days)
    low, high = by_level.take(places), by_level.take(places + count)
    share = (value - low) / np.maximum(high - low, _NARROWEST)
    z: Floats = NORMAL_SCORES.take(lower) + share * _Z_GAPS.take(lower)
    return z


def chance_below(quantiles: Floats, log_return: Floats | float) -> Floats:
    """(..., levels) and (...) -> (...): the chance of a log return at or under the one given."""
    chance: Floats = scipy.special.ndtr(z_score_of(quantiles, log_return))
    return chance


def return_at_z(quantiles: Floats, z: Floats | float) -> Floats:
    """(..., levels) and one z-score or (n,) -> (...) or (..., n): the inverse of `z_score_of`."""
    upper = np.searchsorted(NORMAL_SCORES[1:-1], z) + 1
    share = (z - NORMAL_SCORES[upper - 1]) / (NORMAL_SCORES[upper] - NORMAL_SCORES[upper - 1])
    log_return: Floats = (1 - share) * quantiles[..., upper - 1] + share * quantiles[..., upper]
    return log_return


def cumulative_sigmas(quantiles: Floats) -> Floats:
    """(..., days, levels) -> (..., days): the standard deviation of the log return up to each day.

    It is half the distance between the z-scores of -1 and 1, and never falls from one day to the next.
    """
    return np.maximum.accumulate((return_at_z(quantiles, 1.0) - return_at_z(quantiles, -1.0)) / 2, axis=-1)


def quantile_at(quantiles: Floats, level: Floats | float) -> Floats:
    """(..., levels) -> (...) or (..., chances): the log return with each chance at or under it."""
    return return_at_z(quantiles, scipy.special.ndtri(level))


def odds(quantiles: Floats) -> Floats:
    """(..., levels) -> (..., 3): the chances of down, flat and up."""
    down, not_up = chance_below(quantiles, np.reshape(FLAT_RETURNS, (2, *[1] * (quantiles.ndim - 1))))
    return np.stack([down, not_up - down, 1 - not_up], axis=-1)
