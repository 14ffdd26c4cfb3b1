"""Bars as daily series, each measured against the month up to that day."""

from typing import NamedTuple

import tensorflow as tf

from tickercast.networks.layer import TINY
from tickercast.networks.pretrained.days import ramp, trailing_sums, unmask
from tickercast.networks.volatility import CALMEST, LARGEST_RETURN

MONTH = 32
"""The weekdays that give a day its usual size and volume."""
STEADY_SHARES = 0.4, 0.7
"""A month's squared mean return over its mean squared one: about 0.03 for a stock, and 1 at a fixed rate."""
EVENT_MOVE, EVENT_GAP, EVENT_VOLUME, USUAL_VOLUME = 0.8, 0.55, 1.3, 0.4
EVENT_FROM, LARGEST_EVENT = 1.75, 12.0
"""How a day's move, gap and log volume add up to an event. It takes a move of over twice the usual size, or
a usual one on twice the volume."""
RANGE_PER_MOVE, GAP_PER_MOVE, CLOSING_PER_MOVE, VOLUME_PER_SCORE = 0.6, 0.4, 0.6, 0.15
"""What a stock's close says, on average, about the rest of its bar."""
NARROWEST_RANGE = 1e-6
"""A bar with less is one price repeated."""


class DailySeries(NamedTuple):
    """Each is (batch, days), with zero where it is unknown. Prices are logs over the close before."""

    present: tf.Tensor
    returns: tf.Tensor
    moves: tf.Tensor
    """The returns, less their month's mean where that dwarfs the noise, as a money fund's does."""
    scores: tf.Tensor
    """The moves over their month's mean size."""
    events: tf.Tensor
    """How far each day stood out by its move, gap and volume. Zero for most."""
    usual_size: tf.Tensor
    volumes: tf.Tensor
    """The log of the volume, less its month's mean."""


def daily_series(bars: tf.Tensor) -> DailySeries:
    """From (batch, channels, days), as `log_bars` gives them."""
    values, known = unmask(bars)
    gaps, _, _, returns, volumes = tf.unstack(values, axis=1)
    *_, present, has_volume = tf.unstack(known, axis=1)
    returns = tf.clip_by_value(returns, -LARGEST_RETURN, LARGEST_RETURN)
    series = [present, returns, tf.abs(returns), tf.square(returns), has_volume, volumes]
    month = trailing_sums(tf.pad(tf.stack(series, 1), ((0, 0), (0, 0), (MONTH - 1, 0))), MONTH) + TINY**2
    days, total, size, square, volume_days, volume = tf.unstack(month, axis=1)

    mean, mean_size = total / days, size / days
    steady = ramp(mean * total / square, *STEADY_SHARES)
    moves, unit = (returns - steady * mean) * present, mean_size + CALMEST
    scores, volumes = moves / unit, (volumes - volume / volume_days) * has_volume

    standing_out = EVENT_MOVE * tf.abs(scores) + EVENT_GAP * tf.abs(gaps) / unit
    standing_out += EVENT_VOLUME * (volumes - USUAL_VOLUME * has_volume)
    # A root, so that three modest events say more than one crash. This one starts with a slope of one.
    events = tf.sqrt(tf.clip_by_value(standing_out - EVENT_FROM, 0.0, LARGEST_EVENT) + 0.25) - 0.5
    return DailySeries(present, returns, moves, scores, events, mean_size * (1 - steady), volumes)


def rest_of_bars(bars: tf.Tensor, daily: DailySeries) -> dict[str, tf.Tensor]:
    """Each day's range, gap, volume and close against the middle of its range, and which columns it has.

    What a bar lacks is estimated from its close, so a bar of only a close counts as a full one would.
    """
    values, known = unmask(bars)
    gaps, highs, lows, *_ = tf.unstack(values, axis=1)
    has_open, has_high, has_low, _, has_volume = tf.unstack(known, axis=1)
    ranges, sizes = (highs - lows) * has_high * has_low, tf.abs(daily.moves)
    has_range = ramp(ranges / NARROWEST_RANGE)
    likely_ranges = RANGE_PER_MOVE * sizes + daily.usual_size * daily.present
    likely_closing = CLOSING_PER_MOVE * daily.moves
    likely_volumes = VOLUME_PER_SCORE * (tf.abs(daily.scores) - daily.present)
    return {
        "range": likely_ranges + (ranges - likely_ranges) * has_range,
        "gap": tf.abs(gaps) + GAP_PER_MOVE * sizes * (1 - has_open),
        "closing": likely_closing + (2 * daily.returns - highs - lows - likely_closing) * has_range,
        "volume": daily.volumes + likely_volumes * (1 - has_volume),
        "has_range": has_range,
        "has_open": has_open,
        "has_volume": has_volume,
    }
