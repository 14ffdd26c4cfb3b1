"""Add intraday rows up to daily bars."""

from dataclasses import replace

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.messages import count_rows, repair_for
from tickercast.prices.prices import Repair
from tickercast.prices.read.inference import RULES
from tickercast.prices.read.regular_hours import regular_session
from tickercast.support.arrays import Floats, Ints

Numbers = dict[str, Floats]
EARLY_SHARE = 0.1
"""Days may end early, as Fridays do for currencies. One that ends before this share of them is not over."""


def is_intraday(days: Floats, times: Floats, closes: Floats) -> bool:
    """Whether each day has several rows at their own times. Clashes at one time mean several symbols."""
    fewest = max(RULES["fewestWithinDays"], RULES["rowsPerDay"] * len(np.unique(days)))
    if len(days) < fewest:
        return False
    order = np.lexsort((times, days))
    repeats = (np.diff(days[order]) == 0) & (np.diff(times[order]) == 0)
    clashes = repeats & (np.abs(np.diff(closes[order])) > 0)
    return bool(len(days) - repeats.sum() >= fewest and clashes.sum() <= RULES["repeatedShare"] * len(days))


def to_daily_bars(
    days: Floats, times: Floats, numbers: Numbers, symbol: str, exchange: str
) -> tuple[Floats, Numbers, list[Repair]]:
    """Add up each day's regular session. Of rows at one time the last counts, if it has a close."""
    rows = np.lexsort((times, days))
    rows = rows[~np.isnan(closes_in(numbers)[rows])]
    if not len(rows):
        return days, numbers, []
    rows = rows[np.append((np.diff(days[rows]) != 0) | (np.diff(times[rows]) != 0), True)]
    volumes = np.nan_to_num(numbers["volume"][rows]) if "volume" in numbers else np.zeros(len(rows))
    inside = regular_session(days[rows], times[rows], volumes, symbol, exchange)
    rows, outside = rows[inside], np.count_nonzero(~inside)
    starts = np.flatnonzero(np.append(True, np.diff(days[rows]) != 0))
    ends = np.append(starts[1:], len(rows)) - 1
    daily = {role: _for_each_day(role, values[rows], starts, ends) for role, values in numbers.items()}
    days, endings = days[rows[ends]], times[rows[ends]]
    repairs = [repair_for("addedUp", rows=count_rows(len(rows)))]
    if outside:
        repairs.append(repair_for("extendedHours", rows=count_rows(int(outside))))
    if len(days) > 1 and endings[-1] < np.sort(endings[:-1])[int(EARLY_SHARE * (len(days) - 1))]:
        repairs.append(replace(repair_for("endsEarly", iso_date(days[-1])), doubtful=True))
        return days[:-1], {role: values[:-1] for role, values in daily.items()}, repairs
    return days, daily, repairs


def closes_in(numbers: Numbers) -> Floats:
    return numbers["close" if "close" in numbers else "adj_close"]


def _for_each_day(role: str, values: Floats, starts: Ints, ends: Ints) -> Floats:
    if role == "open":
        return values[starts]
    if role in ("high", "low", "split"):
        return (np.fmin if role == "low" else np.fmax).reduceat(values, starts)
    if role == "volume":
        day_of_row = np.repeat(np.arange(len(starts)), ends - starts + 1)
        totals = np.bincount(day_of_row, np.nan_to_num(values))
        return np.where(np.isnan(np.fmax.reduceat(values, starts)), np.nan, totals)
    return values[ends]
