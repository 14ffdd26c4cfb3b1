"""A Keras model as a predictor."""

import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import keras
import pandas as pd
import tensorflow as tf

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.running import Graph
from tickercast.forecasts.signature import Signature
from tickercast.networks.discovery import network_modules
from tickercast.networks.outputs import Odds
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    model: keras.Model
    cutoff: pd.Timestamp | None
    extras: Sequence[ExtraSeries] = ()
    weights: list[Floats] | None = None
    """Set where `model` is shared with other fits, which saves building and tracing it for each."""
    seconds: float = 0.0
    features: Sequence[str] = ()

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        if self.weights is not None:
            self.model.set_weights(self.weights)
        return graph_of(self.model).forecast(self.name, prices, origins, self.extras, self.features)


def signature_of(model: keras.Model) -> Signature:
    """What a model takes and gives. A layer's `horizons` states a sparse grid; with none, it is every day."""
    only = "odds" if isinstance(model.layers[-1], Odds) else "quantiles"
    named = model.output if isinstance(model.output, dict) else {only: model.outputs[0]}
    output: Literal["quantiles", "odds"] = "odds" if "odds" in named else "quantiles"
    every_day = range(1, named[output].shape[1] + 1)
    horizons = next((layer.horizons for layer in model.layers if hasattr(layer, "horizons")), every_day)
    return Signature(
        inputs={tensor.name: list(tensor.shape[1:]) for tensor in model.inputs},
        outputs={name: list(named[name].shape[1:]) for name in sorted(named)},
        output=output,
        horizons=[int(horizon) for horizon in horizons],
        levels=LEVELS.tolist(),
    )


def load_model(keras_file: bytes) -> keras.Model:
    """Keras's safe mode refuses a file that holds code; the project's layers are found by name."""
    network_modules()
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
    def run(*inputs: tf.Tensor) -> list[tf.Tensor]:
        outputs: list[tf.Tensor] = tf.nest.flatten(
            model(tf.nest.pack_sequence_as(model.input, inputs), training=False)
        )
        return outputs

    specs = [tf.TensorSpec(tensor.shape, tf.float32, tensor.name) for tensor in model.inputs]
    return Graph(tf.function(run, specs, autograph=False), signature_of(model))
