"""Stacked LSTM layers."""

from functools import partial
from typing import Any

import keras

from tickercast.networks.family import Family, Units

LSTM = partial(keras.layers.LSTM, unit_forget_bias=False)
"""Keras's own start, which the classics keep, blurs the last days together and so misses weak signals."""


def trunk(days: Any, units: Units, layer: Any = LSTM) -> Any:
    for depth, size in enumerate(units, start=1):
        days = layer(size, return_sequences=depth < len(units))(days)
    return days


FAMILY = Family(trunk, units=(32, 32), rate=1e-2, any_length=True)
