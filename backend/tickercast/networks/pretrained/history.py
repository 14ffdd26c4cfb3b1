"""A fixed account of a symbol's past, in units that suit any symbol. Nothing here is learned."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tickercast.forecasts.windows import CLOSE, OPEN, VOLUME
from tickercast.networks.layer import Layer, fading
from tickercast.networks.pretrained.days import DAYS_AHEAD, RECENT, centred, known_of, total, weighted_sums
from tickercast.networks.pretrained.odd_assets import SHORT_HALF_LIVES, USUAL, odd_asset
from tickercast.networks.volatility import ALPHA, BETA, CALMEST, GAMMA, HISTORY, LARGEST_RETURN, PERSISTENCE

MONTHS, MONTH = 21, 26
TWO_YEARS = MONTHS * MONTH
"""The weekdays that are searched for reports, in blocks that each have their own usual move and volume."""
WEEK, WEEKS_AT_ONCE = 5, 8
HALF_LIVES = (0.3, 1, 2.5, 6, 15, 60)
LONG_HALF_LIFE = 250
"""A year. The filter tends to the geometric mean of the variance at this pace and that of all days alike."""
DRIFT_HALF_LIVES = (*SHORT_HALF_LIVES, LONG_HALF_LIFE, np.inf)
_TO_STEPS = (np.eye(len(DRIFT_HALF_LIVES)) - np.eye(len(DRIFT_HALF_LIVES), k=-1)).astype(np.float32)
_STEP_SCALES = np.array([*(4 * np.sqrt(DRIFT_HALF_LIVES[:-1])), 1], np.float32)
"""Noise alone sets a mean apart from one twice as slow by a quarter of a sigma over its half-life's root."""
STEADIEST = 1e-7
"""The least daily volatility around a trusted drift: what 32-bit floats can tell apart in a year's return."""
TYPICAL_SIGMA = 0.02
"""A stock's, by which other levels are measured."""
LARGEST_MOVE, LARGEST_EVENT, LARGEST_SCORE = 20.0, 12.0, 4.0
"""In usual moves. Larger ones count as these, so that one day or one bad row decides nothing."""
EVENT_MOVE, EVENT_GAP, EVENT_VOLUME, USUAL_VOLUME = 0.8, 0.55, 1.3, 0.4
EVENT_FROM = 1.75
"""How a day's move, gap and log volume add up to its standing out, as a network that learned them set them.
It takes a move of over twice the usual, or a usual one on twice the volume."""
NARROWEST_RANGE = 1e-4
"""In sigmas. A bar with less is one price repeated."""
LARGEST_FEATURE = 5.0
"""A feature beyond this would be far from all that the network was trained on."""
SMALLEST_RATIO = 0.02
"""Added before a logarithm. A takeover can shrink the moves to about this share of what they were."""
PRIOR_DAYS = 200
"""Days of no pattern at all, added to the count so that a short history claims little."""
STATISTIC_SCALES = np.array([8, 3, 30, 30, 5, 30, 8], np.float32)
"""They bring each long-run statistic's range over real symbols to about one."""
STEADYING = 0.3
"""A slow average of a signed series is small, and is scaled up by this power of its half-life."""
NO_DAYS, NO_WEIGHT = 1e-4, 1e-3
"""Added to a count, so that the mean of nothing is zero."""
ROOT_FROM = 0.5
"""A root that starts here has a slope of one at first, so it leaves a slight event as it is."""
FULL_WEIGHT = 0.05
"""The share of an average's weight that must be of known days for it to count in full."""


