"""The dividends that a security is expected to pay. The twin of web/src/prices/dividends.ts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tickercast.prices.calendars import dates_ahead, day_numbers, iso_date
from tickercast.prices.dividend_schedule import Payment, Schedule, schedule_of
from tickercast.prices.prices import Prices
from tickercast.prices.quoted_splits import without_splits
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
    prices: Prices, days: int, spot: float | None = None, typed_yield: float | None = None
) -> ExpectedDividends:
    """The dividends of the `days` trading days after the last bar, less any that `spot` has already lost.

    A typed yield is paid on the days of the schedule, or evenly where there is none.
    """
    schedule, price = _schedule(prices), spot or float(prices.column("close")[-1])
    if typed_yield is None and not (schedule and schedule.coming):
        return ExpectedDividends(np.zeros(days), 0.0, "known" if schedule else "unknown")
    sessions = day_numbers(dates_ahead(prices, days).dates)
    if not (schedule and schedule.coming) or typed_yield == 0:
        yearly = typed_yield or 0.0
        passed = np.diff(sessions, prepend=day_numbers(prices.dates, 1))
        # An index's history is of its price alone, so its forecast has the dividends off already.
        paid = 0.0 if prices.security.kind == "index" else yearly * price
        return ExpectedDividends(passed * paid / _YEAR_DAYS, yearly, "typed")
    yearly = typed_yield or schedule.yearly_total / price
    payments = schedule.coming[1:] if spot and paid_since_close(prices, spot) else schedule.coming
    due = np.array([paid.day for paid in payments])
    cash = np.array([paid.amount for paid in payments]) * yearly * price / schedule.yearly_total
    amounts = np.bincount(sessions.searchsorted(due), cash, days)[:days].astype(float)
    coming = tuple(map(Dividend, map(iso_date, due), cash.tolist()))
    return ExpectedDividends(amounts, yearly, "known" if typed_yield is None else "typed", coming)


def paid_since_close(prices: Prices, spot: float) -> float:
    """The dividend that is due on the next trading day, if the price now has dropped by half of it."""
    schedule = _schedule(prices)
    if not (schedule and schedule.coming):
        return 0.0
    day, amount = schedule.coming[0]
    is_due = day <= day_numbers(dates_ahead(prices, 1).dates)[0]
    return amount if is_due and spot <= prices.column("close")[-1] - amount / 2 else 0.0


def _schedule(prices: Prices) -> Schedule | None:
    """The schedule as it is known at the last bar, or None where the rows leave it in doubt."""
    if prices.security.dividends is None:
        return None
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
    rows = days.searchsorted(paid_on)
    close, adjusted = (column[rows[0] :] for column in prices.columns("close", "adj_close"))
    amounts = (without_splits(close, adjusted) / close)[rows - rows[0]] * [paid.amount for paid in recent]
    kept = paid_on > paid_on[-1] - _SPEC["memoryDays"]
    return list(map(Payment, paid_on[kept].tolist(), amounts[kept].tolist()))
