"""A fixed account of a symbol's past, in units that suit any symbol. Nothing here is learned."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tickercast.forecasts.windows import CLOSE, OPEN, VOLUME
from tickercast.networks.layer import Layer, fading, mean_of, unmask
from tickercast.networks.pretrained.days import COMING, RECENT, weighted_sums
from tickercast.networks.pretrained.steadiness import USUAL, steadiness
from tickercast.networks.volatility import ALPHA, BETA, CALMEST, GAMMA, HISTORY, LARGEST_RETURN, PERSISTENCE

MONTHS, MONTH = 21, 26
TWO_YEARS = MONTHS * MONTH
"""The weekdays that are searched for reports, in blocks that each have their own usual move and volume."""
WEEK = 5
HALF_LIVES = (0.3, 1, 2.5, 6, 15, 40, 120)
LONG_HALF_LIVES = (250, 1e6)
"""A year, and all days alike."""
STEADIEST = 1e-7
"""The least daily spread around a trusted drift: what 32-bit floats can tell apart in a year's return."""
TYPICAL_SPREAD = 0.02
"""A stock's, by which other levels are measured."""
LARGEST_MOVE, LARGEST_STANDOUT, LARGEST_HABIT = 20.0, 12.0, 4.0
"""In usual moves. Larger ones count as these, so that one day or one bad row decides nothing."""
LARGEST_FEATURE = 5.0
"""A feature beyond this would be far from all that the network was trained on."""
SMALLEST_RATIO = 0.02
"""Added before a logarithm. A takeover can shrink the moves to about this share of what they were."""
PRIOR_DAYS = 200
"""Days of no habit at all, added to the count so that a short history claims little."""
HABIT_SCALES = np.array([8, 3, 30, 30, 5, 30, 8], np.float32)
"""They bring each habit's range over real symbols to about one."""
STEADYING = 0.3
"""A slow average of a signed series is small, and is scaled up by this power of its half-life."""
FULL_WEIGHT = 0.05
"""The share of an average's weight that must be of known days for it to count in full."""


class History(Layer):
    """Bars and past reports -> what the learned layers read, by name, batch first.

    - `features`: the state of the symbol, each near zero for an ordinary one.
    - `habits`: how it has behaved over the years, whatever its state.
    - `variances` (YEAR): each coming day's, by the volatility filter. `long_run` (1) is their limit.
    - `standouts` (4, TWO_YEARS): each day's move, gap and volume against its month's, and if it had a price.
    - `drifts`, `tick`: as in `Steadiness`.
    - `freedom` (1): how far the price is free to follow a market, and so to share its drift.
    """

    def call(self, bars: tf.Tensor, past_reports: tf.Tensor) -> dict[str, tf.Tensor]:
        returns, present = unmask(bars[:, CLOSE])
        steady = steadiness(returns[:, -RECENT:], present[:, -RECENT:])
        drift, doubt = steady.drifts[:, USUAL], 1 - steady.trust
        moves = tf.clip_by_value(returns - drift * present, -LARGEST_RETURN, LARGEST_RETURN)
        sizes = tf.abs(moves)

        weights = fading(HISTORY, LONG_HALF_LIVES)
        days, least = tf.matmul(present, weights) + 1e-4, CALMEST * doubt + STEADIEST
        usual = tf.matmul(sizes, weights) / days + least
        long_runs = tf.matmul(tf.square(moves), weights) / days + tf.square(least)
        days, long_run = days[:, 1:], long_runs[:, 1:]
        variances = _filtered(moves[:, -RECENT:], present[:, -RECENT:], long_run)
        unit = tf.sqrt(variances[:, :1])

        values, known = unmask(bars[:, :, -TWO_YEARS:])
        reports = past_reports[:, -RECENT:] + past_reports[:, -RECENT - 1 : -1]
        habits = _habits(moves / usual[:, 1:], present, days)
        levels = [usual, tf.sqrt(long_runs), tf.abs(drift) + unit, steady.tick + unit]
        features = [
            _log(tf.concat([tf.concat(levels, 1) / unit, unit / TYPICAL_SPREAD, days / HISTORY], 1)),
            steady.trust,
            habits[:, :-2],
            *_averages(values[:, :, -RECENT:], known[:, :, -RECENT:], drift, unit, steady.moved, reports),
        ]
        return {
            "features": tf.clip_by_value(tf.concat(features, 1), -LARGEST_FEATURE, LARGEST_FEATURE),
            "habits": tf.concat([habits, tf.tanh(tf.math.log(unit / TYPICAL_SPREAD))], 1),
            "variances": variances,
            "long_run": long_run,
            "standouts": _standouts(values, known, sizes[:, -TWO_YEARS:]),
            "drifts": steady.drifts,
            "tick": steady.tick,
            "freedom": doubt * tf.square(steady.liveliness),
        }