class History(Layer):
    """Bars and past earnings -> what the learned layers read, batch first, under keys that models store.

    - `features`: the state of the symbol, each near zero for an ordinary one.
    - `habits`: its long-run statistics, which hardly change with its state.
    - `variances` (YEAR): each coming day's, by the volatility filter. `long_run` (1) is their limit.
    - `sizes` (TWO_YEARS): each day's move, in its month's usual ones.
    - `events` (TWO_YEARS): how far each day stood out, by its move, gap and volume. Zero for most.
    - `drift_steps`: each trusted mean return less the next slower one, and last the slowest itself.
    - `drift_changes`: the log of one plus the size of each beside the noise.
    - `tick` (1): as in `OddAsset`.
    - `freedom` (1): how far the price is free to follow a market, and so to share its drift.
    """

    def call(self, bars: tf.Tensor, past_reports: tf.Tensor) -> dict[str, tf.Tensor]:
        returns, present = known_of(bars[:, CLOSE])
        lately = present[:, -RECENT:]
        odd = odd_asset(returns[:, -RECENT:], lately)
        drift, doubt = odd.drifts[:, USUAL], 1 - odd.confidence
        moves = tf.clip_by_value(returns - drift * present, -LARGEST_RETURN, LARGEST_RETURN)
        sizes = tf.abs(moves)

        days, least = _long_sums(present) + NO_DAYS, CALMEST * doubt + STEADIEST
        usual = _long_sums(sizes) / days + least
        long_runs = _long_sums(tf.square(moves)) / days + tf.square(least)
        drifts = tf.concat([odd.drifts, _long_sums(returns) / days * odd.confidence], 1)
        days, long_run = days[:, 1:], tf.sqrt(long_runs[:, :1] * long_runs[:, 1:])
        variances = _filtered(moves[:, -RECENT:], lately, long_run)
        unit = tf.sqrt(variances[:, :1])

        reports = past_reports[:, -RECENT:] + past_reports[:, -RECENT - 1 : -1]
        statistics = _long_run_statistics(moves / usual[:, 1:], present, days)
        drift_steps = tf.matmul(drifts, _TO_STEPS)
        drift_changes = tf.math.log(1 + tf.abs(drift_steps) * _STEP_SCALES / unit)
        levels = [usual, tf.sqrt(long_runs), odd.tick + unit]
        features = [
            _log(tf.concat([tf.concat(levels, 1) / unit, unit / TYPICAL_SIGMA, days / HISTORY], 1)),
            odd.confidence,
            drift_changes / 2,
            statistics[:, :-2],
            *_averages(self.recent(bars), drift, unit, odd.moved, reports),
        ]
        return {
            "features": tf.clip_by_value(tf.concat(features, 1), -LARGEST_FEATURE, LARGEST_FEATURE),
            "habits": tf.concat([statistics, tf.tanh(tf.math.log(unit / TYPICAL_SIGMA))], 1),
            "variances": variances,
            "long_run": long_run,
            **_event_sizes(bars, sizes, present),
            "drift_steps": drift_steps,
            "drift_changes": drift_changes,
            "tick": odd.tick,
            "freedom": doubt * tf.square(odd.moving_share),
        }

    def recent(self, bars: tf.Tensor) -> tf.Tensor:
        return bars[:, :, -RECENT:]


def _long_sums(days: tf.Tensor) -> tf.Tensor:
    """(batch, HISTORY) -> (batch, 2): the sum with old days faded, and with all alike."""
    return tf.concat([total(days * fading(HISTORY, [LONG_HALF_LIFE])[:, 0]), total(days)], 1)


def _filtered(moves: tf.Tensor, present: tf.Tensor, long_run: tf.Tensor) -> tf.Tensor:
    """The variances of the families' GJR-GARCH filter, here around the drift and for a year."""
    shocks = moves * (ALPHA * moves + GAMMA * tf.minimum(moves, 0.0))
    surprises = shocks - (PERSISTENCE - BETA) * long_run * present
    excess = tf.matmul(surprises, fading(RECENT, [np.log(0.5) / np.log(BETA)]))
    return long_run + excess * PERSISTENCE ** (DAYS_AHEAD - 1)


