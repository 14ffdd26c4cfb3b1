"""The plain loop that every recipe trains with: a fixed number of epochs, and no early stop."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.classics.attempt import Attempt
from tickercast.classics.run import Curve
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track

TEST_BATCH = 1024


@dataclass(frozen=True, eq=False)
class Course:
    """A network, and how and on what it learns."""

    network: keras.Model
    optimizer: keras.Optimizer
    loss: Callable[[Any, Any], Any]
    batch: int
    inputs: Sequence[Floats]
    targets: Floats

    def epochs(self, seed: int | None) -> Iterator[float]:
        """Each epoch's mean loss, without end. It traces first, so that no epoch's time includes that."""
        arrays = [np.asarray(array, np.float32) for array in (*self.inputs, self.targets)]
        self.optimizer.build(self.network.trainable_variables)
        step, random = _traced(self._step, arrays), np.random.default_rng(seed)

        def epoch() -> float:
            batches = np.split(
                random.permutation(len(self.targets)), range(self.batch, len(self.targets), self.batch)
            )
            losses = [step(*(array[batch] for array in arrays)) for batch in batches]
            return float(np.average(losses, weights=[len(batch) for batch in batches]))

        return iter(epoch, None)

    def _step(self, *batch: tf.Tensor) -> tf.Tensor:
        *inputs, targets = batch
        with tf.GradientTape() as tape:
            loss = self.loss(targets, self.network(inputs[0] if len(inputs) == 1 else inputs, training=True))
        self.optimizer.apply(tape.gradient(loss, self.network.trainable_variables))
        return loss


def train(
    name: str,
    attempt: Attempt,
    course: Course,
    test: tuple[Floats, Floats],
    in_use: keras.Model | None = None,
) -> tuple[Floats, Curve]:
    """The outputs for the test inputs, and the losses on the way. The test loss decides nothing.

    `in_use` shares the network's weights, for a recipe that runs it otherwise than it trains it.
    """
    total, symbol = attempt.settings.epochs or 1, attempt.prices.symbol
    inputs, targets = (np.asarray(array, np.float32) for array in test)
    predict = _traced(in_use or course.network, [inputs])
    epochs, curve = course.epochs(attempt.settings.seed), Curve(name)
    for epoch in track(range(1, total + 1), f"Training {name} on {symbol}", total):
        started = time.perf_counter()
        loss = next(epochs)
        curve.seconds += time.perf_counter() - started
        batches = np.split(inputs, range(TEST_BATCH, len(inputs), TEST_BATCH))
        outputs = np.concatenate([predict(batch) for batch in batches])
        test_loss = float(course.loss(targets, outputs))
        if not np.isfinite([loss, test_loss]).all():
            raise TickercastError(
                f"The loss for {symbol} diverged in epoch {epoch} at a rate of {attempt.settings.rate:g}. "
                "Lower --rate."
            )
        curve.losses.append(loss)
        curve.test_losses.append(test_loss)
        if attempt.on_epoch:
            attempt.on_epoch(epoch, total, loss, test_loss)
    return outputs.astype(float), curve


def _traced(function: Callable[..., Any], like: Sequence[Floats]) -> Any:
    signature = [tf.TensorSpec((None, *array.shape[1:])) for array in like]
    return tf.function(lambda *batch: function(*batch), autograph=False).get_concrete_function(*signature)
