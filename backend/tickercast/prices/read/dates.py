"""Dates in any usual form. A cell may have several readings; the whole column chooses among them."""

import calendar
import math
import re
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np

from tickercast.prices.messages import refusal
from tickercast.prices.read.words import VOCABULARY, key_of, words_of
from tickercast.support.arrays import Floats

NAN = math.nan
YEARS = range(1600, 2400)
EPOCH = date(1970, 1, 1).toordinal()
SPREADSHEET_EPOCH = 25569
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE]\+?[0-9]+)?").fullmatch
_GROUPED = re.compile(r"-?[0-9]{1,3}([,. ][0-9]{3}){2,}").fullmatch
_ISO = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})").match
_CLOCK = re.compile(
    r"(?:T|\b)([0-9]{1,2}):[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?([AaPp][Mm])? ?"
    r"((?:Z|UTC|GMT)?[+-][0-9]{2}(?::?[0-9]{2})?|Z|UTC|GMT)?(?: ?\(.*\)| ?[A-Z]{2,4}\b| Uhr)?",
    re.ASCII,  # so that a time may follow 日 with no space
).search


class Reading(NamedTuple):
    """Days since 1970, or NaN, with the day, the month or the year taken to come first."""

    day_first: float = NAN
    month_first: float = NAN
    year_first: float = NAN
    hour: float = NAN
    """Only of a time with a zone."""


def _short_forms(words: Iterable[str]) -> set[str]:
    return {key[:length] for key in map(key_of, words) for length in (3, 4, 5, len(key))}


MONTHS = {word: month for month, names in enumerate(VOCABULARY["months"], 1) for word in _short_forms(names)}
MONTHS |= {word: month for month, word in enumerate(VOCABULARY["chineseMonths"], 1)}
del MONTHS["jui"]  # juin or juillet
_FILLER = _short_forms(VOCABULARY["dateFiller"])


@cache
def _month(year: str, month: str | int) -> tuple[float, int]:
    """The day before its first, and its length."""
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 50 else 1900)
    if len(year) not in (2, 4) or full_year not in YEARS or len(str(month)) > 2 or not 1 <= int(month) <= 12:
        return NAN, 0
    return date(full_year, int(month), 1).toordinal() - EPOCH - 1, calendar.monthrange(full_year, int(month))[
        1
    ]


def _day(year: str, month: str | int, day: str) -> float:
    start, length = _month(year, month)
    return start + int(day) if len(day) <= 2 and 1 <= int(day) <= length else NAN


def read_date(text: str) -> Reading:
    """A date that is written out, with separators or a month's name."""
    if len(text) > 80:
        return Reading()
    hour = NAN
    if ":" in text and (clock := _CLOCK(text)):
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
        if clock[3]:
            hour = int(clock[1]) % 12 + 12 * (clock[2][0] in "Pp") if clock[2] else int(clock[1])
    numbers, month = [], 0
    for word in words_of(text):
        if word[0] <= "9":
            numbers.append(word)
        elif word in MONTHS:
            month = MONTHS[word]  # the last, since "mar" is also Tuesday
        elif word not in _FILLER and word.lstrip("日") not in _FILLER:
            return Reading()
    if len(numbers) == 3 and month in (0, 3):
        first, second, third = numbers
        if len(first) == 4:
            day = _day(first, second, third)
            return Reading(day, day, day, hour)
        return Reading(
            _day(third, second, first), _day(third, first, second), _day(first, second, third), hour
        )
    if len(numbers) == 2 and month:
        year, day_of_month = numbers if len(numbers[0]) == 4 else numbers[::-1]
        day = _day(year, month, day_of_month)
        return Reading(day, day, _day(numbers[0], month, numbers[1]), hour)
    day = NAN
    if len(numbers) == 1 and len(digits := numbers[0]) == 8 and not month:
        day = _day(digits[:4], digits[4:6], digits[6:])
    elif len(numbers) == 1 and len(numbers[0]) == 4 and month:
        day = _day(numbers[0], month, "1")
    elif re.fullmatch(r"[0-9]{4}[-/][0-9]{2}", text):
        day = _day(numbers[0], numbers[1], "1")
    return Reading(day, day, day, hour)


def is_written_date(text: str) -> bool:
    return not _NUMBER(text.strip()) and not all(map(math.isnan, read_date(text.strip())[:3]))