def _averages(
    bars: tf.Tensor,
    drift: tf.Tensor,
    unit: tf.Tensor,
    moved: tf.Tensor,
    reports: tf.Tensor,
) -> list[tf.Tensor]:
    """Moving averages of the recent bars at several speeds, and which columns the file has."""
    values, known = known_of(bars)
    prices = (values - tf.expand_dims(drift, 1) * known) / tf.expand_dims(unit, 1)
    gaps, high, low, moves, _ = tf.unstack(tf.clip_by_value(prices, -LARGEST_MOVE, LARGEST_MOVE), axis=1)
    has_open, has_high, has_low, has_close, has_volume = tf.unstack(known, axis=1)
    ranges, volume = tf.nn.relu(high - low) * has_high * has_low, centred(values[:, VOLUME], has_volume)
    has_range = tf.minimum(ranges / NARROWEST_RANGE, 1.0)
    sizes, ordinary = tf.abs(moves), tf.nn.relu(1 - reports)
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
    ]
    series, counted = zip(*magnitudes, *signed, strict=True)
    seen = _moving(counted)
    averages, split = _moving(series) / (seen + NO_WEIGHT), len(magnitudes) * len(HALF_LIVES)
    return [
        _log(averages[:, :split]) * tf.minimum(seen[:, :split] / FULL_WEIGHT, 1.0),
        averages[:, split:] * np.tile(np.array(HALF_LIVES, np.float32) + 1, len(signed)) ** STEADYING,
        tf.reduce_max(known[:, :, -WEEK:], axis=2) - 1,
    ]


def _moving(series: Sequence[tf.Tensor]) -> tf.Tensor:
    weights = fading(RECENT, HALF_LIVES)
    return weighted_sums(series, weights / weights.sum(0))


def _long_run_statistics(moves: tf.Tensor, present: tf.Tensor, days: tf.Tensor) -> tf.Tensor:
    """Follow-through in a day and in a week, unrest after falls, clustering, skew, unrest in falls, trend."""
    moves = tf.clip_by_value(moves, -LARGEST_SCORE, LARGEST_SCORE)
    sizes, in_weeks = tf.abs(moves), np.eye(WEEKS_AT_ONCE, dtype=np.float32).repeat(WEEK, axis=0)
    weeks, unrest = (
        tf.reshape(tf.matmul(tf.reshape(daily, (-1, len(in_weeks))), weights), (-1, HISTORY // WEEK))
        for daily, weights in ((moves, in_weeks), (sizes - present, in_weeks / WEEK))
    )
    sums = [
        total(moves[:, 1:] * moves[:, :-1]),
        total(tf.square(weeks)) - total(tf.square(moves)),
        total(unrest[:, 1:] * weeks[:, :-1]),
        total(unrest[:, 1:] * unrest[:, :-1]),
        total(moves * sizes),
        total(unrest * weeks),
        total(weeks),
    ]
    return tf.tanh(tf.concat(sums, 1) / (days + PRIOR_DAYS) * STATISTIC_SCALES)


def _event_sizes(bars: tf.Tensor, sizes: tf.Tensor, present: tf.Tensor) -> dict[str, tf.Tensor]:
    sizes, present, gaps, volume = (
        tf.reshape(days, (-1, MONTH))
        for days in (
            sizes[:, -TWO_YEARS:],
            present[:, -TWO_YEARS:],
            *(bars[:, c, -TWO_YEARS:] for c in (OPEN, VOLUME)),
        )
    )
    (gaps, _), (volume, has_volume) = known_of(gaps), known_of(volume)
    per_usual = total(present) / (total(sizes) + CALMEST)
    sizes = tf.minimum(sizes * per_usual, LARGEST_EVENT)
    heavy, floor = centred(volume, has_volume, USUAL_VOLUME), ROOT_FROM**2
    scores = EVENT_MOVE * sizes + EVENT_GAP * per_usual * tf.abs(gaps) + EVENT_VOLUME * heavy
    # A root, so that three modest reports say more than one crash.
    beyond = tf.clip_by_value(scores + (floor - EVENT_FROM), floor, floor + LARGEST_EVENT)
    events = tf.sqrt(beyond) - ROOT_FROM
    return {"sizes": tf.reshape(sizes, (-1, TWO_YEARS)), "events": tf.reshape(events, (-1, TWO_YEARS))}


def _log(ratios: tf.Tensor) -> tf.Tensor:
    return tf.math.log(ratios + SMALLEST_RATIO)
