"""One network's optimiser and compiled steps. Features are worked out once, not in every epoch."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.inputs import ModelInputs
from tickercast.networks.corrected import CorrectedQuantiles
from tickercast.networks.linear import LinearCorrection
from tickercast.networks.network import graph_of
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED
from tickercast.support.arrays import Floats, Ints
from tickercast.training.adam import Adam
from tickercast.training.examples import Examples, following

BATCH = 128
"""Always exactly this many. With a fixed size, a loop's gradient needs far fewer operations."""
CHUNK = 512
FEWEST_DAYS = 3
"""A trunk of any length trains on the last n days or more in 3 of n batches. Old days cost as much as
recent ones and tell far less, so a window of 64 takes a fifth of the time, and every day is still seen.
"""
LARGEST_SURPRISE = 10
"""In sigmas. One jump after a halt would otherwise outweigh every other held-out day."""

State = list[Floats]
"""The model's variables, then the optimiser's."""


class Trainer:
    def __init__(self, model: keras.Model) -> None:
        self.model = model
        self._base = next((layer for layer in model.layers if layer.name == PRETRAINED), None)
        self.linear = next((layer for layer in model.layers if isinstance(layer, LinearCorrection)), None)
        """A classifier has none, and nor has a model from an earlier release."""
        # Keras loses a nested layer's `trainable` in loading, so the base is kept still by leaving it out.
        learned = [
            *model.get_layer("trunk").trainable_variables,
            *model.get_layer("head").trainable_variables,
        ]
        self._learned = [place for place, one in enumerate(model.variables) if id(one) in map(id, learned)]
        self.optimizer = Adam(learned)
        self._variables = [*(variable.value for variable in model.variables), *self.optimizer.variables]
        frozen = {id(variable.value) for variable in self._base.variables} if self._base else set()
        self._changing = [place for place, one in enumerate(self._variables) if id(one) not in frozen]
        self.untrained = [variable.numpy() for variable in self._variables]
        days = model.get_layer("trunk").input_shape[1:]
        bars = tf.TensorSpec(model.inputs[0].shape)
        self._features = tf.function(self._features_of, [bars], autograph=False)
        self._correct = tf.function(self.correction, [_specs(None, days)], autograph=False)
        self._step = tf.function(self._descend, [_specs(BATCH, days)], autograph=False)
        self._any_length = days[0] is None

    def state(self) -> State:
        return _with(self.untrained, {place: self._variables[place].numpy() for place in self._changing})

    def restore(self, state: State) -> None:
        if len(state) != len(self._variables):
            raise ValueError("The state is another network's.")
        for place in self._changing:
            self._variables[place].assign(state[place], read_value=False)

    def examples(self, prices: Prices, extras: Sequence[ExtraSeries], rows: range) -> Examples:
        """An example for each of `rows` but the last, whose targets end with them."""
        origins = np.arange(rows.start, rows.stop - 1)
        days, sigmas, *_ = self._features_at(prices, extras, origins)
        returns = following(prices.log_closes[rows.start : rows.stop])[:-1]
        if self._base is not None:
            start = graph_of(self._base).forecast(PRETRAINED, prices, origins).up_to(HORIZON)
            assert start.sigmas is not None
            drifts = np.diff(start.quantiles[:, :, MEDIAN], prepend=0).astype(np.float32)
            sigmas, returns = start.sigmas, returns - drifts
        limit = LARGEST_SURPRISE * sigmas
        known = np.isfinite(returns).astype(np.float32)
        return Examples(days, sigmas, np.clip(np.nan_to_num(returns), -limit, limit), known)

    def readings(self, prices: Prices, extras: Sequence[ExtraSeries], origins: Ints) -> list[Floats]:
        """What the linear terms read at each origin, and where that is known."""
        return self._features_at(prices, extras, origins)[2:]

    def remove_calibration(self) -> None:
        """Leave the network's own correction whole, and alone."""
        output = self.model.get_layer("output")
        output.width.assign(1.0)
        if isinstance(output, CorrectedQuantiles):
            output.trust.assign([1.0, 1.0])
        if self.linear:
            self.linear.effects.assign(np.zeros(self.linear.effects.shape))

    def epoch(self, examples: Examples, random: np.random.Generator) -> tuple[float, State, State]:
        """One pass. Gives its loss, the state after it, and that with its steps' less noisy mean weights."""
        order = random.permutation(len(examples.days))
        batches = np.resize(order, (-(-len(order) // BATCH), BATCH))
        totals: list[Any] = [0] * (1 + len(self._learned))
        for batch in batches:
            totals = list(map(np.add, totals, self.step(examples.take(batch), random)))
        loss, *means = (total / len(batches) for total in totals)
        latest = self.state()
        return float(loss), latest, _with(latest, dict(zip(self._learned, means, strict=True)))

    def step(self, batch: Examples, random: np.random.Generator) -> list[Floats]:
        """Learn from one batch. Gives its loss and then the new weights, which are slow to read singly."""
        if self._any_length:
            days = int(FEWEST_DAYS / (1 - random.random()))
            batch = batch._replace(days=batch.days[:, -days:])
        return [result.numpy() for result in self._step(batch)]

    def mean_loss(self, examples: Examples) -> float:
        return float(self.losses(examples, self.corrections(examples)).mean())

    def corrections(self, examples: Examples) -> Floats:
        chunks = [examples.take(slice(start, start + CHUNK)) for start in range(0, len(examples.days), CHUNK)]
        return np.concatenate([self._correct(chunk) for chunk in chunks])

    def losses(self, examples: Examples, corrections: Floats) -> Floats:
        """Each example's."""
        return np.asarray(self._losses(examples, tf.constant(corrections)))

    def correction(self, examples: Examples, training: bool = False) -> tf.Tensor:
        state = self.model.get_layer("trunk")(examples.days, training=training)
        return self.model.get_layer("head")(state, examples.returns / examples.sigmas if training else None)

    def loss(self, examples: Examples, correction: tf.Tensor) -> tf.Tensor:
        return tf.reduce_mean(self._losses(examples, correction))

    def _losses(self, examples: Examples, correction: tf.Tensor) -> tf.Tensor:
        losses = self.model.get_layer("output").loss_of(examples.sigmas, correction, examples.returns)
        return tf.reduce_sum(losses * examples.known, axis=1)

    def _features_at(self, prices: Prices, extras: Sequence[ExtraSeries], origins: Ints) -> list[Floats]:
        window = self.model.inputs[0]
        inputs = ModelInputs(prices, {window.name: window.shape[1:]}, extras, int(origins[0]))
        chunks = np.split(origins, range(CHUNK, len(origins), CHUNK))
        parts = [self._features(inputs.at(chunk)[window.name]) for chunk in chunks]
        return [np.concatenate(part) for part in zip(*parts, strict=True)]

    def _features_of(self, bars: tf.Tensor) -> list[tf.Tensor]:
        sigmas = self.model.get_layer("filter")(bars)
        readings = self.linear.readings(bars, sigmas) if self.linear else ()
        return [self.model.get_layer("features")(bars, sigmas), sigmas, *readings]

    def _descend(self, examples: Examples) -> list[tf.Tensor]:
        with tf.GradientTape() as tape:
            loss = self.loss(examples, self.correction(examples, training=True))
        self.optimizer.descend(tape, loss)
        return [loss, *(self._variables[place].read_value() for place in self._learned)]


def _with(state: State, changes: dict[int, Floats]) -> State:
    return [changes.get(place, value) for place, value in enumerate(state)]


def _specs(batch: int | None, days: tuple[int | None, int]) -> Examples:
    return Examples(tf.TensorSpec((batch, *days)), *[tf.TensorSpec((batch, HORIZON))] * 3)
