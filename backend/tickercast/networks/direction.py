"""A classifier of tomorrow's move, from today's change in the symbol and in an index."""

from typing import Any

import keras
import tensorflow as tf

from tickercast.networks.family import Family, Units
from tickercast.networks.features import OWN_FEATURES
from tickercast.networks.layer import Layer
from tickercast.networks.outputs import CLASSES, Odds


def trunk(changes: Any, units: Units) -> Any:
    for size in units:
        changes = keras.layers.Dense(size, activation="relu")(changes)
    return changes


def _trunk_of_changes(days: Any, units: Units) -> Any:
    """The trunk on the extra series and the first two own features, the changes in price and volume."""
    changes = keras.ops.concatenate([days[:, :, :2], days[:, :, len(OWN_FEATURES) :]], axis=2)
    return trunk(keras.layers.Flatten()(changes), units)


class LogOdds(Layer):
    """A trunk's state -> (batch, CLASSES): a correction to the log odds, which starts at zero."""

    def __init__(self, units: Units = (), **layer: Any) -> None:
        super().__init__(**layer)
        self.dense = keras.layers.Dense(CLASSES, kernel_initializer="zeros")

    def call(self, state: tf.Tensor, path: tf.Tensor | None = None) -> tf.Tensor:
        return self.dense(state)


FAMILY = Family(_trunk_of_changes, units=(4, 512), window=1, head=LogOdds, output=Odds)
