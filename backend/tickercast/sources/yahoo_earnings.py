"""Read Yahoo's two accounts of earnings dates, on the exchange's own days."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from tickercast.prices.earnings import EarningsDate, merged
from tickercast.prices.earnings_times import earnings_at

ESTIMATE_DAYS = 4
"""A lone estimated date is taken to be right to within so many days either way."""


def next_earnings(reply: Mapping[str, Any], zone: str, exchange: str) -> tuple[EarningsDate, ...]:
    """Read the next date from a quote summary's `calendarEvents`. yfinance would drop its time of day."""
    [result] = (reply.get("quoteSummary") or {}).get("result") or [{}]
    earnings = result.get("calendarEvents", {}).get("earnings", {})
    moments = sorted(pd.Timestamp(seconds, unit="s", tz=zone) for seconds in earnings.get("earningsDate", []))
    if not moments:
        return ()
    first, last = moments[0], moments[-1]
    if first.date() != last.date():
        return (_between(first, last),)
    if earnings.get("isEarningsDateEstimate"):
        margin = pd.Timedelta(days=ESTIMATE_DAYS)
        return (_between(first - margin, last + margin),)
    return (_exactly(first, zone, exchange),)


def past_earnings(table: pd.DataFrame | None, zone: str, exchange: str) -> tuple[EarningsDate, ...]:
    """Read the past dates from the earnings page, which repeats some quarters and guesses coming ones."""
    dates: tuple[EarningsDate, ...] = ()
    for moment in [] if table is None else sorted(table.index[table["Reported EPS"].notna()], reverse=True):
        dates = merged(dates, [_exactly(moment, zone, exchange)])
    return dates


def _between(first: pd.Timestamp, last: pd.Timestamp) -> EarningsDate:
    return EarningsDate(str(first.date()), str(last.date()))


def _exactly(moment: pd.Timestamp, zone: str, exchange: str) -> EarningsDate:
    if exchange or not moment.hour:
        return earnings_at(moment, exchange)
    return replace(earnings_at(moment.tz_convert(zone), exchange), time="unknown")