def _filtered(moves: tf.Tensor, present: tf.Tensor, long_run: tf.Tensor) -> tf.Tensor:
    """The variances of the families' GJR-GARCH filter, here around the drift and for a year."""
    shocks = tf.square(moves) * (ALPHA + GAMMA * tf.cast(moves < 0, tf.float32))
    surprises = shocks - (PERSISTENCE - BETA) * long_run * present
    excess = tf.matmul(surprises, fading(RECENT, [np.log(0.5) / np.log(BETA)]))
    return long_run + excess * PERSISTENCE ** (COMING - 1)


def _averages(
    values: tf.Tensor,
    known: tf.Tensor,
    drift: tf.Tensor,
    unit: tf.Tensor,
    moved: tf.Tensor,
    reports: tf.Tensor,
) -> list[tf.Tensor]:
    """Moving averages of the recent bars at several speeds, and which columns the file has."""
    prices = (values[:, :VOLUME] - drift[:, None] * known[:, :VOLUME]) / unit[:, None]
    gaps, high, low, moves = tf.unstack(tf.clip_by_value(prices, -LARGEST_MOVE, LARGEST_MOVE), axis=1)
    has_open, has_high, has_low, has_close, has_volume = tf.unstack(known, axis=1)
    has_range = has_high * has_low * tf.cast(high > low, tf.float32)
    volume = (values[:, VOLUME] - mean_of(values[:, VOLUME], has_volume)) * has_volume
    sizes, ranges, ordinary = tf.abs(moves), (high - low) * has_range, tf.nn.relu(1 - reports)
    magnitudes = [
        (sizes, has_close),
        (tf.sqrt(sizes), has_close),
        (tf.square(moves), has_close),
        (ranges, has_range),
        (tf.sqrt(ranges), has_range),
        (tf.abs(gaps), has_open),
        (sizes * ordinary, has_close * ordinary),
        (ranges * ordinary, has_range * ordinary),
    ]
    signed = [
        (moves, has_close),
        (has_close - moved, has_close),
        ((2 * moves - high - low) * has_range, has_range),
        (gaps, has_open),
        (volume, has_volume),
        (tf.abs(volume), has_volume),
        (reports, has_close),
    ]
    series, counted = zip(*magnitudes, *signed, strict=True)
    seen = _moving(counted)
    averages, split = _moving(series) / (seen + 1e-3), len(magnitudes) * len(HALF_LIVES)
    return [
        _log(averages[:, :split]) * tf.minimum(seen[:, :split] / FULL_WEIGHT, 1.0),
        averages[:, split:] * np.tile(np.array(HALF_LIVES, np.float32) + 1, len(signed)) ** STEADYING,
        tf.reduce_max(known[:, :, -WEEK:], axis=2) - 1,
    ]


def _moving(series: Sequence[tf.Tensor]) -> tf.Tensor:
    weights = fading(RECENT, HALF_LIVES)
    return tf.reshape(weighted_sums(series, weights / weights.sum(0)), (-1, len(series) * len(HALF_LIVES)))


def _habits(moves: tf.Tensor, present: tf.Tensor, days: tf.Tensor) -> tf.Tensor:
    """Follow-through in a day and in a week, unrest after falls, clustering, skew, unrest in falls, trend."""
    moves = tf.clip_by_value(moves, -LARGEST_HABIT, LARGEST_HABIT)
    sizes, in_weeks = tf.abs(moves), np.ones((WEEK, 1), np.float32)
    weeks, unrest = (
        tf.reshape(tf.matmul(tf.reshape(daily, (-1, WEEK)), weights), (-1, HISTORY // WEEK))
        for daily, weights in ((moves, in_weeks), (sizes - present, in_weeks / WEEK))
    )
    sums = [
        _total(moves[:, 1:] * moves[:, :-1]),
        _total(tf.square(weeks)) - _total(tf.square(moves)),
        _total(unrest[:, 1:] * weeks[:, :-1]),
        _total(unrest[:, 1:] * unrest[:, :-1]),
        _total(moves * sizes),
        _total(unrest * weeks),
        _total(weeks),
    ]
    return tf.tanh(tf.concat(sums, 1) / (days + PRIOR_DAYS) * HABIT_SCALES)


def _standouts(values: tf.Tensor, known: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    sizes, gaps, volume, present, has_volume = (
        tf.reshape(series, (-1, MONTH))
        for series in (sizes, values[:, OPEN], values[:, VOLUME], known[:, CLOSE], known[:, VOLUME])
    )
    usual = mean_of(sizes, present) + CALMEST
    parts = sizes / usual, tf.abs(gaps) / usual, (volume - mean_of(volume, has_volume)) * has_volume, present
    flat = tf.concat([tf.reshape(part, (-1, TWO_YEARS)) for part in parts], 1)
    return tf.reshape(tf.minimum(flat, LARGEST_STANDOUT), (-1, len(parts), TWO_YEARS))


def _total(days: tf.Tensor) -> tf.Tensor:
    """(batch, days) -> (batch, 1). A product is far quicker than a reduction, in LiteRT and in a browser."""
    return tf.matmul(days, np.ones((days.shape[1], 1), np.float32))


def _log(ratios: tf.Tensor) -> tf.Tensor:
    return tf.math.log(ratios + SMALLEST_RATIO)
