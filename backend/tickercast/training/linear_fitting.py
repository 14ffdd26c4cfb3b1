"""Fit the linear terms by pinball loss, and keep as much of each part as cross-validation bears out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.losses import pinball
from tickercast.networks.layer import TINY
from tickercast.networks.linear import (
    ABOVE,
    BELOW,
    CONSTANT,
    DISTANCES,
    KNOTS,
    LOWER,
    SERIES,
    SHIFT,
    LinearCorrection,
    corrected,
)
from tickercast.registry.card import Evidence
from tickercast.support.arrays import Bools, Floats, Ints
from tickercast.training.calibration import evidence_of

FOLDS = 4
FEWEST_PERIODS = 10
"""A horizon is fitted only where the rows hold this many separate periods of it."""
ORIGINS_PER_PERIOD = 4
"""More would overlap so much that they only cost time."""
MOST_STEPS = 12


class Part(NamedTuple):
    """Weights that are fitted together, and kept or dropped together."""

    name: str
    horizons: tuple[int, ...]
    free: tuple[Any, ...]
    """The places (terms, effects) of its weights."""
    lasts: bool = True
    """Whether its furthest weights hold for later horizons too."""


# A price that reverts has a narrower range too. Fitted alone, a width learns the last years' calm.
_PULL = (np.s_[DISTANCES, SHIFT], np.s_[CONSTANT, LOWER:])
REVERSION = Part("reversion", KNOTS[:3], _PULL)
FAR_REVERSION = [Part(f"reversion {days}", (days,), (*_PULL, np.s_[CONSTANT, SHIFT])) for days in KNOTS[3:]]
SERIES_WIDTH = Part("series", KNOTS[:3], (np.s_[SERIES, LOWER:],), lasts=False)


class Sample(NamedTuple):
    """The origins that have an outcome at one horizon."""

    quantiles: Floats
    outcomes: Floats
    terms: Floats

    def take(self, rows: Ints) -> "Sample":
        return Sample(*(part[rows] for part in self))

    @property
    def widths(self) -> Floats:
        """About each forecast's standard deviation. Losses are measured in it, so that no crisis rules."""
        widths: Floats = (self.quantiles[:, -3] - self.quantiles[:, 2]) / 3 + TINY
        return widths

    def losses(self, weights: Floats) -> Floats:
        return pinball(corrected(self.quantiles, self.terms @ weights), self.outcomes) / self.widths


def fit_linear(layer: LinearCorrection, start: Forecast, values: Floats, known: Floats) -> list[Evidence]:
    """Set the layer's weights. `start` is the forecast without them, from each origin of the readings."""
    readings = pd.DataFrame(values, dtype=float).where(known > 0)
    layer.limits.assign(readings.agg(["min", "mean", "max"]).fillna(0).to_numpy())
    terms, effects = np.asarray(layer.terms(values, known)), np.zeros(layer.effects.shape)
    log_closes = start.prices.log_closes

    def sample(days: int) -> Sample:
        origins = start.origins[start.origins + days < len(log_closes)]
        quantiles = corrected(start.quantiles_at(days), terms @ effects[:, KNOTS.index(days)])
        outcomes = log_closes[origins + days] - log_closes[origins]
        return Sample(quantiles[: len(origins)], outcomes, terms[: len(origins)])

    def add(parts: Sequence[Part]) -> list[Evidence]:
        found = []
        for part in parts:
            if part.horizons[-1] <= min(start.days, len(terms) / FEWEST_PERIODS):
                weights, evidence = _fit_part(part, {days: sample(days) for days in part.horizons})
                effects[:] += evidence["kept"] * weights
                found.append(evidence)
        return found

    found = add([REVERSION])
    if effects.any():  # Far ahead, any stock's past rise would pass for a pattern.
        found += add(FAR_REVERSION)
    if terms[:, SERIES][:, 1:].any():
        found += add([SERIES_WIDTH])
    layer.effects.assign(effects)
    return found


def _fit_part(part: Part, samples: dict[int, Sample]) -> tuple[Floats, Evidence]:
    """Its weights (terms, knots, effects) from all the rows, and how they did on rows left out in turn."""
    furthest = part.horizons[-1]
    free = np.zeros((samples[furthest].terms.shape[1], 3), bool)
    for place in part.free:
        free[place] = True
    weights, gains = np.zeros((len(free), len(KNOTS), 3)), []
    for days, sample in samples.items():
        knot = KNOTS.index(days)
        reach = slice(knot, None if part.lasts else knot + 1)
        weights[:, reach] = _best_weights(sample, np.arange(len(sample.outcomes)), free, days)[:, None]
        gains.append(_held_out_gains(sample, free, days)[: len(samples[furthest].outcomes)])
    # Far horizons gain most but are the noisiest, so each counts by the root of its days.
    pooled = np.average(gains, axis=0, weights=np.power(part.horizons, -0.5))
    return weights, evidence_of(part.name, pooled, overlap=2 * furthest)


def _held_out_gains(sample: Sample, free: Bools, days: int) -> Floats:
    """Each origin's gain, as a share of the mean loss, by weights that saw no day of its outcome."""
    rows, plain = np.arange(len(sample.outcomes)), sample.losses(np.zeros(free.shape))
    losses = []
    for fold in np.array_split(rows, FOLDS):
        others = rows[(rows < fold[0] - days) | (rows > fold[-1] + days)]
        losses.append(sample.take(fold).losses(_best_weights(sample, others, free, days)))
    gains: Floats = (plain - np.concatenate(losses)) / (plain.mean() + TINY)
    return gains


def _best_weights(sample: Sample, rows: Ints, free: Bools, days: int) -> Floats:
    """The weights (terms, effects) with the least loss on these rows, pulled a little towards zero."""
    quantiles, outcomes, terms = sample = sample.take(rows[:: max(days // ORIGINS_PER_PERIOD, 1)])
    widths, penalty = sample.widths[:, None], days / len(rows)
    sizes = np.sqrt(np.mean(np.square([terms / widths, terms, terms]), axis=1)).T[free] + TINY

    def weights_of(scaled: Floats) -> Floats:
        weights = np.zeros(free.shape)
        weights[free] = scaled / sizes
        return weights

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        moved = corrected(quantiles, terms @ weights_of(scaled))
        errors = moved - outcomes[:, None]
        slopes = ((errors > 0) - LEVELS) / (widths * errors.size)
        outward = slopes * (moved - moved[:, MEDIAN, None])
        gradient = terms.T @ np.column_stack([slopes.sum(axis=1), outward @ BELOW, outward @ ABOVE])
        loss = np.vdot(slopes, errors) + penalty * scaled @ scaled
        return float(loss), gradient[free] / sizes + 2 * penalty * scaled

    options = {"maxiter": MOST_STEPS, "ftol": 1e-5}
    return weights_of(minimize(loss_and_gradient, 0 * sizes, jac=True, method="L-BFGS-B", options=options).x)
