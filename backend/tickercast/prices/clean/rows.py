"""Choose the rows to keep, and refuse those that are not daily prices."""

import time
from statistics import median_low

import numpy as np

from tickercast.prices.calendars import DAY_SECONDS, iso_date
from tickercast.prices.clean.bars import RULES, Bars, add_repair
from tickercast.prices.messages import refusal
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Ints, places_of


def keep_past(symbol: str, bars: Bars, repairs: list[Repair]) -> Bars:
    """Leave out dates after today in UTC. No exchange, however far east, has closed on one."""
    past = bars.days.searchsorted(int(time.time() // DAY_SECONDS), side="right")
    if past == len(bars.days):
        return bars
    if not past:
        raise refusal("allFuture", symbol=symbol, first=iso_date(bars.days[0]))
    add_repair(repairs, "future", bars.days[past:])
    return bars.take(slice(past))


def keep_priced(symbol: str, bars: Bars, repairs: list[Repair]) -> Bars:
    priced = bars.close > 0
    if not (count := np.count_nonzero(priced)):
        raise refusal("noPrices", symbol=symbol)
    if count == len(priced):
        return bars
    missing = np.isnan(bars.close)
    _require_positive(symbol, bars.take(~missing))
    # A dividend or a split has a row of its own beside the day's prices, and nothing is missing then.
    add_repair(repairs, "missing", np.setdiff1d(bars.days[missing], bars.days[priced]))
    add_repair(repairs, "nonPositive", bars.days[~priced & ~missing])
    return bars.take(priced)


def keep_one_a_day(symbol: str, bars: Bars, repairs: list[Repair]) -> Bars:
    rows = places_of(bars.days[1:] == bars.days[:-1])
    days = len(bars.days) - len(rows)
    differing = days + np.count_nonzero(bars.close[rows] != bars.close[rows + 1])
    if differing >= max(RULES["intraday"]["minRows"], RULES["intraday"]["rowsPerDay"] * days):
        raise refusal("intraday", symbol=symbol)
    if days > RULES["maxRows"]:
        raise refusal("tooLong", symbol=symbol)
    add_repair(repairs, "duplicate", bars.days[rows])
    return bars.without(rows)


def require_daily(symbol: str, days: Ints) -> None:
    """Refuse bars that come at a regular longer step. A thinly traded stock's come at no regular one."""
    sparse = RULES["sparse"]
    recent = days[-sparse["recentRows"] :]
    steps = (recent[1:] - recent[:-1]).tolist()
    if len(steps) + 1 < sparse["minRows"] or (usual := median_low(steps)) == 1:
        return

    def mostly(least: float, most: float) -> bool:
        return bool(sum(least <= step <= most for step in steps) >= sparse["share"] * len(steps))

    for period, least, most in RULES["periods"]:
        if mostly(least, most):
            raise refusal("notDaily", symbol=symbol, period=period)
    # A weekend lengthens or shortens a step that is counted in trading days.
    if len(steps) >= sparse["minSteps"] and 1 not in steps[:-1] and mostly(usual - 2, usual + 2):
        raise refusal("everyFewDays", symbol=symbol, days=usual)


def _require_positive(symbol: str, known: Bars) -> None:
    """Refuse returns, whose sign keeps changing, and a yield or a spread that goes below zero."""
    negative, limits = known.close < 0, RULES["negative"]
    if np.count_nonzero(np.diff(negative)) > max(limits["strays"] * 2, limits["signChanges"] * len(negative)):
        raise refusal("notPrices", symbol=symbol)
    since = np.flatnonzero(known.close > 0)[-1] + 1
    if np.count_nonzero(negative[since:]) >= limits["strays"]:
        raise refusal("belowZero", symbol=symbol, date=iso_date(known.days[since]))
    if np.count_nonzero(negative) > max(limits["strays"], limits["share"] * len(negative)):
        raise refusal("oftenBelowZero", symbol=symbol)
