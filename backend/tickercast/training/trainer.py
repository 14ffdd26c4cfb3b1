"""One network's optimiser and compiled steps. Features are worked out once, not in every epoch."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.inputs import ModelInputs
from tickercast.networks.network import graph_of
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import PRETRAINED
from tickercast.support.arrays import Floats
from tickercast.training.examples import Examples, following

BATCH = 128
CHUNK = 512
FEWEST_DAYS = 5
"""A trunk of any length trains on the last n days or more in 5 of n batches. Old days cost as much as
recent ones and tell far less, so a window of 64 takes under a third of the time, and every day is still seen.
"""
LARGEST_SURPRISE = 10
"""In spreads. One jump after a halt would otherwise outweigh every other held-out day."""

State = list[Floats]
"""The model's variables, then the optimiser's."""


class Trainer:
    def __init__(self, model: keras.Model) -> None:
        self.model = model
        self.optimizer = keras.optimizers.Adam(global_clipnorm=1.0)
        self.optimizer.build(model.trainable_variables)
        self.untrained = self.state()
        self._variables = [*model.variables, *self.optimizer.variables]
        days = tf.TensorSpec(model.get_layer("trunk").input_shape)
        examples = [Examples(days, *[tf.TensorSpec((None, HORIZON))] * 3)]
        bars = tf.TensorSpec(model.inputs[0].shape)
        self._features = tf.function(self._features_of, [bars], autograph=False)
        self._base = next((layer for layer in model.layers if layer.name == PRETRAINED), None)
        self._correct = tf.function(self.correction, examples, autograph=False)
        self._step = tf.function(self._descend, examples, autograph=False)
        self._any_length = days.shape[1] is None

    def state(self) -> State:
        return [variable.value.numpy() for variable in (*self.model.variables, *self.optimizer.variables)]

    def restore(self, state: State) -> None:
        for variable, value in zip(self._variables, state, strict=True):
            variable.value.assign(value)

    def examples(self, prices: Prices, extras: Sequence[ExtraSeries], rows: range) -> Examples:
        """An example for each of `rows` but the last, whose targets end with them."""
        origins, window = np.arange(rows.start, rows.stop - 1), self.model.inputs[0]
        inputs = ModelInputs(prices, {window.name: window.shape[1:]}, extras, rows.start)
        chunks = np.split(origins, range(CHUNK, len(origins), CHUNK))
        parts = [self._features(inputs.at(chunk)[window.name]) for chunk in chunks]
        days, spreads = (np.concatenate(part) for part in zip(*parts, strict=True))
        returns = following(prices.log_closes[rows.start : rows.stop])[:-1]
        if self._base is not None:
            start = graph_of(self._base).forecast(PRETRAINED, prices, origins).up_to(HORIZON)
            assert start.spreads is not None
            drifts = np.diff(start.quantiles[:, :, MEDIAN], prepend=0).astype(np.float32)
            spreads, returns = start.spreads, returns - drifts
        limit = LARGEST_SURPRISE * spreads
        known = np.isfinite(returns).astype(np.float32)
        return Examples(days, spreads, np.clip(np.nan_to_num(returns), -limit, limit), known)

    def epoch(self, examples: Examples, random: np.random.Generator) -> float:
        order = random.permutation(len(examples.days))
        batches = np.array_split(order, -(-len(order) // BATCH))
        return float(np.mean([self.step(examples.take(batch), random) for batch in batches]))

    def step(self, batch: Examples, random: np.random.Generator) -> float:
        if self._any_length:
            days = int(FEWEST_DAYS / (1 - random.random()))
            batch = batch._replace(days=batch.days[:, -days:])
        return float(self._step(batch))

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
        return self.model.get_layer("head")(state, examples.returns / examples.spreads if training else None)

    def loss(self, examples: Examples, correction: tf.Tensor) -> tf.Tensor:
        return tf.reduce_mean(self._losses(examples, correction))

    def _losses(self, examples: Examples, correction: tf.Tensor) -> tf.Tensor:
        losses = self.model.get_layer("output").loss_of(examples.spreads, correction, examples.returns)
        return tf.reduce_sum(losses * examples.known, axis=1)

    def _features_of(self, bars: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        spreads = self.model.get_layer("filter")(bars)
        return self.model.get_layer("features")(bars, spreads), spreads

    def _descend(self, examples: Examples) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = self.loss(examples, self.correction(examples, training=True))
        self.optimizer.apply(tape.gradient(loss, self.model.trainable_variables))
        return loss
