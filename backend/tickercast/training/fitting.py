"""Fit one symbol's network: train, stop early, calibrate."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np

from tickercast.families import Trunk
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.extras import known_on
from tickercast.networks.network import Network
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.settings import Settings
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.training.checkpoint import Checkpoint
from tickercast.training.examples import Examples, split
from tickercast.training.recipe import Recipe
from tickercast.training.trainer import State, Trainer

PATIENCE = 4
DIVERGED = 3
"""A loss this many times the first one will not come back."""
WIDTHS = tuple(np.exp(np.linspace(-0.3, 0.3, 13)))
ROWS_TO_HALF_TRUST = 1000
"""One period's best width says little about the next, so few held-out rows move it only part of the way."""

OnEpoch = Callable[[int, int, float, float], None]
"""Called with the epoch, the most epochs, the loss and the validation loss. It may raise, to cancel."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    network: Network
    state: State
    history: dict[str, list[float]]


def fit(
    family: str | Trunk, prices: Prices, settings: Settings | None = None, extras: Sequence[ExtraSeries] = ()
) -> Network:
    """A predictor fitted on all of `prices`. Nothing is stored."""
    recipe = Recipe.of(family, settings or Settings())
    return run(recipe, recipe.trainer(len(extras)), prices, extras).network


def run(
    recipe: Recipe,
    trainer: Trainer,
    prices: Prices,
    extras: Sequence[ExtraSeries],
    checkpoint_file: Path | None = None,
    on_epoch: OnEpoch | None = None,
) -> Fit:
    """Go on from the trainer's present state, which also competes for the best one."""
    started, epochs = time.perf_counter(), recipe.family.epochs
    training, held_out = (trainer.examples(prices, extras, rows) for rows in split(prices))
    for series in extras:
        if known_on(prices, series)["value"].count() < MIN_ROWS:
            raise TickercastError(
                f"{series.name} covers under {MIN_ROWS} of the days that {prices.symbol} trains on, "
                f"{prices.dates[0].date()} to {prices.dates[-1].date()}. Give a series for those dates."
            )
    trainer.optimizer.learning_rate.assign(recipe.family.rate)
    first_loss, start = trainer.losses(held_out)[0], trainer.state()
    digest = joblib.hash([training, held_out, start, recipe.seed, recipe.settings]) if checkpoint_file else ""
    point = Checkpoint.load(checkpoint_file, digest) if checkpoint_file else None
    if point is None:
        point = Checkpoint(digest, start, start, [], [first_loss])
    else:
        log.info("%s: going on from the checkpoint after epoch %d.", prices.symbol, len(point.losses))
        trainer.restore(point.latest)

    remaining = range(len(point.losses), epochs)
    for epoch in track(remaining, f"Training {recipe.name} on {prices.symbol}", len(remaining)):
        if epoch - np.argmin(point.validation_losses) >= PATIENCE and epoch >= 2 * PATIENCE:
            break
        loss = trainer.epoch(training, np.random.default_rng([recipe.seed, epoch]))
        validation_loss = trainer.losses(held_out)[0]
        if not max(loss, validation_loss) < DIVERGED * first_loss or np.isnan(validation_loss):
            raise TickercastError(
                f"The loss for {prices.symbol} diverged in epoch {epoch + 1} at a rate of "
                f"{recipe.family.rate:g}. Lower `rate`; `tickercast find-rate` suggests one."
            )
        point.latest = trainer.state()
        if validation_loss < min(point.validation_losses):
            point.best = point.latest
        point.losses.append(loss)
        point.validation_losses.append(validation_loss)
        if checkpoint_file:
            point.save(checkpoint_file)
        if on_epoch:
            on_epoch(epoch + 1, epochs, loss, validation_loss)

    trainer.restore(point.best)
    _calibrate(trainer, held_out)
    weights, seconds = trainer.model.get_weights(), time.perf_counter() - started
    network = Network(recipe.name, trainer.model, prices.dates[-1], extras, weights, seconds)
    return Fit(
        network, trainer.state(), {"loss": point.losses, "validation_loss": point.validation_losses[1:]}
    )


def _calibrate(trainer: Trainer, held_out: Examples) -> None:
    best = WIDTHS[np.argmin(trainer.losses(held_out, WIDTHS))]
    trust = len(held_out.days) / (len(held_out.days) + ROWS_TO_HALF_TRUST)
    trainer.model.get_layer("output").width.assign(best**trust)
