"""Fit the pooled network."""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.forecasts.signature import WEEKDAYS
from tickercast.networks import pretrained
from tickercast.networks.network import Network
from tickercast.networks.outputs import pinball
from tickercast.networks.pretrained.days import DAYS_AHEAD, HORIZONS
from tickercast.networks.pretrained.fan import SHAPES
from tickercast.prices.prices import Prices
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.support.quiet import silenced
from tickercast.training.pooling import Inputs, Pool

BATCH = 512
EPOCHS = 2
RATE = 5e-3
WEIGHT_DECAY = 0.5
UNDECAYED = re.compile("bias|mix|drift|skew|timing|inverse|reaction")
"""The few weights whose right value is not near zero."""
POINTS_ON_CURVE = 30
DIVERGED = 1.5
"""Times the first loss."""
LARGEST_SURPRISE = 15
"""In sigmas. A larger move counts as this in the loss shown. It pulls on the weights no harder anyway."""
NARROWEST_SCALE = 3
"""A loss is in units of the symbol's long-run sigma, so that its wild times count more, or of this many of
tomorrow's sigmas if that is less, so that a pinned stock still counts."""
WIDEST_SCALE = 5
"""No forecast counts as wider than this many of those units, or one odd series would drown its batch."""
DRIFT_KEPT = 0.75
"""Symbols that still trade have risen more than those that one could have picked at the time."""

MONTH, FAR_HORIZON, FAR_DAY, DAYS_SHARE = 20, 0.1, 0.03, 0.15
NEAR_TOTAL = 3.6
"""The sum of 1/day over a month, which keeps the first month's loss near that of one day."""
HORIZON_WEIGHTS = (
    np.diff(HORIZONS, prepend=0) * HORIZONS**-1.5 * np.where(HORIZONS > MONTH, FAR_HORIZON, 1) / NEAR_TOTAL
)
"""Each horizon stands for the days since the last. Far ones count less: their outcomes overlap, and with
more say they teach the network the course of the few crises that it saw."""
DAY_WEIGHTS = np.where(DAYS_AHEAD > MONTH, FAR_DAY, 1) / (DAYS_AHEAD + 5)
DAY_WEIGHTS *= DAYS_SHARE / DAY_WEIGHTS.sum()
"""Each day's own move is scored too, a little, so that `spreads` mean what they say."""
_UPPER = list(LEVELS).index(0.95)
_DAY_LEVELS = np.isin(LEVELS, (0.7, 0.9, 0.95))


def fit_pool(symbols: Sequence[Prices], epochs: int, rate: float, seed: int) -> tuple[Network, list[float]]:
    """The network, and its mean loss over each equal part of training."""
    started = time.perf_counter()
    keras.utils.set_random_seed(seed)
    model, random = pretrained.build(), np.random.default_rng(seed)
    pool = Pool(symbols, random)
    steps = max(epochs * pool.real_rows // BATCH, POINTS_ON_CURVE)
    step = _compiled_step(model, rate, steps)
    with silenced():
        losses = [float(step(*pool.draw(BATCH, random)))]
    losses += [float(step(*pool.draw(BATCH, random))) for _ in track(range(1, steps), "Pretraining", steps)]
    curve = [float(part.mean()) for part in np.array_split(losses, POINTS_ON_CURVE)]
    if not curve[-1] < DIVERGED * curve[0]:
        raise TickercastError(f"The loss diverged at a rate of {rate:g}. Lower `rate`.")
    premium = model.get_layer("fan").premium
    premium.assign(premium * DRIFT_KEPT)
    return Network("pretrained", model, pool.last_date, seconds=time.perf_counter() - started), curve


def _compiled_step(model: keras.Model, rate: float, steps: int) -> Callable[..., Any]:
    weights = model.trainable_variables
    rates = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=rate, warmup_steps=steps // 20)
    optimizer = keras.optimizers.AdamW(rates, weight_decay=WEIGHT_DECAY, global_clipnorm=1.0)
    optimizer.exclude_from_weight_decay([weight for weight in weights if UNDECAYED.search(weight.path)])
    optimizer.build(weights)

    def step(inputs: Inputs, returns: tf.Tensor) -> tf.Tensor:
        long_run = model.get_layer("history")(inputs[WEEKDAYS], inputs["past_reports"])["long_run"]
        with tf.GradientTape() as tape:
            outputs = model([inputs[name] for name in pretrained.INPUTS], training=True)
            loss = _loss(outputs, tf.sqrt(long_run), returns)
        optimizer.apply(tape.gradient(loss, weights))
        return loss

    compiled: Callable[..., Any] = tf.function(step, autograph=False, jit_compile=True)
    return compiled


def _loss(outputs: dict[str, tf.Tensor], long_run_sigma: tf.Tensor, returns: tf.Tensor) -> tf.Tensor:
    """The pinball loss of the return to each horizon, and of the size of each day's own move."""
    quantiles, sigmas = outputs["quantiles"], outputs["spreads"]
    known = tf.cast(tf.math.is_finite(returns), tf.float32)
    returns = tf.math.multiply_no_nan(returns, known)
    medians, fixed_sigmas = tf.stop_gradient(quantiles[:, :, MEDIAN]), tf.stop_gradient(sigmas)

    so_far = (DAYS_AHEAD[:, None] <= HORIZONS).astype(np.float32)
    widths = tf.stop_gradient(quantiles[:, :, _UPPER] - medians)
    furthest = LARGEST_SURPRISE * widths
    outcomes = medians + tf.clip_by_value(tf.matmul(returns, so_far) - medians, -furthest, furthest)
    reached = tf.gather(known, HORIZONS.astype(int) - 1, axis=1)
    of_horizons = pinball(quantiles, outcomes) * reached * HORIZON_WEIGHTS

    sizes = tf.minimum(tf.abs(returns - medians[:, :1]), LARGEST_SURPRISE * fixed_sigmas)
    of_sizes = [
        (2 * level - 1) * (sizes - score * sigmas) + tf.nn.relu(score * sigmas - sizes)
        for level, score in zip(LEVELS[_DAY_LEVELS], SHAPES[0, _DAY_LEVELS], strict=True)
    ]
    of_days = tf.add_n(of_sizes) / len(of_sizes) * known * DAY_WEIGHTS

    scales = tf.minimum(long_run_sigma, NARROWEST_SCALE * fixed_sigmas[:, :1])
    of_horizons /= tf.maximum(scales, widths / (WIDEST_SCALE * HORIZONS**0.5))
    of_days /= tf.maximum(scales, fixed_sigmas / WIDEST_SCALE)
    return (tf.reduce_sum(of_horizons) + tf.reduce_sum(of_days)) / BATCH
