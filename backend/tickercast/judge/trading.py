"""Simulate trading on a forecast, beside buy-and-hold."""

import numpy as np

from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.losses import DOWN, UP
from tickercast.judge.outcomes import Outcomes
from tickercast.judge.totals import NO_OPINION, Sums
from tickercast.judge.touches import spaced_origins
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

LEAST_LEFT = 0.01
"""A short position can lose more than all; it counts as losing 99%, so that growth keeps a logarithm."""
DAYS_A_YEAR = 365.25


def trade(forecast: Forecast, outcomes: Outcomes, cost: float) -> Sums:
    """Once a horizon, go long or short by the forecast's sign at the next open, and stay until the next time.

    `cost` is the share of each amount bought or sold that is lost. Buy-and-hold pays it too, twice.
    """
    rows = outcomes.origins
    kept = spaced_origins(rows, outcomes.horizon, least=1)
    signal = _signal(forecast, outcomes.horizon)[kept]
    positions = np.sign(signal) * (np.abs(signal) > NO_OPINION)
    fills = _fills(forecast.prices, np.append(rows[kept], rows[kept[-1]] + outcomes.horizon))
    turnover = np.abs(np.diff(positions, prepend=0, append=0))
    gross = np.maximum(1 + positions * (fills[1:] / fills[:-1] - 1), LEAST_LEFT)
    growth = np.log(gross).sum() + turnover.sum() * np.log1p(-cost)
    hold_growth = np.log(fills[-1] / fills[0]) + 2 * np.log1p(-cost)
    return {
        "growth": growth,
        "hold_growth": hold_growth,
        "years": (outcomes.end_days[kept[-1]] - outcomes.days[0]) / DAYS_A_YEAR,
        "trades": float(np.count_nonzero(turnover)),
        "beat_hold": float(growth > hold_growth + NO_OPINION),
    }


def _signal(forecast: Forecast, horizon: int) -> Floats:
    if forecast.has_ranges:
        return forecast.quantiles_at(horizon)[:, MEDIAN]
    return forecast.odds(horizon)[:, UP] - forecast.odds(horizon)[:, DOWN]


def _fills(prices: Prices, rows: Ints) -> Floats:
    """What an order sent after each row's close pays: the next open, or that day's close if it has none."""
    following = np.minimum(rows + 1, len(prices) - 1)
    opens, closes, adjusted = (column[following] for column in prices.columns("open", "close", "adj_close"))
    return np.where((opens > 0) & (following > rows), opens * adjusted / closes, adjusted)
