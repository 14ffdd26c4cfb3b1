"""Learn from past dividends when the next ones fall. The twin of web/src/prices/dividendSchedule.ts.

The last year's regular payments come again a year on. Days are counted from 1970-01-01.
"""

from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from tickercast.spec import load_spec

_SPEC = load_spec("dividends")
_SPECIAL = _SPEC["special"]
_YEAR = 364
"""Whole weeks, since most payers keep to a weekday."""
_EPOCH = date(1970, 1, 1)


class Payment(NamedTuple):
    day: int
    amount: float


class Schedule(NamedTuple):
    coming: list[Payment]
    """The payments of the next year and more."""
    yearly_total: float


def schedule_of(past: list[Payment], today: int) -> Schedule | None:
    """The schedule that past payments follow, or None if they keep to none or have stopped."""
    regular = _without_specials(past)
    last, count = regular[-1].day, _payments_a_year(regular)
    if count == 1 and len(regular) > 1 and last - regular[-2].day > _YEAR + _slack(count):
        return None
    year = [paid for paid in regular if paid.day > last - _YEAR + _slack(count)]
    if count >= 4 and not _is_seasonal(regular, past, count):
        latest = fmean(paid.amount for paid in year if paid.day > last - _SPEC["latestDays"])
        year = [Payment(paid.day, latest) for paid in year]
    coming, total = [*(once := _a_year_on(year)), *_a_year_on(once)], sum(paid.amount for paid in year)
    # A young payer, or a short file, has no whole year to repeat.
    if gap := _own_pace(regular, count) or (_YEAR / count if len(year) < count else 0):
        coming = [Payment(last + int(turn * gap + 0.5), year[-1].amount) for turn in range(1, 2 * count + 1)]
        total = year[-1].amount * int(_YEAR / gap + 0.5)
    least, most = _SPEC["graceDays"]
    if today - coming[0].day > min(max(_YEAR / count / 2, least), most):
        return None
    # A late payment is expected to take as long again.
    due = [Payment(max(day, 2 * today - day + 1), amount) for day, amount in coming]
    return Schedule(sorted(due), total)


def _payments_a_year(past: list[Payment]) -> int:
    """Count a year's payments from their gaps, taken in pairs since an interim and a final are uneven."""
    days = [paid.day for paid in past[-_SPEC["gapsToMeasure"] - 1 :]]
    step = min(2, len(days) - 1)
    gap = median((days[i] - days[i - step]) / step for i in range(step, len(days))) if step else _YEAR
    return next((count for longest, count in _SPEC["paymentsAYear"] if gap < longest), 1)


def _own_pace(regular: list[Payment], count: int) -> float | None:
    """The gap between payments, if it is steady and doesn't keep to the calendar, as every four weeks."""
    rule, days = _SPEC["ownPace"], [paid.day for paid in regular[-_SPEC["gapsToMeasure"] - 1 :]]
    gaps = [later - earlier for earlier, later in pairwise(days)]
    if count < 4 or len(gaps) < rule["fewestGaps"]:
        return None
    gap = fmean(gaps)
    is_steady = all(abs(one - gap) <= rule["withinDays"] for one in gaps)
    return gap if is_steady and abs(gap * count - _YEAR) > rule["offYearDays"] else None


def _slack(count: int) -> float:
    """How many days from its anniversary a payment may fall."""
    return float(min(_YEAR / count / 3, _SPEC["slackDays"]))


def _nearest(past: list[Payment], day: int) -> Payment:
    return min(past, key=lambda paid: abs(paid.day - day))


def _year_before(past: list[Payment], paid: Payment, count: int) -> Payment | None:
    """The payment that this one repeats."""
    earlier = _nearest(past, paid.day - _YEAR)
    is_near = abs(paid.day - _YEAR - earlier.day) <= _slack(count)
    return earlier if is_near and _nearest(past, earlier.day + _YEAR) == paid else None


def _without_specials(past: list[Payment]) -> list[Payment]:
    """Leave out each payment that is outsized or out of turn, or cut it down if a regular one was due."""
    count, regular = _payments_a_year(past), []
    for place, paid in enumerate(past):
        earlier = _year_before(past, paid, count)
        beside = [*past[max(place - 1, 0) : place], *past[place + 1 : place + 2]]
        peers = [other for other in beside if abs(other.day - paid.day) <= _SPECIAL["neighbourDays"]]
        usual = max((other.amount for other in (*peers, earlier) if other), default=paid.amount)
        is_outsized = paid.amount > _SPECIAL["times"] * usual
        is_out_of_turn = paid.day - _YEAR > past[0].day and any(
            abs(other.day - paid.day) < _SPECIAL["gapShare"] * _YEAR / count for other in beside
        )
        if earlier or not (is_outsized or is_out_of_turn):
            regular.append(Payment(paid.day, usual) if is_outsized else paid)
    return regular or past


def _is_seasonal(regular: list[Payment], past: list[Payment], count: int) -> bool:
    """Whether payments follow those of a year before more closely than the ones just before them."""
    # A year's extra payment is only seen to be regular once it has come again.
    known = list(map(Payment._make, (dict(past) | dict(regular)).items()))
    by_year = by_turn = 0.0
    for place in range(max(len(regular) - count, 1), len(regular)):
        if earlier := _year_before(known, paid := regular[place], count):
            by_year += abs(paid.amount - earlier.amount)
            by_turn += abs(paid.amount - regular[place - 1].amount)
    return bool(by_year < _SPEC["seasonalMiss"] * by_turn)


def _a_year_on(year: list[Payment]) -> list[Payment]:
    """The same payments a year later. Bond funds keep to the month's first session, and not to a weekday."""
    dates = [_EPOCH + timedelta(paid.day) for paid in year]
    is_first = [one.day <= 4 for one in dates]
    by_month = len(year) >= 4 and 4 * sum(is_first) >= 3 * len(year)
    return [
        Payment(
            (date(one.year + 1, one.month, 1) - _EPOCH).days if by_month and first else day + _YEAR, amount
        )
        for (day, amount), one, first in zip(year, dates, is_first, strict=True)
    ]
