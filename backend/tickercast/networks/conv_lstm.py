"""A causal convolution, two LSTM layers and two dense ones."""

from typing import Any

import keras

from tickercast.errors import TickercastError
from tickercast.networks.family import Family, Units

SMALL = (64, 32, 24, 12)


def trunk(days: Any, units: Units, every_day: bool = False) -> Any:
    if len(units) < 2:
        raise TickercastError(f"conv-lstm needs two LSTM sizes, then any dense ones. Received: {units}.")
    first, second, *dense = units
    state = keras.layers.Conv1D(60, 5, padding="causal", activation="relu")(days)
    state = keras.layers.LSTM(first, return_sequences=True)(state)
    state = keras.layers.LSTM(second, return_sequences=every_day)(state)
    for size in dense:
        state = keras.layers.Dense(size, activation="relu")(state)
    return state


FAMILY = Family(trunk, units=(256, 128, 128, 64), window=64, epochs=14, rate=2e-3)
