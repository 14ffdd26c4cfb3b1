"""Yahoo's two accounts of earnings dates, as reports on the exchange's own days."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tickercast.prices.calendars import close_time
from tickercast.prices.earnings import EarningsDate, EarningsTime, merged

ESTIMATE_DAYS = 4
"""A lone estimated date is taken to be right to within so many days either way."""


def next_report(reply: Mapping[str, Any], zone: str, calendar: str) -> tuple[EarningsDate, ...]:
    """The next report, from the `calendarEvents` of a quote summary.

    yfinance's own reading drops the time of day.
    """
    [result] = (reply.get("quoteSummary") or {}).get("result") or [{}]
    earnings = result.get("calendarEvents", {}).get("earnings", {})
    moments = sorted(pd.Timestamp(seconds, unit="s", tz=zone) for seconds in earnings.get("earningsDate", []))
    if not moments:
        return ()
    first, last = moments[0], moments[-1]
    if first.date() != last.date():
        return (EarningsDate(_day(first), _day(last)),)
    if earnings.get("isEarningsDateEstimate"):
        margin = pd.Timedelta(days=ESTIMATE_DAYS)
        return (EarningsDate(_day(first - margin), _day(last + margin)),)
    return (EarningsDate(_day(first), _day(first), _time_of(first, calendar)),)


def past_reports(table: pd.DataFrame | None, zone: str, calendar: str) -> tuple[EarningsDate, ...]:
    """The past reports on the earnings page.

    Its rows with no reported figure are guesses. It repeats some quarters.
    """
    reports: tuple[EarningsDate, ...] = ()
    for moment in [] if table is None else sorted(table.index[table["Reported EPS"].notna()], reverse=True):
        local = moment.tz_convert(zone)
        timed = EarningsDate(_day(local), _day(local), _time_of(local, calendar))
        # The page gives New York's time, and midnight there for a date whose time it doesn't know.
        reports = merged(reports, [timed if moment.hour else EarningsDate(_day(moment), _day(moment))])
    return reports


def _day(moment: pd.Timestamp) -> str:
    return f"{moment:%Y-%m-%d}"


def _time_of(moment: pd.Timestamp, calendar: str) -> EarningsTime:
    if not calendar:
        return "unknown"
    return "after" if moment >= close_time(calendar, moment.date()) else "before"
