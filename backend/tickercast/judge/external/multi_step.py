"""Work out whether a table with no origins holds one multi-step forecast, or many rolling ones.

Rolling forecasts react to each new close. Steps from one origin cannot, and their intervals widen.
"""

from collections.abc import Iterable

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.judge.baselines import walk_volatility
from tickercast.judge.external.scales import NEAR
from tickercast.judge.external.table import ForecastTable
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

FEWEST_STEPS, FEWEST_FOR_A_CURVE = 3, 20
"""A few rolling forecasts may lie on a calm curve by chance, but not on a straight line."""
STRAIGHT, CALM, FIRST_STEP = 0.005, 0.3, 1
"""In daily volatilities: a straight line's largest bend, a calm one's typical step, and its first."""
HUGGING = 0.3
"""Forecasts hug the last close if they are this much nearer to it than to the first origin's."""
LAGS = range(-1, 11)
"""The days before the one predicted whose return a forecast may react to. It may have seen the future."""
Z_AT_LEAD, Z_ELSEWHERE = 2.5, 3.5
"""The z-scores from which a correlation counts. The second is higher, since many lags are tried."""


def is_multi_step(models: Iterable[tuple[ForecastTable, Ints]], prices: Prices, lead: int) -> bool:
    """Decide for all the models of one table, each given with its rows of this symbol."""
    return sum(_vote(table, rows, prices, lead) for table, rows in models if table.levels) > 0


def _vote(table: ForecastTable, rows: Ints, prices: Prices, lead: int) -> int:
    """1 for steps from one origin, -1 for rolling forecasts, and 0 where nothing shows which."""
    dates, first = np.unique(table.facts["date"][rows], return_index=True)
    values, days = table.values[rows[first]], day_numbers(prices.dates)
    medians = values[:, table.levels.index(0.5)]
    targets: Ints = np.searchsorted(days, np.asarray(dates, int))
    if len(dates) < FEWEST_STEPS or not MIN_ROWS <= targets[0] < len(prices):
        return 0
    origin, traded = targets[0] - 1, np.isin(dates, days)
    closes = min(prices.columns("close", "adj_close"), key=lambda own: abs(own[origin] - medians[0]))
    daily = closes[origin] * walk_volatility(prices.log_closes, np.array([origin]))[0]
    is_price = np.exp(-NEAR) < medians[0] / closes[origin] < np.exp(NEAR)
    is_calm = is_price and np.median(np.abs(np.diff(medians))) < CALM * daily
    widens = _widens(values[:, -1] - values[:, 0])
    if widens and is_calm:
        return 1

    lagged = closes[np.maximum(targets[traded] - lead, 0)]
    to_last, to_first = (np.abs(medians[traded] - anchor).sum() for anchor in (lagged, closes[origin]))
    if to_last < HUGGING * to_first or _reacts(medians[traded], targets[traded], prices, lead):
        return -1
    if widens or (is_price and not np.ptp(medians)):
        return 1
    is_straight = np.abs(np.diff(medians, 2)).max() < STRAIGHT * daily
    starts_at_origin = abs(medians[0] - closes[origin]) < FIRST_STEP * daily
    return int(is_calm and starts_at_origin and (is_straight or len(dates) >= FEWEST_FOR_A_CURVE))


def _widens(widths: Floats) -> bool:
    """Whether the intervals grow steadily, and at least half as fast in logs as a random walk's."""
    if not widths[-1] > len(widths) ** 0.25 * widths[0] > 0:
        return False
    return bool(np.corrcoef(widths, np.sqrt(np.arange(len(widths))))[0, 1] > 0.8)


def _reacts(medians: Floats, targets: Ints, prices: Prices, lead: int) -> bool:
    """Whether the line bends with some day's return. Even a slow moving average does."""
    bends, returns = np.diff(medians, 2), np.diff(prices.log_closes, prepend=prices.log_closes[0])
    if len(bends) <= 3:
        return False
    lags = np.union1d(LAGS, lead)
    moves = returns.take(targets[2:] - lags[:, None], mode="clip")
    with np.errstate(all="ignore"):  # A constant has no correlation.
        z_scores = np.arctanh(np.corrcoef(bends, moves)[0, 1:]) * np.sqrt(len(bends) - 3)
    return bool((z_scores > np.where(lags == lead, Z_AT_LEAD, Z_ELSEWHERE)).any())
