"""The chance that a Brownian motion reaches a barrier, within a time over which its sigma is 1.

The twin of web/src/forecasts/barriers.ts. Distances are positive, and `drift` is towards the barrier.
"""

import numpy as np
from scipy.special import log_ndtr, ndtr

from tickercast.support.arrays import Floats

_NARROWEST_CORRIDOR = 0.7
"""All but 1 path in 18,000 have left a corridor this wide, so a narrower one is scaled up to it."""
_REFLECTIONS = 4
"""Pairs of mirror images. The next would lie 5.6 sigmas away or more."""
_LEAST_WIDTH = 1e-12


def reaches(distance: Floats, drift: Floats) -> Floats:
    """The chance of reaching the barrier."""
    chance: Floats = np.minimum(
        ndtr(drift - distance) + _weighted(2 * drift * distance, -drift - distance), 1
    )
    return chance


def reaches_first(distance: Floats, other: Floats, drift: Floats) -> Floats:
    """The chance of reaching the barrier before another that lies on the opposite side."""
    scale = np.maximum(_NARROWEST_CORRIDOR / np.maximum(distance + other, _LEAST_WIDTH), 1)
    distance, width, drift = distance * scale, (distance + other) * scale, drift / scale
    chance: Floats = np.zeros_like(distance)
    for turn in range(_REFLECTIONS):
        chance += _image(2 * turn * width + distance, distance, drift)
        chance -= _image(2 * (turn + 1) * width - distance, distance, drift)
    return np.clip(chance, 0, 1)


def _image(image: Floats, distance: Floats, drift: Floats) -> Floats:
    """One term of the method of images."""
    direct = _weighted(drift * (distance - image), drift - image)
    term: Floats = direct + _weighted(drift * (distance + image), -drift - image)
    return term


def _weighted(log_weight: Floats, z: Floats) -> Floats:
    """A weight times the chance below a z-score: in logs, since a calm fund's drift is many sigmas."""
    product: Floats = np.exp(np.minimum(log_weight + log_ndtr(z), 0))
    return product
