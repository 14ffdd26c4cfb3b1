"""Trading days: which exchange a symbol follows, the dates that a forecast is for, and how old data is.

The twin of web/src/prices/calendars.ts. Days are counted from 1970-01-01.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, lru_cache
from typing import SupportsInt

import numpy as np
import pandas as pd

from tickercast.prices.prices import Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

MARKETS = load_spec("markets")
CALENDARS = load_spec("calendars")
_GAP_DAYS: int = load_spec("cleaning")["gapDays"]
UNKNOWN_EXCHANGE = CALENDARS["24/5"]
DAY_SECONDS = 86_400
_DAY_MICROSECONDS = DAY_SECONDS * 1_000_000
SYMBOL_FORMS: list[tuple[re.Pattern[str], str]] = [
    (re.compile(form.replace("CURRENCY", MARKETS["currencies"])), name) for form, name in MARKETS["symbols"]
]


@dataclass(frozen=True, eq=False)
class DatesAhead:
    dates: pd.DatetimeIndex
    approximate: bool
    """The exchange or its holidays are unknown, so these are just the weekdays on which it trades."""


def day_numbers(dates: pd.Index, last: int = 0) -> Ints:
    """The dates as days: all, or the `last` so many."""
    # Whole-number division is several times as quick as numpy's own change of unit.
    days: Ints = np.asarray(dates.values[-last:], "datetime64[us]").view(np.int64) // _DAY_MICROSECONDS
    return days


def dates_of(days: Ints) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(
        (days.astype(np.int64, copy=False) * _DAY_MICROSECONDS).view("datetime64[us]"),
        name="date",
        copy=False,
    )


def frame_of(columns: dict[str, Floats], days: Ints) -> pd.DataFrame:
    """Make a frame from one block of floats, which is several times as fast as from a dict of columns."""
    block = np.array(list(columns.values()), float).reshape(len(columns), len(days))
    return pd.DataFrame(block.T, dates_of(days), _names(*columns).view(), copy=False)


@cache
def _names(*columns: str) -> pd.Index:
    return pd.Index(columns)


def iso_date(day: SupportsInt) -> str:
    return str(np.datetime64(int(day), "D"))


def weekdays(days: Ints) -> Ints:
    """Give each day's weekday, where 0 is Monday."""
    return (days + 3) % 7


def calendar_for(symbol: str, time_zone: str = "") -> str:
    """The calendar that a Yahoo symbol names, by its form or else its exchange's zone; empty if unknown."""
    symbol = symbol.upper()
    for pattern, name in SYMBOL_FORMS:
        if pattern.search(symbol):
            return name
    _, dot, ending = symbol.rpartition(".")
    suffix = re.sub(MARKETS["afterSuffix"], "", ending)  # A file's name may go on, as in "VOD.L daily".
    if dot and suffix in MARKETS["suffixes"]:
        return str(MARKETS["suffixes"][suffix])
    if time_zone:
        zones = {calendar["zone"]: name for name, calendar in CALENDARS.items()} | MARKETS["zones"]
        return str(zones.get(time_zone, ""))
    return "" if dot or symbol.startswith("^") else str(MARKETS["plainSymbol"])


def is_share(symbol: str, days: Ints) -> bool:
    """Whether it could be a share or a fund: no index, currency, coin, future or other seven-day series."""
    counts = np.bincount(weekdays(days[-MARKETS["recentRows"] :]), minlength=7)
    every_day = 2 * counts.min() >= counts.max()
    is_named_otherwise = re.search(MARKETS["notShares"], symbol.upper())
    return not (every_day or is_named_otherwise or calendar_for(symbol) in MARKETS["withoutShares"])


def calendar_of(symbol: str, days: Ints) -> str:
    """The calendar that a file's own dates bear out: the symbol's if it fits, else the one that fits best."""
    named, recent = calendar_for(symbol), days[-MARKETS["recentRows"] :].astype(np.int64)
    # Any file name looks like a New York symbol, so there the holidays must bear it out.
    return _best_calendar(named, named != MARKETS["plainSymbol"] or "." in symbol, recent.tobytes())


@lru_cache(maxsize=64)
def _best_calendar(named: str, is_trusted: bool, recent_days: bytes) -> str:
    recent = np.frombuffer(recent_days, np.int64)
    if named:
        strays, holidays = _agreement(named, recent)
        if is_trusted:
            if strays <= 4 * MARKETS["strayShare"] * len(recent):
                return named
        elif strays == 0 and holidays > 0:
            return named
    fits = {name: _agreement(name, recent) for name in dict.fromkeys([MARKETS["plainSymbol"], *CALENDARS])}
    fewest = min(strays for strays, _ in fits.values())
    best = [name for name, (strays, _) in fits.items() if strays == fewest]
    if fewest > MARKETS["strayShare"] * len(recent) or fits[best[0]][1] < MARKETS["holidaysToInfer"]:
        return "24/7" if best == ["24/7"] and fewest * 20 < len(recent) else ""
    return str(best[0])


