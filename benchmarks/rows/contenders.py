"""One family's problem, and the loss curves that tickercast and a default Keras `fit` make on it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import LEVELS
from tickercast.library import load, open_series
from tickercast.networks.outputs import SHAPES
from tickercast.settings import Settings
from tickercast.training import fitting
from tickercast.training.examples import Examples, split, up_to_cutoff
from tickercast.training.family_setup import FamilySetup
from tickercast.training.trainer import Trainer

Curve = list[tuple[float, float]]
"""The seconds so far and the validation loss, after each epoch."""
Timings = tuple[float, list[Curve]]
"""The seconds that only a process's first fit pays, then a curve for each order of the examples."""

ORDERS = 3
"""The lowest loss of one fit moves by 0.3% with the order of its examples, or even the number of threads."""
PROBE = 0.3


class Problem:
    def __init__(self, family: str, file: str, extras: list[str], epochs: int | None) -> None:
        self.setup, self.extras = FamilySetup.of(family, Settings(epochs=epochs)), open_series(extras)
        self.prices, self.trainer = up_to_cutoff(load(file), Settings()), self.setup.trainer(len(extras))
        self.parts = [self.trainer.examples(self.prices, self.extras, rows) for rows in split(self.prices)]
        self.few = [part.take(slice(40)) for part in self.parts]

    def by_tickercast(self) -> Timings:
        def fit(parts: list[Examples], epochs: int, order: int) -> Curve:
            setup = replace(self.setup, family=replace(self.setup.family, epochs=epochs), seed=order)
            self.trainer.restore(self.trainer.untrained)
            started, curve = time.perf_counter(), []

            def note(epoch: int, most: int, loss: float, validation_loss: float) -> None:
                curve.append((time.perf_counter() - started, validation_loss))

            with patch.object(self.trainer, "examples", side_effect=parts):  # The peers get them ready, too.
                fitting.fit_from(self.trainer, setup, self.prices, self.extras, on_epoch=note)
            return curve

        return self._timings(fit)

    def by_keras(self) -> Timings:
        model = Wrapped(self.trainer)
        model.compile(optimizer="adam")

        def fit(parts: list[Examples], epochs: int, order: int) -> Curve:
            self.trainer.restore(self.trainer.untrained)
            for variable in model.optimizer.variables:
                if variable.name != "learning_rate":
                    variable.assign(tf.zeros_like(variable))
            started, curve = time.perf_counter(), []
            training, held_out = (tf.data.Dataset.from_tensor_slices(part._asdict()) for part in parts)
            note = keras.callbacks.LambdaCallback(
                on_epoch_end=lambda _, logs: curve.append((time.perf_counter() - started, logs["val_loss"]))
            )
            model.fit(
                training.shuffle(len(training), seed=order).batch(32).prefetch(tf.data.AUTOTUNE),
                validation_data=held_out.batch(32),
                epochs=epochs,
                callbacks=[note, keras.callbacks.EarlyStopping(patience=fitting.PATIENCE)],
                shuffle=False,
                verbose=0,
            )
            return curve

        return self._timings(fit)

    def save_for_pytorch(self, file: str) -> None:
        self.trainer.restore(self.trainer.untrained)
        trunk, head = (self.trainer.model.get_layer(name) for name in ("trunk", "head"))
        arrays = {f"trunk{number}": weight for number, weight in enumerate(trunk.get_weights())}
        for name, part in zip(("training", "held_out"), self.parts, strict=True):
            arrays |= {f"{name}_{field}": array for field, array in part._asdict().items()}
        head.set_weights([np.full_like(weight, PROBE * (weight.ndim - 1)) for weight in head.get_weights()])
        probe_loss = self.trainer.mean_loss(self.parts[1])
        np.savez(file, **arrays, shape=SHAPES[0], levels=LEVELS, probe=PROBE, probe_loss=probe_loss)

    def _timings(self, fit: Callable[[list[Examples], int, int], Curve]) -> Timings:
        [(tracing, _)] = fit(self.few, 1, 0)
        return tracing, [fit(self.parts, self.setup.family.epochs, order) for order in range(ORDERS)]


class Wrapped(keras.Model):  # type: ignore[misc]
    """The trainer's network and loss, in the form that `fit` takes."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.network, self.trainer = trainer.model, trainer
        self.built = True

    def call(self, batch: dict[str, Any], training: bool = False) -> tf.Tensor:
        return self.trainer.correction(Examples(**batch), training)

    def compute_loss(self, x: dict[str, Any], y: None, y_pred: tf.Tensor, *_: Any, **__: Any) -> tf.Tensor:
        return self.trainer.loss(Examples(**x), y_pred)
