"""The market that stands in for a holding where it had no prices. The twin of web/src/risk/market.ts."""

import re

import numpy as np

from tickercast.forecasts.contract import YEAR
from tickercast.risk.series import RULES, PriceSeries

_RULES = RULES["market"]
MARKET_NAME: str = _RULES["name"]
MARKET_SYMBOL = re.compile(_RULES["symbols"], re.IGNORECASE)
"""The index, and the largest funds that track it."""
_WEEK = 7


def carried_on(market: PriceSeries, later: PriceSeries) -> PriceSeries:
    """The market's history, carried on by a later one of the same market."""
    end = int(market.days[-1])
    first, scale = later.rows_up_to(end), market.closes[-1] / later.close_on(end)
    if np.isnan(scale):
        return market
    days, closes = later.days[first:], later.closes[first:] * scale
    return PriceSeries(np.append(market.days, days), np.append(market.closes, closes))


def daily_volatility(series: PriceSeries, origin: int) -> float:
    """The standard deviation of a day's log return, over the last year of rows up to `origin`."""
    returns = np.diff(np.log(series.closes[: series.rows_up_to(origin)][-YEAR:]))
    return float(np.sqrt(np.mean(returns**2)))


def sensitivity_of(holding: PriceSeries, market: PriceSeries) -> float:
    """How many times the market's log return a holding's is taken to be, in a fall.

    It comes from weekly returns, since exchanges close at different hours.
    """
    both = (holding, market)
    days = np.arange(min(one.days[-1] for one in both), max(one.days[0] for one in both) - 1, -_WEEK)
    weeks = -np.diff(np.log([one.close_on(days) for one in both]))
    weeks = weeks[:, np.isfinite(weeks).all(axis=0)][:, : _RULES["mostWeeks"]]
    if weeks.shape[1] < _RULES["fewestWeeks"]:
        yearly = daily_volatility(holding, holding.days[-1]) * YEAR**0.5
        return float(_in_a_fall(_RULES["usualCorrelation"]) * yearly / _RULES["usualYearlyVolatility"])
    own, markets = weeks.std(axis=1)
    return float(own and _in_a_fall(np.corrcoef(weeks)[0, 1]) * own / markets)


def _in_a_fall(correlation: float) -> float:
    """In a fall, some of what the market doesn't explain of a holding's variance moves with it too."""
    return float(correlation + _RULES["riseInAFall"] * (1 - correlation**2))