def dates_ahead(prices: Prices, days: int) -> DatesAhead:
    """The next `days` trading dates after the last bar."""
    recent = day_numbers(prices.dates, MARKETS["recentRows"])
    return _dates_after(recent.tobytes(), prices.security.exchange, days)


@lru_cache(maxsize=64)
def _dates_after(recent_days: bytes, calendar: str, days: int) -> DatesAhead:
    """Find the coming trading dates. It is cached, since most of a market's symbols share them."""
    recent = np.frombuffer(recent_days, np.int64)
    coming = recent[-1] + 1 + np.arange(7 * days + 31)
    trades, known = _latest_week(recent)[weekdays(coming)], np.zeros(len(coming), bool)
    if calendar in CALENDARS:
        known = _covers(calendar, coming)
        trades = np.where(known, _is_session(calendar, coming), trades)
    chosen = np.flatnonzero(trades)[:days]
    return DatesAhead(dates_of(coming[chosen]), approximate=not known[chosen].all())


def _latest_week(days: Ints) -> Bools:
    """The weekdays that trade: the rows' usual ones, unless the latest rows keep another common week."""
    if len(days) < MARKETS["rowsToShowWeek"]:
        return _week_of(UNKNOWN_EXCHANGE["week"])
    counts = np.bincount(weekdays(days), minlength=7)
    weeks = np.array([counts * 4 > counts.max(), *map(_week_of, MARKETS["weeks"])])
    span = np.arange(days[0], days[-1] + 1)
    weights = 0.5 ** ((days[-1] - span) / MARKETS["weekHalfLifeDays"])
    strays = ((weeks[:, weekdays(span)] != np.isin(span, days)) * weights).sum(axis=1)
    week: Bools = weeks[strays.argmin()]
    return week


def _week_of(marks: str) -> Bools:
    return np.array([mark == "1" for mark in marks])


def close_time(calendar: str, day: date) -> pd.Timestamp:
    """The closing time on that date, in UTC. An unknown exchange closes as the UTC day ends."""
    hours = CALENDARS.get(calendar, UNKNOWN_EXCHANGE)
    minutes = hours["otherCloses"].get(f"{day:%Y-%m-%d}", hours["closeMinutes"])
    local = pd.Timestamp(day.year, day.month, day.day) + pd.Timedelta(minutes=minutes)
    return local.tz_localize(hours["zone"]).tz_convert("UTC")


def seconds_to_close(calendar: str, day: SupportsInt, unix_time: float) -> float:
    return close_time(calendar, date.fromisoformat(iso_date(day))).timestamp() - unix_time


def last_session(calendar: str, now: datetime) -> pd.Timestamp:
    """The date of the latest session that had finished by `now` (UTC, if it names no zone)."""
    moment = pd.Timestamp(now) if now.tzinfo else pd.Timestamp(now, tz="UTC")
    days = int(moment.timestamp() // DAY_SECONDS) + 1 - np.arange(31)
    sessions = dates_of(days[_is_session(calendar if calendar in CALENDARS else "24/5", days)])
    return next(session for session in sessions if close_time(calendar, session) <= moment)


def describe_age(last_date: date, now: date) -> str:
    """How old a date is, such as "today", "3 days ago" or "14 months ago"."""
    days = now.toordinal() - last_date.toordinal()
    if days < 2:
        return "yesterday" if days == 1 else "today"
    if days < 14:
        return f"{days} days ago"
    if days < 61:
        return f"{days // 7} weeks ago"
    months = int(days / 30.4)
    return f"{months} months ago" if months < 24 else f"{months // 12} years ago"


def _agreement(name: str, days: Ints) -> tuple[int, int]:
    """How many days the file and the calendar differ on, and how many holidays they share.

    A gap, such as a halt in trading, says nothing of either.
    """
    span = np.arange(days[0], days[-1] + 1)
    present = np.zeros(len(span), bool)
    present[days - days[0]] = True
    steps = np.append(np.diff(days), 1)
    counted = present | np.repeat(steps <= _GAP_DAYS, steps)
    span, present = span[counted], present[counted]
    sessions = _is_session(name, span)
    return int((present != sessions).sum()), int((~present & ~sessions & (weekdays(span) < 5)).sum())


def _covers(name: str, days: Ints) -> Bools:
    covered: Bools = (days >= CALENDARS[name]["first"]) & (days <= CALENDARS[name]["last"])
    return covered | name.startswith("24/")


def _is_session(name: str, days: Ints) -> Bools:
    """Outside the calendar's years, its usual week decides."""
    week, flipped = _pattern(name)
    sessions: Bools = week[weekdays(days)] != flipped.take(days - CALENDARS[name]["first"] + 1, mode="clip")
    return sessions


@cache
def _pattern(name: str) -> tuple[Bools, Bools]:
    """The usual week, and the days that break it, from the day before the first to the day after the last."""
    calendar = CALENDARS[name]
    flipped = np.zeros(calendar["last"] - calendar["first"] + 3, bool)
    flipped[np.cumsum(calendar["flips"], dtype=int) + 1] = True
    return _week_of(calendar["week"]), flipped
