"""Fit the pooled network."""

import time
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks import pretrained
from tickercast.networks.network import Network
from tickercast.networks.outputs import RUNNING_TOTAL, pinball
from tickercast.prices.prices import Prices
from tickercast.progress import track
from tickercast.training.pooling import Pool

BATCH = 512
EPOCHS = 3
RATE = 3e-3
POINTS_ON_CURVE = 30


def pretrain(
    symbols: Sequence[Prices], epochs: int, rate: float, seed: int
) -> tuple[Network, dict[str, list[float]]]:
    started = time.perf_counter()
    keras.utils.set_random_seed(seed)
    model, pool, random = pretrained.build(), Pool(symbols), np.random.default_rng(seed)
    steps = max(epochs * len(pool) // BATCH, POINTS_ON_CURVE)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps, warmup_target=rate, warmup_steps=steps // 20
    )
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=0.05, global_clipnorm=1.0)
    optimizer.build(model.trainable_variables)

    def step(bars: tf.Tensor, outcomes: tf.Tensor) -> tf.Tensor:
        scales = tf.sqrt(tf.matmul(tf.square(model.get_layer("filter")(bars)), RUNNING_TOTAL))
        known = tf.abs(outcomes) < 15 * scales
        with tf.GradientTape() as tape:
            losses = pinball(model(bars, training=True), tf.where(known, outcomes, 0.0)) / scales
            loss = tf.reduce_mean(losses * tf.cast(known, tf.float32))
        optimizer.apply(tape.gradient(loss, model.trainable_variables))
        return loss

    compiled = tf.function(step, autograph=False, jit_compile=True)
    losses = [float(compiled(*pool.draw(BATCH, random))) for _ in track(range(steps), "Pretraining", steps)]
    history = {"loss": [float(part.mean()) for part in np.array_split(np.array(losses), POINTS_ON_CURVE)]}
    cutoff = max(prices.dates[-1] for prices in symbols)
    return Network("pretrained", model, cutoff, seconds=time.perf_counter() - started), history
