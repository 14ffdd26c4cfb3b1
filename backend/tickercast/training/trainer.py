"""One network's optimiser and compiled steps. Features are worked out once, not in every epoch."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from tickercast.families import HORIZON
from tickercast.forecasts.windows import log_bars, windows
from tickercast.prices.prices import ExtraSeries, Prices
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
        self._features = tf.function(self._features_of, [tf.TensorSpec(model.input_shape)], autograph=False)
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
        inputs = windows(log_bars(prices, extras), self.model.input_shape[2])[rows.start : rows.stop - 1]
        parts = [self._features(inputs[start : start + CHUNK]) for start in range(0, len(inputs), CHUNK)]
        days, spreads = (np.concatenate(part) for part in zip(*parts, strict=True))
        returns = following(prices.log_closes[rows.start : rows.stop])[:-1]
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

    def losses(self, examples: Examples, widths: Sequence[float] = (1.0,)) -> list[float]:
        """The loss with the spreads multiplied by each of `widths`."""
        chunks = [examples.take(slice(start, start + CHUNK)) for start in range(0, len(examples.days), CHUNK)]
        correction = tf.concat([self._correct(chunk) for chunk in chunks], axis=0)
        calibration, losses = self.model.get_layer("output").width, []
        for width in widths:
            calibration.assign(width)
            losses.append(float(self.loss(examples, correction)))
        calibration.assign(1.0)
        return losses

    def correction(self, examples: Examples, training: bool = False) -> tf.Tensor:
        state = self.model.get_layer("trunk")(examples.days, training=training)
        return self.model.get_layer("head")(state, examples.returns / examples.spreads if training else None)

    def loss(self, examples: Examples, correction: tf.Tensor) -> tf.Tensor:
        losses = self.model.get_layer("output").loss_of(examples.spreads, correction, examples.returns)
        return tf.reduce_mean(tf.reduce_sum(losses * examples.known, axis=1))

    def _features_of(self, bars: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        spreads = self.model.get_layer("filter")(bars)
        return self.model.get_layer("features")(bars, spreads), spreads

    def _descend(self, examples: Examples) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = self.loss(examples, self.correction(examples, training=True))
        self.optimizer.apply(tape.gradient(loss, self.model.trainable_variables))
        return loss
