"""Fit one symbol's network: train, stop early, calibrate, and add the linear terms."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import joblib
import numpy as np

from tickercast.families import Trunk
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.extras import known_on
from tickercast.forecasts.feature_columns import feature_series
from tickercast.networks.network import Network
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.bases import Base
from tickercast.registry.card import Evidence
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.training.calibration import calibrate
from tickercast.training.checkpoint import Checkpoint
from tickercast.training.examples import split
from tickercast.training.family_setup import FamilySetup
from tickercast.training.linear_fitting import fit_linear
from tickercast.training.trainer import State, Trainer

PATIENCE = 4
DIVERGED = 3
"""A loss this many times the first one will not come back."""

OnEpoch = Callable[[int, int, float, float], None]
"""Called with the epoch, the most epochs, the loss and the validation loss. It may raise, to cancel."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    network: Network
    unshrunk: Network
    """The network's own correction, whole, and without the linear terms."""
    evidence: list[Evidence]
    state: State
    history: dict[str, list[float]]
    checkpoint_file: Path | None


def fit(
    family: str | Trunk,
    prices: Prices,
    settings: Settings | None = None,
    extras: Sequence[ExtraSeries] = (),
    features: Sequence[str] = (),
    base: Base | None = None,
) -> Network:
    """A predictor fitted on all of `prices`, on top of `base` or else of the filter. Nothing is stored."""
    setup = FamilySetup.of(family, settings or Settings())
    return fit_from(setup.trainer(len(extras) + len(features), base), setup, prices, extras, features).network


def fit_from(
    trainer: Trainer,
    setup: FamilySetup,
    prices: Prices,
    extras: Sequence[ExtraSeries],
    features: Sequence[str] = (),
    checkpoints: Path | None = None,
    on_epoch: OnEpoch | None = None,
) -> Fit:
    """Go on from the trainer's present state, which also competes for the best one."""
    started, epochs = time.perf_counter(), setup.family.epochs
    inputs = [*extras, *feature_series(prices, features)]
    training, held_out = (trainer.examples(prices, inputs, rows) for rows in split(prices))
    for series in inputs:
        if known_on(prices, series)["value"].count() < MIN_ROWS:
            raise TickercastError(
                f"{series.name} covers under {MIN_ROWS} of the days that {prices.symbol} trains on, "
                f"{prices.dates[0].date()} to {prices.dates[-1].date()}. Give a series for those dates."
            )
    trainer.optimizer.rate.assign(setup.family.rate)
    trainer.remove_calibration()
    first_loss, start = trainer.mean_loss(held_out), trainer.state()
    digest = joblib.hash([training, held_out, start, setup.seed, setup.settings]) if checkpoints else ""
    checkpoint_file = checkpoints / f"{digest}.npz" if checkpoints else None  # No other fit overwrites it.
    point = Checkpoint.load(checkpoint_file, digest) if checkpoint_file else None
    if point is None:
        point = Checkpoint(digest, start, start, [], [first_loss])
    else:
        log.info("%s: going on from the checkpoint after epoch %d.", prices.symbol, len(point.losses))

    remaining = range(len(point.losses), epochs)
    for epoch in track(remaining, f"Training {setup.name} on {prices.symbol}", epochs, remaining.start):
        if epoch - np.argmin(point.validation_losses) >= PATIENCE and epoch >= 2 * PATIENCE:
            break
        trainer.restore(point.latest)
        loss, point.latest, averaged = trainer.epoch(training, np.random.default_rng([setup.seed, epoch]))
        trainer.restore(averaged)
        validation_loss = trainer.mean_loss(held_out)
        if not max(loss, validation_loss) < DIVERGED * first_loss or np.isnan(validation_loss):
            raise TickercastError(
                f"The loss for {prices.symbol} diverged in epoch {epoch + 1} at a rate of "
                f"{setup.family.rate:g}. Lower `rate`; `tickercast find-rate` suggests one."
            )
        if validation_loss < min(point.validation_losses):
            point.best = averaged
        point.losses.append(loss)
        point.validation_losses.append(validation_loss)
        if checkpoint_file:
            point.save(checkpoint_file)
        if on_epoch:
            on_epoch(epoch + 1, epochs, loss, validation_loss)

    trainer.restore(point.best)
    network = Network(setup.name, trainer.model, prices.dates[-1], extras, features=features)
    unshrunk = replace(network, weights=trainer.model.get_weights())
    evidence = calibrate(trainer, held_out)
    if trainer.linear:
        origins = np.arange(MIN_ROWS - 1, len(prices) - 1)
        values, known = trainer.readings(prices, inputs, origins)
        # A forecast is refused where a series is stale, as one may be at the cutoff.
        if rows := len(np.trim_zeros(known.all(axis=1), "b")):
            plain = replace(network, extras=inputs, features=()).predict(prices, origins[:rows])
            evidence += fit_linear(trainer.linear, plain, values[:rows], known[:rows])
    return Fit(
        replace(network, weights=trainer.model.get_weights(), seconds=time.perf_counter() - started),
        unshrunk,
        evidence,
        trainer.state(),
        {"loss": point.losses, "validation_loss": point.validation_losses[1:]},
        checkpoint_file,
    )
