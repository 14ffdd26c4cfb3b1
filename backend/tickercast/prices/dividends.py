"""The dividends that a security is expected to pay. The twin of web/src/prices/dividends.ts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tickercast.prices.calendars import dates_ahead, day_numbers, iso_date
from tickercast.prices.dividend_schedule import Payment, Schedule, schedule_of
from tickercast.prices.prices import Prices
from tickercast.prices.security import Dividend
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats, Ints

_SPEC = load_spec("dividends")
_YEAR_DAYS = 365


@dataclass(frozen=True, eq=False)
class ExpectedDividends:
    amounts: Floats
    """(days,): the cash for each share that goes ex-dividend on each coming trading day."""
    yearly_yield: float
    """A year's dividends, as a share of the price now."""
    basis: Literal["known", "typed", "unknown"]
    """Where it is unknown, the amounts and the yield are zero."""
    coming: tuple[Dividend, ...] = ()
    """The payments of the next year and more, however few `amounts` are. Empty without a schedule."""


def expected_dividends(
    prices: Prices, days: int, price: float, typed_yield: float | None = None
) -> ExpectedDividends:
    """The dividends of the `days` trading days after the last bar, when the price is now `price`.

    A typed yield is paid on the days of the schedule, or evenly where there is none.
    """
    schedule = None if prices.security.dividends is None else _schedule(prices)
    payments, total = schedule or ([], 0.0)
    if typed_yield is None and not payments:
        return ExpectedDividends(np.zeros(days), 0.0, "known" if schedule else "unknown")
    sessions = day_numbers(dates_ahead(prices, days).dates)
    if typed_yield is not None and not (typed_yield and payments):
        passed = np.diff(sessions, prepend=day_numbers(prices.dates, 1))
        return ExpectedDividends(passed * typed_yield * price / _YEAR_DAYS, typed_yield, "typed")
    scale = 1 if typed_yield is None else typed_yield * price / total
    due, cash = (
        np.array([paid.day for paid in payments]),
        scale * np.array([paid.amount for paid in payments]),
    )
    amounts = np.bincount(sessions.searchsorted(due), cash, days)[:days]
    coming = tuple(map(Dividend, map(iso_date, due), cash.tolist()))
    return ExpectedDividends(
        amounts, scale * total / price, "known" if typed_yield is None else "typed", coming
    )


def _schedule(prices: Prices) -> Schedule | None:
    """The schedule as it is known at the last bar, or None where the rows leave it in doubt."""
    days = day_numbers(prices.dates)
    past, today = _recent_payments(prices, days), int(days[-1])
    shows_a_year = today - days[0] >= _SPEC["daysToShowNone"]
    if not past:
        return Schedule([], 0.0) if shows_a_year else None
    # One payment alone is a yearly one only if the rows don't reach back to a year without it.
    if len(past) == 1 and (not shows_a_year or past[0].day - days[0] > _YEAR_DAYS + _SPEC["slackDays"]):
        return None
    # Payments that have stopped may only be missing, from newer rows that were joined on without them.
    return schedule_of(past, today)


def _recent_payments(prices: Prices, days: Ints) -> list[Payment]:
    """The last two years or so of payments, for a share as it is after any splits since."""
    first, last = iso_date(days[-1] - _SPEC["daysToForget"]), iso_date(days[-1])
    recent = [paid for paid in prices.security.dividends or () if first <= paid.date <= last]
    if not recent:
        return []
    paid_on = np.array([paid.date for paid in recent], "datetime64[D]").astype(int)
    start = max(days.searchsorted(paid_on[0]) - 1, 0)
    close, adjusted = (column[start:] for column in prices.columns("close", "adj_close"))
    steps, amounts = np.diff(np.log(adjusted / close)), np.array([paid.amount for paid in recent])
    for row in np.flatnonzero(np.abs(steps) >= _SPEC["gap"]["largest"]):
        amounts[paid_on < days[start + row + 1]] /= np.exp(steps[row])
    kept = paid_on > paid_on[-1] - _SPEC["memoryDays"]
    return list(map(Payment, paid_on[kept].tolist(), amounts[kept].tolist()))
