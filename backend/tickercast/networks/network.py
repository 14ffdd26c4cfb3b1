"""A Keras model as a predictor."""

import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import keras
import pandas as pd
import tensorflow as tf

from tickercast import networks
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.running import Graph
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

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
        return graph_of(self.model).forecast(self.name, prices, origins, self.extras)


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
def graph_of(model: keras.Model) -> Graph:
    signature = [tf.TensorSpec(model.input_shape, tf.float32)]
    traced = tf.function(lambda bars: model(bars, training=False), signature, autograph=False)
    return Graph(traced, model.input_shape[2], keeps_holidays(model), model.output_shape[1:])
