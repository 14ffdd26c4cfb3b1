"""Stacked LSTM layers."""

from typing import Any

import keras

from tickercast.networks.family import Family, Units


def trunk(days: Any, units: Units, layer: Any = keras.layers.LSTM) -> Any:
    for depth, size in enumerate(units, start=1):
        days = layer(size, return_sequences=depth < len(units))(days)
    return days


FAMILY = Family(trunk, units=(32, 32))
