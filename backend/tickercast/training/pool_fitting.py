"""Fit the pretrained network to a pool of symbols."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.networks import pretrained
from tickercast.networks.network import Network
from tickercast.networks.outputs import pinball
from tickercast.networks.pretrained.days import DAYS_AHEAD, HORIZONS, UP_TO_HORIZONS
from tickercast.networks.pretrained.quantiles import SHAPES
from tickercast.prices.prices import Prices
from tickercast.registry import lite
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.support.quiet import silenced
from tickercast.training.pooling import Pool, hide_from_examples, hide_from_runs
from tickercast.training.saving import as_lite

Batch = tuple[list[Floats], list[Floats], Floats]
"""What `history` gave, the other inputs, and the returns that followed."""

BATCH, RUNS_SHUFFLED, RUNS_A_CALL = 512, 2048, 8
EPOCHS = 1
RATE = 5e-3
WEIGHT_DECAY = 0.5
UNDECAYED = re.compile("bias|mix|drift|skew|timing|reaction|special")
"""The few weights whose right value is not near zero."""
POINTS_ON_CURVE = 30
DIVERGED = 1.5
"""Times the first loss."""
LARGEST_SURPRISE = 15
"""In standard deviations. A larger move counts as this in the loss shown, and pulls no harder anyway."""
NARROWEST_SCALE = 3
"""A loss is in units of the symbol's long-run volatility, so that its wild times count more, or of this many
times tomorrow's if that is less, so that a pinned stock still counts."""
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
"""Each day's own move is scored too, a little, so that its volatility means what it says."""
_UPPER = list(LEVELS).index(0.95)
_DAY_LEVELS = np.isin(LEVELS, (0.7, 0.9, 0.95))


def fit_pool(symbols: Sequence[Prices], epochs: int, rate: float, seed: int) -> tuple[Network, list[float]]:
    """The network, and its mean loss over each equal part of training."""
    started = time.perf_counter()
    keras.utils.set_random_seed(seed)
    model, random = pretrained.build(), np.random.default_rng(seed)
    pool = Pool(symbols, random)
    runs = np.concatenate([pool.epoch(random) for _ in range(epochs)])
    steps = max(pool.examples_in(runs) // BATCH, POINTS_ON_CURVE)
    step, batches = _compiled_step(model, rate, steps), _batches(model, pool, runs, random)
    with silenced():
        losses = [float(step(*next(batches)))]
    losses += [float(step(*next(batches))) for _ in track(range(1, steps), "Pretraining", steps)]
    curve = [float(part.mean()) for part in np.array_split(losses, POINTS_ON_CURVE)]
    if not curve[-1] < DIVERGED * curve[0]:
        raise TickercastError(f"The loss diverged at a rate of {rate:g}. Lower `rate`.")
    premium = model.get_layer("output").premium
    premium.assign(premium * DRIFT_KEPT)
    # Keras can't save a model once another has been cut from its layers, so the weights go to a fresh one.
    fresh = pretrained.build()
    fresh.set_weights(model.get_weights())
    return Network("pretrained", fresh, pool.last_date, seconds=time.perf_counter() - started), curve


def _batches(model: keras.Model, pool: Pool, runs: Ints, random: np.random.Generator) -> Iterator[Batch]:
    """Batches without end. Each run's features are made in one pass, and many runs' days are shuffled."""
    # LiteRT makes the features four times as fast as TensorFlow.
    history = as_lite(keras.Model(model.inputs[:2], model.get_layer("history").output))
    for chosen in cycle(np.array_split(runs, -(-len(runs) // RUNS_SHUFFLED))):
        drawn = pool.runs(chosen)
        hide_from_runs(drawn, random)
        calls = (slice(start, start + RUNS_A_CALL) for start in range(0, len(chosen), RUNS_A_CALL))
        parts = [lite.run(history, *(window[call] for window in drawn.windows.values())) for call in calls]
        features = [np.concatenate(output) for output in zip(*parts, strict=True)]
        order = random.permutation(len(drawn.rows))
        for batch in np.resize(order, (max(len(order) // BATCH, 1), BATCH)):
            others, returns = pool.ahead(drawn.origins[batch])
            hide_from_examples(others, drawn.has_next_date[batch], random)
            yield [rows[drawn.rows[batch]] for rows in features], list(others.values()), returns


def _compiled_step(model: keras.Model, rate: float, steps: int) -> Callable[..., Any]:
    """One step on the layers after `history`, which has nothing to learn."""
    fixed = model.get_layer("history")
    learned = keras.Model([fixed.output, model.inputs[2:]], model.output)
    long_run = sorted(fixed.compute_output_spec(*fixed.input)).index("long_run_variance")
    weights = model.trainable_variables
    rates = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=rate, warmup_steps=steps // 20)
    optimizer = keras.optimizers.AdamW(rates, weight_decay=WEIGHT_DECAY, global_clipnorm=1.0)
    optimizer.exclude_from_weight_decay([weight for weight in weights if UNDECAYED.search(weight.path)])
    optimizer.build(weights)

    def step(history: list[tf.Tensor], others: list[tf.Tensor], returns: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            outputs = learned([history, others], training=True)
            loss = _loss(outputs, tf.sqrt(history[long_run]), returns)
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

    widths = tf.stop_gradient(quantiles[:, :, _UPPER] - medians)
    furthest = LARGEST_SURPRISE * widths
    outcomes = medians + tf.clip_by_value(tf.matmul(returns, UP_TO_HORIZONS) - medians, -furthest, furthest)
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
