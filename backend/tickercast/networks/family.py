"""A family is a trunk and its defaults. This wraps one in the features and output of the contract."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.signature import BARS
from tickercast.forecasts.windows import CHANNELS_PER_EXTRA, OWN_CHANNELS
from tickercast.networks.corrected import CorrectedQuantiles
from tickercast.networks.features import DayFeatures
from tickercast.networks.layer import Layer
from tickercast.networks.linear import LinearCorrection
from tickercast.networks.network import signature_of
from tickercast.networks.outputs import DAYS, Output, Quantiles
from tickercast.networks.recent_filter import RecentFilter
from tickercast.networks.seeding import reseeded
from tickercast.networks.volatility import HISTORY

Units = tuple[int, ...]

DRIFT_FADE, SIGMA_FADE = 2, 0.5
"""The powers of the days ahead by which a correction fades. Volatility lasts far longer than a drift."""


class Correction(Layer):
    """A trunk's state -> (batch, HORIZON, 2): each coming day's drift and log volatility factor.

    It starts at zero and fades with the days ahead, as whatever the recent days can tell does.
    """

    def __init__(self, units: Units = (), **layer: Any) -> None:
        super().__init__(**layer)
        self.drift = keras.layers.Dense(HORIZON, kernel_initializer="zeros", use_bias=False)
        self.spread = keras.layers.Dense(1, kernel_initializer="zeros")

    def call(self, state: tf.Tensor, path: tf.Tensor | None = None) -> tf.Tensor:
        """The correction.

        `path` (batch, HORIZON) is what really followed, in sigmas. Only training passes it.
        """
        return tf.stack(
            [self.drifts(state, path) / DAYS**DRIFT_FADE, self.spread(state) / DAYS**SIGMA_FADE], axis=2
        )

    def drifts(self, state: tf.Tensor, path: tf.Tensor | None) -> tf.Tensor:
        return self.drift(state)


@dataclass(frozen=True)
class Family:
    trunk: Callable[[Any, Units], Any]
    """Maps the Keras tensor of days (batch, window, features) and the sizes to a state (batch, any)."""
    units: Units = ()
    window: int = 20
    epochs: int = 40
    rate: float = 3e-3
    head: Callable[..., Layer] = Correction
    output: Callable[..., Output] = Quantiles
    any_length: bool = False
    """Whether the trunk can read a shorter window too, which lets it train on mostly short ones."""

    def build(self, name: str, series: int, seed: int, base: keras.Model | None = None) -> keras.Model:
        """The whole network, with that many extra series, on the pretrained `base` or else on the filter."""
        (window, _), *shapes = signature_of(base)["inputs"].items() if base else [(BARS, [])]
        bars = keras.Input((OWN_CHANNELS + CHANNELS_PER_EXTRA * series, HISTORY), name=window)
        others = [keras.Input(shape, name=other) for other, shape in shapes]
        sigmas = RecentFilter(name="filter")(bars)
        features = DayFeatures(self.window, name="features")(bars, sigmas)
        correction = self.head(units=self.units, name="head")(self._trunk(features.shape[2], seed)(features))
        horizons = signature_of(base)["horizons"] if base else list(range(1, HORIZON + 1))
        linear = LinearCorrection(series, horizons, name="linear")
        if base is None:
            output = self.output(name="output")(sigmas, correction)
            output = linear(bars, sigmas, output) if self.output is Quantiles else output
            return keras.Model(bars, output, name=name)
        start = base([bars[:, :OWN_CHANNELS], *others])
        if self.output is Quantiles:
            outputs = CorrectedQuantiles(horizons, name="output")(start, correction)
            outputs["quantiles"] = linear(bars, sigmas, outputs["quantiles"])
        else:
            outputs = self.output(name="output")(start["spreads"][:, :HORIZON], correction)
        return keras.Model([bars, *others], outputs, name=name)

    def _trunk(self, features: int, seed: int) -> keras.Model:
        days = keras.Input((None if self.any_length else self.window, features), name="days")
        state = self.trunk(days, self.units)
        if len(state.shape) > 2:
            state = keras.layers.Flatten()(state)
        return reseeded(keras.Model(days, state, name="trunk"), seed)
