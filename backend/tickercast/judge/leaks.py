"""Find a feature that gives the future away, such as tomorrow's close or a centred average."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tickercast.forecasts.extras import known_on
from tickercast.forecasts.feature_columns import feature_series
from tickercast.judge.reversion import correlation_from_reversion
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats
from tickercast.support.plurals import plural

LEAK_CORRELATION = 0.75
"""Real signals stay under 0.1. A column that says only whether tomorrow is up has 0.87."""
BEYOND_REVERSION = 0.1
"""Where a price reverts, its own average foretells its moves. A leak must do this much better than that."""
DAYS_BACK, DAYS_AHEAD = 20, 60
SPANS = (2, 3, 5, 10, 20)
FEWEST_PERIODS = 30
"""With fewer separate outcomes, a column that only wanders can reach that correlation by luck."""


def likely_leaks(prices: Prices, features: Sequence[str]) -> dict[str, str]:
    """Warn of each feature that tracks later returns too well to be true, by its name."""
    leaks = {}
    for series in feature_series(prices, features):
        values = known_on(prices, series)["value"].to_numpy()
        correlation, outcome = max(_correlations(values, prices), default=(0.0, ""))
        if correlation >= LEAK_CORRELATION:
            leaks[series.name] = (
                f"{series.name} is a likely leak: it tracks {outcome} (rank correlation {correlation:.2f}), "
                "so it was probably worked out from later rows. No score that it gave can be trusted."
            )
    return leaks


def _correlations(values: Floats, prices: Prices) -> Iterator[tuple[float, str]]:
    """How closely each way to read the column follows each later outcome."""
    if len(prices) <= DAYS_BACK + DAYS_AHEAD:
        return
    around = sliding_window_view(np.diff(prices.log_closes), DAYS_BACK + DAYS_AHEAD)
    rows = DAYS_BACK + np.arange(len(around))
    closes = (prices.bars[name].to_numpy()[rows] for name in ("close", "adj_close"))
    with np.errstate(all="ignore"):
        now, before = values[rows], values[rows - 1]
        readings = [now, now - before, np.log(now / before), *(np.log(now / close) for close in closes)]
    for reading in readings:
        known = np.isfinite(reading)
        if known.sum() < FEWEST_PERIODS + DAYS_BACK or not np.ptp(reading[known]):
            continue
        past, outcomes = around[known, :DAYS_BACK], _outcomes(around[known, DAYS_BACK:])
        # A centred average is half past and half future, and its past would hide the rest.
        told = np.column_stack([past, np.ones(len(past))])
        news = reading[known] - told @ np.linalg.lstsq(told, reading[known], rcond=None)[0]
        ranks = pd.DataFrame(np.column_stack([reading[known], news, *outcomes.values()])).rank()
        with np.errstate(all="ignore"):
            found = np.nan_to_num(np.abs(np.corrcoef(ranks.to_numpy().T)[:2, 2:])).max(axis=0)
        honest = correlation_from_reversion(
            prices.log_closes, rows[known], np.transpose([*outcomes.values()])
        )
        yield from zip((found * (found > honest + BEYOND_REVERSION)).tolist(), outcomes, strict=True)


def _outcomes(coming: Floats) -> dict[str, Floats]:
    """What a feature might give away, by name, from each row's coming daily returns (rows, DAYS_AHEAD)."""
    spans = (days for days in SPANS if len(coming) >= days * FEWEST_PERIODS)
    return {
        "the next day's return": coming[:, 0],
        "the size of the next day's move": np.abs(coming[:, 0]),
        **{f"the return {day + 1} days later": coming[:, day] for day in range(1, DAYS_AHEAD)},
        **{f"the return over the next {plural(days, 'day')}": coming[:, :days].sum(axis=1) for days in spans},
    }
