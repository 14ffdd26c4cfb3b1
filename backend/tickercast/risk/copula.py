"""Draw which outcomes of several assets come together. The twin of web/src/risk/copula.ts.

The two don't share one graph, since ranking the draws is slow on TF.js's plain CPU back end.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from tickercast.risk.assets import Asset
from tickercast.risk.correlations import correlations_of
from tickercast.risk.series import RULES
from tickercast.support.arrays import Floats, Ints

_SETTINGS = RULES["copula"]
DRAWS: int = _SETTINGS["draws"]
SEED: int = _SETTINGS["seed"]
HALF_LIFE: float = _SETTINGS["halfLife"]


@dataclass(frozen=True, eq=False)
class Draws:
    """The draws run from the worst shared move to the best."""

    ranks: Ints
    """(assets, draws). Every rank is used once, so each asset keeps exactly its own forecast."""
    scores_by_rank: Floats
    """(draws,): the normal score in the middle of each rank's share of the chances."""


def draws_of(assets: Sequence[Asset], origin: int, count: int = DRAWS, seed: int = SEED) -> Draws:
    """Draw from a Student-t copula whose shared move deepens in a large fall. Nothing after `origin` is used.

    Deepening every fall would overstate the everyday losses, and still leave a crash too mild.
    """
    correlations = correlations_of(assets, origin, HALF_LIFE)
    # NumPy never changes this generator's numbers, and the site draws the same ones.
    random = np.random.RandomState(seed)
    mixing_scales = 1 / np.sqrt((_normals(random, _SETTINGS["degreesOfFreedom"], count) ** 2).mean(axis=0))
    scores = scipy.special.ndtri((np.arange(count) + 0.5) / count)
    # The shared move takes each rank once, so that luck leaves out none of its few deep falls.
    shared = scores - _SETTINGS["steepness"] * np.maximum(-scores - RULES["ordinaryFall"], 0) ** 2
    root = correlations.residual_sizes[:, None] * np.linalg.cholesky(correlations.residual)
    residuals = root @ _normals(random, len(assets), count)
    ranks = [
        _ranks_of((loading * shared + residual) * mixing_scales)
        for loading, residual in zip(correlations.loadings, residuals, strict=True)
    ]
    return Draws(np.array(ranks), scores)


def _normals(random: np.random.RandomState, rows: int, count: int) -> Floats:
    chances = (random.randint(2**32, size=(rows, count), dtype=np.uint32) + 0.5) / 2**32
    normals: Floats = scipy.special.ndtri(chances, out=chances)
    return normals


def _ranks_of(values: Floats) -> Ints:
    """Rank by counting into bins, as the site does, which is far quicker than sorting."""
    bins = ((1 + values / (2 + np.abs(values))) * (RULES["rankBins"] / 2)).astype(np.uint16)
    ranks = np.empty(len(values), np.int32)
    ranks[bins.argsort(kind="stable")] = np.arange(len(values))
    return ranks
