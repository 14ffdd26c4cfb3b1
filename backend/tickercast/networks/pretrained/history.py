"""The features of a symbol's history, in units that suit any symbol. Nothing here is learned.

Daily series are made once for the whole input. Moving sums of them give a row for each forecast, and only
then is a row divided by its own day's volatility. So neighbouring days share nearly all of the work.
"""

import numpy as np
import tensorflow as tf

from tickercast.networks.layer import Layer, fading
from tickercast.networks.pretrained import odd_assets
from tickercast.networks.pretrained.bars import DailySeries, daily_series, rest_of_bars
from tickercast.networks.pretrained.days import WINDOW, lagged, moving_sums, ramp, trailing_sums
from tickercast.networks.pretrained.earnings import past_quarters, recent_earnings
from tickercast.networks.volatility import ALPHA, BETA, CALMEST, GAMMA, PERSISTENCE

RECENT, HALF_LIVES = 130, np.array([0.3, 1, 2.5, np.log(0.5) / np.log(BETA), 15, 60], np.float32)
"""The weekdays that tell today's state, and the speeds of their averages."""
WEEK_SPEED, FILTER_SPEED, MONTH_SPEED = slice(2, 3), slice(3, 4), slice(4, 5)
LONG_RUN, BLOCK, LONG_HALF_LIVES = 960, 8, (250, np.inf)
"""The weekdays of the long-run statistics. They fade so slowly that a block of days can share a weight."""
WEEK, LARGEST_SCORE = 4, 4.0
"""For the long-run patterns. A larger score counts as this, so that one day makes no pattern."""
PRIOR_DAYS = 200
"""Days with no pattern, added to a long-run count so that a short history claims little."""
PATTERN_SCALE, AUTOCORRELATION_SCALE = 5, 12
"""They bring a pattern's range over real symbols to about one."""
TYPICAL_VOLATILITY = 0.02
"""A stock's, by which other levels are measured."""
FALLS_FROM, LARGE_FALLS = 0.1, (0.05, 0.12)
"""A day's fall is summed beyond the first. One of 14% starts to count, and 20% counts in full."""
SMALLEST_RATIO = 0.02
"""Added before a logarithm. A takeover can shrink the moves to about this share of what they were."""
LARGEST_FEATURE = 5.0
"""A feature beyond this would be far from all that the network was trained on."""
FEW_DAYS, NO_DAYS = 0.02, 1e-4
"""Added to a count, so that the mean of nothing is zero."""

Sums = dict[str, tf.Tensor]


class HistoryFeatures(Layer):
    """Bars and past earnings dates -> what the learned layers read, by name, with a row for each forecast.

    - `features`: the state of the symbol, each near zero for an ordinary one.
    - `traits`: the few features that hardly change, and that may skew a forecast.
    - `next_variance`, `long_run_variance`: the volatility filter's, tomorrow and in the limit.
    - `after_fall`: one in the days after a large fall.
    - `reactions`: the log of the mean size and event on earnings days, the same a day later, and how sure.
    - `past_quarters`, `recent_earnings`: as in `earnings`.
    - `drifts`, `drift_changes`, `tick`, `follows_market`, `inverse`: as in `odd_assets`.
    """

    window = WINDOW

    def call(self, bars: tf.Tensor, past_earnings: tf.Tensor) -> dict[str, tf.Tensor]:
        daily = daily_series(bars)
        recent, long_run = _recent_sums(bars, daily, past_earnings), _long_run_sums(daily, past_earnings)

        confidence = odd_assets.drift_confidence(recent)
        days, least = long_run["present"] + NO_DAYS, CALMEST * (1 - confidence) + odd_assets.STEADIEST
        long_variances = long_run["square"] / days + tf.square(least)
        long_variance = tf.sqrt(long_variances[:, :1] * long_variances[:, 1:])
        # GJR-GARCH with fixed settings is a moving sum of each day's shock, less the usual one.
        excess = recent["shock"] - (PERSISTENCE - BETA) * long_variance * recent["present"]
        variance = long_variance + excess[:, FILTER_SPEED]
        sigma, long_size = tf.sqrt(variance), long_run["size"] / days

        patterns = _columns(long_run, "trend", "leverage", "momentum", "skew")
        patterns /= days[:, 1:] + PRIOR_DAYS
        inverse = odd_assets.inverse_fund(patterns[:, :1], patterns[:, 1:2], long_size[:, 1:])
        drifts, drift_changes = odd_assets.own_drifts(recent, long_run["return"] / days, confidence, sigma)
        tick, moving_share = odd_assets.tick_size(recent)
        levels = tf.concat([long_size, tf.sqrt(long_variances), tick + sigma], 1) / sigma
        logs = _log(tf.concat([sigma / TYPICAL_VOLATILITY, levels, days[:, 1:] / LONG_RUN], 1))
        persistence = _persistence(long_run, least)
        traits = tf.concat([PATTERN_SCALE * patterns[:, 1:], persistence, tf.tanh(logs[:, :1])], 1)
        features = tf.concat([logs, traits, confidence, drift_changes / 2, *_averages(recent, sigma)], 1)

        # One made-up ordinary day is counted in, so that with no dates the logs are zero.
        reactions = _columns(long_run, "size_on", "event_on", "size_after", "event_after", "earnings") + 1
        count = reactions[:, -1:]
        return {
            "features": tf.clip_by_value(features, -LARGEST_FEATURE, LARGEST_FEATURE),
            "traits": traits,
            "next_variance": variance,
            "long_run_variance": long_variance,
            "reactions": tf.concat([tf.math.log(reactions[:, :-1] / count), 1 - 1 / count], 1),
            "past_quarters": past_quarters(daily.events),
            "recent_earnings": recent_earnings(past_earnings),
            "drifts": drifts,
            "drift_changes": drift_changes,
            "tick": tick,
            "follows_market": (1 - confidence) * tf.square(moving_share),
            "inverse": inverse,
            "after_fall": ramp(recent["large_fall"][:, WEEK_SPEED], *LARGE_FALLS),
        }


