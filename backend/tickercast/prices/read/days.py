"""Choose the day that each row means.

A cell may have several readings, and the whole column chooses among them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.calendars import DAY_SECONDS, iso_date
from tickercast.prices.messages import refusal, repair_for
from tickercast.prices.prices import Repair
from tickercast.prices.read.dates import BUDDHIST_LEAD, Readings, readings_of, seconds_of
from tickercast.prices.read.numbers import Cells, distinct_texts, matches, text_at
from tickercast.support.arrays import Floats

BUDDHIST_CENTURY = 2500 - BUDDHIST_LEAD
YEAR_1980, YEAR_2030 = 3652, 21915
"""As days. Years of two digits from 30 to 79 are also the Buddhist ones of 1987 to 2036."""
DIVIDING_HOUR = 11
"""A later hour in UTC may be the next day in Asia, and an earlier one the day before in America."""


class Timestamps(NamedTuple):
    days: Floats
    """Since 1970, or NaN."""
    times: Floats | None
    """Seconds since each day began, if the table has times."""
    repairs: list[Repair]


def timestamps_of(dates: Cells, clock: Cells | None, name: str, day_first: bool | None) -> Timestamps:
    """Read each row's day and time. `clock` is a column of times beside the dates."""
    texts, codes = distinct_texts(dates)
    readings = readings_of(texts)
    days, repairs = _choose_date_order(texts, readings, name, day_first), []
    if (buddhist := _as_buddhist(texts, days, name, day_first)) is not None:
        days, last = buddhist, np.nanargmax(buddhist)
        repairs = [repair_for("buddhistYears", example=text_at(texts, last), date=iso_date(days[last]))]
    if clock is not None:
        clocks, clock_codes = distinct_texts(clock)
        times = seconds_of(clocks.to_pylist())[clock_codes]
    elif np.isnan(readings.times).all():
        return Timestamps(days[codes], None, repairs)
    else:
        times = readings.times[codes]
    return _in_local_time(days[codes], np.nan_to_num(times), repairs)


def to_days(texts: Sequence[str], name: str, day_first: bool | None) -> Floats:
    return timestamps_of(pa.array(texts, pa.string()), None, name, day_first).days


def likeliest_days(readings: Readings) -> Floats:
    """Guess the days without asking, which is good enough to put a sample of rows in order."""
    days: Floats = min(readings.days, key=_disorder)
    return days


def _choose_date_order(texts: Cells, readings: Readings, name: str, day_first: bool | None) -> Floats:
    by_day, by_month, by_year = (readings.days[order] for order in range(3))
    only_day = np.flatnonzero(~np.isnan(by_day) & np.isnan(by_month))
    only_month = np.flatnonzero(np.isnan(by_day) & ~np.isnan(by_month))
    if _disorder(by_year) < min(_disorder(by_day), _disorder(by_month)):
        return np.asarray(by_year)
    if len(only_day) and len(only_month):
        examples = {"dayFirst": text_at(texts, only_day[0]), "monthFirst": text_at(texts, only_month[0])}
        raise refusal("mixedDates", name=name, **examples)
    if len(only_day) or len(only_month):
        days: Floats = by_day if len(only_day) else by_month
        return min(days, _unswapped(texts, days), key=_disorder)
    if day_first is None and (differing := np.flatnonzero(np.abs(by_day - by_month) > 0)).size:
        raise refusal("dayOrMonth", name=name, example=text_at(texts, differing[0]))
    return np.asarray(by_month if day_first is False else by_day)


def _unswapped(texts: Cells, days: Floats) -> Floats:
    """Swap back the days and months that a spreadsheet mixed up, as it does 01/02 but not 13/02."""
    iso = "^([0-9]{4})-([0-9]{2})-([0-9]{2})"
    days, rows = days.copy(), np.flatnonzero(matches(texts, iso))
    days[rows] = readings_of(pc.replace_substring_regex(texts.take(rows), iso, r"\1-\3-\2")).days[0]
    return days


def _disorder(days: Floats) -> tuple[int, float]:
    """Score a reading of dates, lowest best: by its unreadable cells, then by how far it jumps about."""
    known = days[~np.isnan(days)]
    return len(days) - len(known), np.abs(np.diff(known)).sum()


def _as_buddhist(texts: Cells, days: Floats, name: str, day_first: bool | None) -> Floats | None:
    """Read 67 as the Thai year for 2024, if reading it as 1967 would put more bars on weekends."""
    if ((days >= YEAR_1980) & (days < YEAR_2030)).any() or not (days < YEAR_1980).any():
        return None
    buddhist = _choose_date_order(texts, readings_of(texts, BUDDHIST_CENTURY), name, day_first)
    differs = (np.abs(buddhist - days) > 0).any()
    return buddhist if differs and _weekend_days(buddhist) <= _weekend_days(days) else None


def _weekend_days(days: Floats) -> int:
    return int(((days + 3) % 7 >= 5).sum())


def _in_local_time(days: Floats, times: Floats, repairs: list[Repair]) -> Timestamps:
    """Shift times to the exchange's zone, if as written they put bars on weekends."""
    dated = ~np.isnan(days)
    hours = (24 * (days[dated] + 3) + times[dated] // 3600).astype(int)
    week = np.bincount(hours % 168, minlength=168)  # bars in each hour from Monday's first

    def on_weekends(hours_later: int) -> int:
        return int(np.roll(week, hours_later)[120:].sum())

    # A market of Sunday to Thursday closes at such a time as 17:25, and no zone's midnight falls then.
    is_round = 2 * (times[dated] % 1800 == 0).sum() > dated.sum() or week.reshape(7, 24).any(axis=0).sum() > 2
    later = range(1, 25 - DIVIDING_HOUR) if is_round else ()
    earlier = range(-1, -1 - DIVIDING_HOUR, -1) if on_weekends(0) > 2 or times.any() else ()
    shift = min([0, *later, *earlier], key=on_weekends)
    if 4 * on_weekends(shift) >= on_weekends(0):
        return Timestamps(days, times, repairs)
    carried, times = np.divmod(times + 3600 * shift, DAY_SECONDS)
    note = repair_for("movedDates", iso_date(np.nanmin(days + carried)))
    return Timestamps(days + carried, times, [*repairs, note])
