"""Train a recipe's network: Keras's `fit` for a fixed number of epochs, with no early stop."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import keras
import numpy as np

from tickercast.classics.experiment import Experiment
from tickercast.classics.run import Curve
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track


@dataclass(frozen=True, eq=False)
class Learner:
    """A network, and how and on what it learns."""

    network: keras.Model
    optimizer: keras.Optimizer
    loss: keras.Loss
    batch: int
    inputs: Sequence[Floats]
    targets: Floats

    def fit(self, label: str, epochs: int, seed: int | None, on_epoch: Callable[[float], None]) -> float:
        """Give `on_epoch` each epoch's loss. Returns the seconds spent, less the first epoch's tracing."""
        progress, starts, seconds = track(range(epochs), label, epochs), list[float](), list[float]()

        def begin(*_: Any) -> None:
            next(progress)
            starts.append(time.perf_counter())

        def end(_: int, logs: dict[str, float]) -> None:
            seconds.append(time.perf_counter() - starts[-1])
            on_epoch(logs["loss"])

        self.network.compile(self.optimizer, self.loss, jit_compile=False)
        self.network.fit(
            self._batches(seed),
            epochs=epochs,
            steps_per_epoch=math.ceil(len(self.targets) / self.batch),
            callbacks=[keras.callbacks.LambdaCallback(on_epoch_begin=begin, on_epoch_end=end)],
            shuffle=False,
            verbose=0,
        )
        next(progress, None)
        return epochs * median(seconds)

    def _batches(self, seed: int | None) -> Iterator[tuple[Any, Floats]]:
        random, rows = np.random.default_rng(seed), len(self.targets)
        while True:
            for batch in np.split(random.permutation(rows), range(self.batch, rows, self.batch)):
                inputs = tuple(array[batch].astype(np.float32) for array in self.inputs)
                yield inputs[0] if len(inputs) == 1 else inputs, self.targets[batch].astype(np.float32)


def train(
    name: str,
    experiment: Experiment,
    learner: Learner,
    test: tuple[Floats, Floats],
    in_use: keras.Model | None = None,
) -> tuple[Floats, Curve]:
    """The outputs for the test inputs, and the losses on the way. The test loss decides nothing.

    `in_use` shares the network's weights, for a recipe that runs it otherwise than it trains it.
    """
    settings, symbol, curve = experiment.settings, experiment.prices.symbol, Curve(name)
    total, network = settings.epochs or 1, in_use or learner.network
    inputs, targets = (np.asarray(array, np.float32) for array in test)

    def record(loss: float) -> None:
        curve.losses.append(loss)
        curve.test_losses.append(float(learner.loss(targets, network.predict_on_batch(inputs))))
        if not np.isfinite([loss, curve.test_losses[-1]]).all():
            raise TickercastError(
                f"The loss for {symbol} diverged in epoch {len(curve.losses)} at a rate of "
                f"{settings.rate:g}. Lower `rate`."
            )
        if experiment.on_epoch:
            experiment.on_epoch(len(curve.losses), total, loss, curve.test_losses[-1])

    curve.seconds = learner.fit(f"Training {name} on {symbol}", total, settings.seed, record)
    return network.predict_on_batch(inputs).astype(float), curve
