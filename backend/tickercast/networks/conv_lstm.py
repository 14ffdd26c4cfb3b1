"""A causal convolution, two LSTM layers and two dense ones."""

from typing import Any

import keras

from tickercast.networks.family import Family, Units
from tickercast.networks.lstm import LSTM
from tickercast.support.errors import TickercastError

SMALL = (64, 32, 24, 12)
"""The smaller sizes on which the classic recipe sweeps for its rate."""
FILTERS, KERNEL_DAYS = 60, 5
"""The convolution of the classic recipe: so many patterns, each over a trading week."""
HEAD_GAIN = 5
"""Such wide layers need a low rate. A larger state lets the head still learn as fast as other families'."""


def trunk(days: Any, units: Units, layer: Any = LSTM, every_day: bool = False) -> Any:
    if len(units) < 2:
        raise TickercastError(
            f"conv-lstm needs two LSTM sizes in `units`, then any dense ones. Received: {units}."
        )
    first, second, *dense = units
    state = keras.layers.Conv1D(FILTERS, KERNEL_DAYS, padding="causal", activation="relu")(days)
    state = layer(first, return_sequences=True)(state)
    state = layer(second, return_sequences=every_day)(state)
    for size in dense:
        state = keras.layers.Dense(size, activation="relu")(state)
    return state


def _trunk_with_shortcut(days: Any, units: Units) -> Any:
    """One symbol's rows are too few to teach five layers to pass on the last day, so it goes round them."""
    return HEAD_GAIN * keras.ops.concatenate([trunk(days, units), days[:, -1]], axis=1)


FAMILY = Family(_trunk_with_shortcut, (256, 128, 128, 64), window=64, epochs=25, rate=1e-3, any_length=True)
