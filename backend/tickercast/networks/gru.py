"""Stacked GRU layers: the LSTM's network, with a lighter cell."""

from dataclasses import replace
from functools import partial

import keras

from tickercast.networks import lstm

trunk = partial(lstm.trunk, layer=keras.layers.GRU)

FAMILY = replace(lstm.FAMILY, trunk=trunk)
