"""A Keras model as a predictor."""

import tempfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from tickercast import networks
from tickercast.arrays import Floats, Ints
from tickercast.errors import TickercastError
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.windows import log_bars, windows, with_holidays
from tickercast.prices.prices import ExtraSeries, Prices

BATCH = 256
WEEKDAYS = "weekdays"


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    model: keras.Model
    cutoff: pd.Timestamp | None
    extras: Sequence[ExtraSeries] = ()
    weights: list[Floats] | None = None
    """Set where `model` is shared with other fits, which saves building and tracing it for each."""
    seconds: float = 0.0

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        if self.weights is not None:
            self.model.set_weights(self.weights)
        bars, ends = log_bars(prices, self.extras), origins
        if keeps_holidays(self.model):
            bars, places = with_holidays(bars, prices.dates)
            ends = places[origins]
        every_window = windows(bars, self.model.input_shape[2])
        run = _traced(self.model)
        batches = (ends[start : start + BATCH] for start in range(0, len(ends), BATCH))
        empty = np.empty((0, *self.model.output_shape[1:]), np.float32)
        outputs = np.concatenate([empty, *(run(every_window[batch]).numpy() for batch in batches)])
        if outputs.shape[2] == len(LEVELS):
            return Forecast(self.name, prices, origins, outputs)
        no_quantiles = np.full((*outputs.shape[:2], len(LEVELS)), np.nan)
        return Forecast(self.name, prices, origins, no_quantiles, outputs.astype(float))


def keeps_holidays(model: keras.Model) -> bool:
    """Whether the model's window counts weekdays, open or not, in place of rows."""
    return bool(model.inputs[0].name == WEEKDAYS)


def load_model(keras_file: bytes) -> keras.Model:
    """Keras's safe mode refuses a file that holds code; the project's layers are found by name."""
    for module in iter_modules(networks.__path__):
        import_module(f"{networks.__name__}.{module.name}")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "model.keras"
        file.write_bytes(keras_file)
        try:
            return keras.saving.load_model(file, compile=False, safe_mode=True)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile) as error:
            raise TickercastError(
                "The model's Keras file is damaged, or holds layers that tickercast doesn't know. "
                "Train the model again, or promote another version."
            ) from error


load_shared = lru_cache(maxsize=8)(load_model)


@lru_cache(maxsize=8)
def _traced(model: keras.Model) -> Callable[[Floats], Any]:
    signature = [tf.TensorSpec(model.input_shape, tf.float32)]
    run: Callable[[Floats], Any] = tf.function(
        lambda bars: model(bars, training=False), signature, autograph=False
    )
    return run
