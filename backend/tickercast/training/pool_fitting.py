"""Fit the pooled network."""

import time
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.networks import pretrained
from tickercast.networks.layer import mean_of
from tickercast.networks.network import Network
from tickercast.networks.outputs import DAYS, RUNNING_TOTAL, pinball
from tickercast.networks.volatility import CALMEST, returns_of
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.support.quiet import silenced
from tickercast.training.pooling import Pool

BATCH = 512
EPOCHS = 2
RATE = 5e-3
WEIGHT_DECAY = 0.2
POINTS_ON_CURVE = 30
LARGEST_SURPRISE = 15
"""In spreads. A larger move is far more often a bad row than a price."""
DRIFT_KEPT = 0.5
"""Symbols that still trade have risen more than those that one could have picked at the time."""


def fit_pool(pool: Pool, epochs: int, rate: float, seed: int) -> tuple[Network, list[float]]:
    """The network, and its mean loss over each equal part of training."""
    started = time.perf_counter()
    keras.utils.set_random_seed(seed)
    model, random = pretrained.build(), np.random.default_rng(seed)
    steps = max(epochs * len(pool) // BATCH, POINTS_ON_CURVE)
    step = _compiled_step(model, rate, steps)
    with silenced():
        losses = [float(step(*pool.draw(BATCH, random)))]
    losses += [float(step(*pool.draw(BATCH, random))) for _ in track(range(1, steps), "Pretraining", steps)]
    curve = [float(part.mean()) for part in np.array_split(losses, POINTS_ON_CURVE)]
    if not curve[-1] < 1.5 * curve[0]:
        raise TickercastError(f"The loss diverged at a rate of {rate:g}. Lower --rate.")
    drift = model.get_layer("lean").drift
    drift.assign(drift * DRIFT_KEPT)
    return Network("pretrained", model, pool.last_date, seconds=time.perf_counter() - started), curve


def _compiled_step(model: keras.Model, rate: float, steps: int) -> Callable[..., Any]:
    rates = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=rate, warmup_steps=steps // 20)
    optimizer = keras.optimizers.AdamW(rates, weight_decay=WEIGHT_DECAY, global_clipnorm=1.0)
    optimizer.exclude_from_weight_decay(var_names=["bias", "mix", "drift", "skew"])
    optimizer.build(model.trainable_variables)

    def step(bars: tf.Tensor, outcomes: tf.Tensor) -> tf.Tensor:
        scales = tf.sqrt(tf.matmul(tf.square(model.get_layer("filter")(bars)), RUNNING_TOTAL))
        known = tf.abs(outcomes) < LARGEST_SURPRISE * scales
        weights = tf.cast(known, tf.float32) * _importance(bars)
        with tf.GradientTape() as tape:
            losses = pinball(model(bars, training=True), tf.where(known, outcomes, 0.0))
            loss = tf.reduce_sum(losses * weights) / BATCH
        optimizer.apply(tape.gradient(loss, model.trainable_variables))
        return loss

    compiled: Callable[..., Any] = tf.function(step, autograph=False, jit_compile=True)
    return compiled


def _importance(bars: tf.Tensor) -> tf.Tensor:
    """Each symbol counts alike, so its wild times count more. Far days count less: their outcomes overlap."""
    returns, present = returns_of(bars)
    return tf.math.rsqrt(mean_of(tf.square(returns), present) + CALMEST**2) * DAYS**-1.5 / np.sum(1 / DAYS)