def readings_of(texts: list[str]) -> Floats:
    """Shape (texts, 4). Numbers are Unix times if most are large; else yyyymmdd or spreadsheet days."""
    texts = [re.sub("[,. ]", "", text) if _GROUPED(text) else text for text in map(str.strip, texts)]
    numbers = np.array([float(text) if _NUMBER(text) else NAN for text in texts])
    sizes = np.sort(np.abs(numbers[np.isfinite(numbers)]))
    if len(sizes) and (size := sizes[len(sizes) // 2]) >= 1e8:
        seconds = numbers / next(unit for unit in (1e9, 1e6, 1e3, 1) if size >= unit * 1e8)
        seconds[np.abs(seconds) > 1e10] = NAN
        days = np.floor(seconds / 86400)
        return np.stack([days, days, days, np.floor(seconds / 3600) - 24 * days], axis=1)
    readings = map(_read_cell, texts, numbers.tolist())
    return np.array([value for reading in readings for value in reading]).reshape(-1, 4)


def _read_cell(text: str, number: float) -> Reading:
    if math.isnan(number):
        return read_date(text)
    if len(text) == 6 and text.isdigit():
        return read_date(f"{text[:2]} {text[2:4]} {text[4:]}")
    if 1e7 <= number < 1e8:
        return read_date(str(int(number)))
    day = math.floor(number) - SPREADSHEET_EPOCH if 1e4 <= number < 1e5 else NAN
    return Reading(day, day, day)


def to_days(texts: list[str], name: str, day_first: bool | None) -> Floats:
    """Days since 1970, or NaN, for a column's distinct cells in the order that they first appear."""
    by_day, by_month, by_year, hours = readings_of(texts).T
    only_day = np.flatnonzero(~np.isnan(by_day) & np.isnan(by_month))
    only_month = np.flatnonzero(np.isnan(by_day) & ~np.isnan(by_month))
    shown = len(only_day) > len(only_month) if len(only_day) + len(only_month) else day_first
    days = by_month if shown is False else by_day
    if _disorder(by_year) < min(_disorder(by_day), _disorder(by_month)):
        days = by_year
    elif len(only_day) and len(only_month):
        raise refusal("mixedDates", name=name, dayFirst=texts[only_day[0]], monthFirst=texts[only_month[0]])
    elif shown is None and (differing := np.flatnonzero(np.abs(by_day - by_month) > 0)).size:
        raise refusal("dayOrMonth", name=name, example=texts[differing[0]].strip())
    elif len(only_day) or len(only_month):
        days = min(days, _unswapped(texts, days), key=_disorder)
    return _on_trading_dates(days, hours)


def _unswapped(texts: list[str], days: Floats) -> Floats:
    """A spreadsheet of the other convention takes 01/02 for the wrong date, and leaves 13/02 as text."""
    days = days.copy()
    for row, text in enumerate(texts):
        if match := _ISO(text):
            days[row] = _day(match[1], match[3], match[2])
    return days


def _disorder(days: Floats) -> tuple[int, float]:
    """Unreadable cells, then the distance walked. Read as years, the days of 24-01-31 jump about."""
    known = days[~np.isnan(days)]
    return len(days) - len(known), np.abs(np.diff(known)).sum()


def _on_trading_dates(days: Floats, hours: Floats) -> Floats:
    """Midnight in Mumbai is the evening before in UTC. Bars that fall on weekends give such a zone away."""
    for moved in (days + (hours >= 11), days - (hours < 11)):
        if _weekend_days(moved) * 4 < _weekend_days(days):
            return moved
    return days


def _weekend_days(days: Floats) -> int:
    return int(((days + 3) % 7 >= 5).sum())


def day_in_file_name(name: str) -> float:
    """For a one-day exchange file with no date column, such as BSE's EQ060521.CSV."""
    if match := re.search(r"(?i)(?<![A-Z])EQ(?:_ISINCODE_)?([0-9]{2})([0-9]{2})([0-9]{2})(?![0-9])", name):
        return _day(match[3], match[2], match[1])
    if match := re.search(r"(?<![0-9])([0-9]{4})[-_.]?([0-9]{2})[-_.]?([0-9]{2})(?![0-9])", name):
        return _day(match[1], match[2], match[3])
    return NAN
