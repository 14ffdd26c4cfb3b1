"""GJR-GARCH(1,1) with Student-t errors: fitted by `arch`, and refitted as the origins move on."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from tickercast.forecasts.contract import LEVELS
from tickercast.support.arrays import Floats, Ints

REFIT_EVERY = 250
FIT_WINDOW = 2500
MIN_MOVES_TO_FIT = 250
PATHS = 8192
SOBOL_DAYS = 20
"""Errors are drawn in blocks of this many days, so a far horizon changes no near one."""
GRID_STEP = 0.7
"""In log variance, over which the shape of the distribution changes slowly."""


class Garch(NamedTuple):
    mean: float
    omega: float
    alpha: float
    gamma: float
    beta: float
    nu: float

    def reaction(self, shocks: Floats) -> Floats:
        """What each shock adds to the next day's variance."""
        added: Floats = (self.alpha + self.gamma * (shocks < 0)) * shocks**2
        return added


TYPICAL = Garch(mean=0, omega=0.03, alpha=0.04, gamma=0.06, beta=0.9, nu=5)
"""For returns whose mean square is 1."""


def garch(log_closes: Floats, origins: Ints, horizons: Sequence[int]) -> Floats:
    """(origins, horizons, levels). A fit serves the next 250 rows, or fewer while history is short."""
    returns = np.diff(log_closes)
    quantiles = np.zeros((len(origins), len(horizons), len(LEVELS)))
    done = 0
    while done < len(origins):
        start = int(origins[done])
        first = max(0, start - FIT_WINDOW)
        known = returns[first:start]
        moves = np.count_nonzero(known)
        end = int(np.searchsorted(origins, start + np.clip(moves // 2, 1, REFIT_EVERY)))
        if moves:
            model = _fit(known)
            shocks = returns[first : origins[end - 1]] - model.mean
            variances = _variances(model, shocks, float(np.mean(known[:REFIT_EVERY] ** 2)))
            quantiles[done:end] = _simulate(
                model, variances[origins[done:end] - first - 1], np.array(horizons)
            )
        done = end
    return quantiles


def _fit(returns: Floats) -> Garch:
    """Typical settings stand in where there are too few moves to estimate six, or the fit fails."""
    size = float(np.sqrt(np.mean(returns**2)))
    chosen = TYPICAL
    if np.count_nonzero(returns) >= MIN_MOVES_TO_FIT:
        from arch import arch_model  # noqa: PLC0415 (slow to import)

        with warnings.catch_warnings(action="ignore"):
            model = arch_model(returns / size, p=1, o=1, q=1, dist="t", rescale=False)
            result = model.fit(disp="off", show_warning=False)
            # After a run of flat prices the optimiser may stray far off, and still report success.
            if result.convergence_flag == 0 and result.loglikelihood >= model.fix(TYPICAL).loglikelihood:
                chosen = Garch(*result.params)
    return chosen._replace(mean=chosen.mean * size, omega=chosen.omega * size**2)


def _variances(model: Garch, shocks: Floats, opening: float) -> Floats:
    """The next day's variance after each shock."""
    from scipy.signal import lfilter  # noqa: PLC0415 (slow to import)

    added = model.omega + model.reaction(shocks)
    variances: Floats = lfilter([1], [1, -model.beta], added, zi=[model.beta * opening])[0]
    return np.maximum(variances, model.omega)


def _simulate(model: Garch, variances: Floats, horizons: Ints) -> Floats:
    """(origins,) -> (origins, horizons, levels).

    Origins differ only in their variance, so paths are drawn from a few points of a fixed grid of
    variances and read off between them, and not once for every origin.
    """
    place = np.log(variances) / GRID_STEP
    below = np.floor(place)
    grid = np.union1d(below, below + 1)
    # After the first block the shape changes slowly, and sampling each day would only add jitter.
    stride = np.where(horizons > SOBOL_DAYS, SOBOL_DAYS, 1)
    before, after = horizons // stride * stride, -(-horizons // stride) * stride
    days = np.union1d(before, after)
    sampled = _shapes(model, np.exp(grid * GRID_STEP), days)
    first, last = (sampled[:, np.searchsorted(days, ends)] for ends in (before, after))
    shapes = first + ((horizons - before) / stride)[:, None] * (last - first)
    point, share = np.searchsorted(grid, below), (place - below)[:, None, None]
    shape = shapes[point] + share * np.diff(shapes, axis=0)[point]
    centres = model.mean * horizons[:, None]
    quantiles: Floats = centres + shape * _volatilities(model, variances, horizons)
    return quantiles


def _shapes(model: Garch, variances: Floats, horizons: Ints) -> Floats:
    """Quantiles of the summed shocks from each of `variances`, in standard deviations."""
    half = scipy.special.stdtrit(model.nu, (np.arange(PATHS // 2) + 0.5) / PATHS) * np.sqrt(1 - 2 / model.nu)
    draws = np.concatenate([half, -half[::-1]])[_strata(int(horizons[-1]))]
    totals = np.empty((len(variances), len(horizons), PATHS), np.float32)
    variance, total = variances[:, None], np.zeros(1)
    for day, growth in enumerate(model.beta + model.reaction(draws)):
        total = total + np.sqrt(variance) * draws[day]
        totals[:, horizons == day + 1] = total[:, None]
        variance = model.omega + growth * variance
    totals.sort()
    ranks = np.rint(LEVELS * PATHS).astype(int)
    shapes: Floats = (
        (totals[..., ranks - 1] + totals[..., ranks]) / 2 / _volatilities(model, variances, horizons)
    )
    return shapes


def _volatilities(model: Garch, variances: Floats, horizons: Ints) -> Floats:
    """(origins, horizons, 1): the standard deviation of the summed shocks."""
    kept = (model.alpha + model.gamma / 2 + model.beta) ** np.arange(horizons[-1])
    daily = variances[:, None] * kept + model.omega * (kept.cumsum() - kept)
    volatilities: Floats = np.sqrt(daily.cumsum(axis=1))[:, horizons - 1, None]
    return volatilities


@cache
def _strata(days: int) -> Ints:
    """(days, paths): each path's errors, by rank. Sobol points have half the noise of random ones."""
    from scipy.stats import qmc  # noqa: PLC0415 (slow to import)

    block = (qmc.Sobol(SOBOL_DAYS, seed=0).random(PATHS).T * PATHS).astype(int)
    random = np.random.default_rng(0)
    later = [random.permutation(block, axis=1) for _ in range((days - 1) // SOBOL_DAYS)]
    strata: Ints = np.concatenate([block, *later])[:days]
    return strata