def _recent_sums(bars: tf.Tensor, daily: DailySeries, earnings: tf.Tensor) -> Sums:
    """(forecasts, half-lives) by name: fading sums of the last `RECENT` days."""
    daily = DailySeries(*(series[:, WINDOW - RECENT :] for series in daily))
    moves, rest = daily.moves, rest_of_bars(bars[:, :, WINDOW - RECENT :], daily)
    ordinary = tf.nn.relu(daily.present - (earnings + lagged(earnings))[:, WINDOW - RECENT :])
    series = {
        "present": daily.present,
        "move": moves,
        "size": tf.abs(moves),
        "root_range": tf.sqrt(rest["range"]),
        "shock": moves * (ALPHA * moves + GAMMA * tf.minimum(moves, 0.0)),
        "large_fall": tf.nn.relu(-FALLS_FROM - moves),
        "event": daily.events,
        "ordinary": ordinary,
        "ordinary_range": ordinary * rest["range"],
        **rest,
        **odd_assets.series(daily.returns),
    }
    sums = moving_sums(tf.stack(list(series.values()), 1), fading(RECENT, HALF_LIVES.tolist()))
    return dict(zip(series, tf.unstack(sums, axis=1), strict=True))


def _long_run_sums(daily: DailySeries, earnings: tf.Tensor) -> Sums:
    """(forecasts, 2) by name: sums of the last `LONG_RUN` days, with old ones faded and with all alike."""
    scores, sizes = tf.clip_by_value(daily.scores, -LARGEST_SCORE, LARGEST_SCORE), tf.abs(daily.scores)
    week_before, move_sizes = _week_before(scores) * WEEK**-0.5, tf.abs(daily.moves)
    unrest, day_after = tf.abs(scores) - daily.present, lagged(earnings)
    series = {
        "present": daily.present,
        "return": daily.returns,
        "size": move_sizes,
        "square": tf.square(daily.moves),
        "autocorrelation": lagged(daily.moves) * daily.moves,
        "clustering": _week_before(move_sizes) * (move_sizes / WEEK),
        "trend": scores,
        "leverage": week_before * unrest,  # Whether rises make it restless.
        "momentum": week_before * scores,
        "skew": scores * tf.abs(scores),
        "earnings": earnings,
        "size_on": sizes * earnings,
        "event_on": daily.events * earnings,
        "size_after": sizes * day_after,
        "event_after": daily.events * day_after,
    }
    blocks = trailing_sums(tf.stack(list(series.values()), 1)[:, :, WINDOW - LONG_RUN :], BLOCK)
    sums = moving_sums(blocks, fading(LONG_RUN // BLOCK, [life / BLOCK for life in LONG_HALF_LIVES]), BLOCK)
    return dict(zip(series, tf.unstack(sums, axis=1), strict=True))


def _week_before(series: tf.Tensor) -> tf.Tensor:
    """(batch, days): the sum of the `WEEK` days before each."""
    return trailing_sums(tf.pad(series[:, :-1], ((0, 0), (WEEK, 0))), WEEK)


def _persistence(long_run: Sums, least_sigma: tf.Tensor) -> tf.Tensor:
    """(forecasts, 2): how far a move carries on the next day, and how far large moves come together."""
    days = _columns(long_run, "present") + NO_DAYS
    means = _columns(long_run, "size", "square", "autocorrelation", "clustering") / days
    size, square, of_moves, of_sizes = tf.split(means, 4, 1)
    floor, usual = tf.square(least_sigma), tf.square(size)
    ratios = [
        AUTOCORRELATION_SCALE * of_moves / (square + floor),
        PATTERN_SCALE * (of_sizes - usual) / (usual + floor),
    ]
    return tf.tanh(tf.concat(ratios, 1) * (days / (days + PRIOR_DAYS)))


def _averages(sums: Sums, sigma: tf.Tensor) -> list[tf.Tensor]:
    """The recent sums as averages, in units of today's volatility, and which columns the file has."""
    days = sums["present"] + NO_DAYS
    sizes = [sums[name] / days for name in ("size", "range", "gap")]
    sizes += [tf.square(sums["root_range"] / days), tf.sqrt(sums["shock"] / days / (PERSISTENCE - BETA))]
    # With earnings days left out. Where those are all that count, today's volatility stands in.
    sizes.append((sums["ordinary_range"] + FEW_DAYS * sigma) / (sums["ordinary"] + FEW_DAYS))
    signed = [
        sums["move"] / sigma,
        sums["closing"] / sigma,
        sums["volume"],
        sums["event"],
        days - sums["moved"],
    ]
    # A slow average of a signed series is small, so it is scaled up.
    scale = (HALF_LIVES + 1) ** 0.3 / days
    columns = [sums[name][:, MONTH_SPEED] for name in ("has_range", "has_open", "has_volume")]
    return [
        _log(tf.concat(sizes, 1) / sigma),
        *(one * scale for one in signed),
        tf.concat(columns, 1) / days[:, MONTH_SPEED] - 1,
    ]


def _columns(long_run: Sums, *names: str) -> tf.Tensor:
    """(forecasts, names): the long-run sums in which all days count alike."""
    return tf.concat([long_run[name][:, 1:] for name in names], 1)


def _log(ratios: tf.Tensor) -> tf.Tensor:
    return tf.math.log(ratios + SMALLEST_RATIO)
