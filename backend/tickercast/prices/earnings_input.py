"""Read earnings dates as users give them: typed, in a file, or in a frame."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

from tickercast.prices.calendars import iso_date
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.earnings_times import TimeOfDay, read_time, split_clock
from tickercast.prices.read.dates import is_written_date, readings_of
from tickercast.prices.read.days import to_days
from tickercast.prices.read.frames import sheet_of_frame
from tickercast.prices.read.sheets import sheets_of_file
from tickercast.prices.read.table import Sheet
from tickercast.support.errors import TickercastError

MOST_ROWS = 2_000_000
"""Twenty years of every US stock's dates take about a quarter of this."""
LONGEST_RANGE_DAYS = 45
"""A longer range says no more than the quarter's rhythm does."""
FIRST_YEAR, YEARS_AHEAD = 1950, 2
"""A year outside these is mistyped, whatever the prices."""
MONTH_DAYS = 31

_DAY = r"\d{4}-\d\d-\d\d"
_TYPED = re.compile(rf"(?P<first>{_DAY})(?:\s*(?:\.\.|to|–)\s*(?P<last>{_DAY}))?(?:[\s:T]+(?P<time>.+))?")
_HEADERS = [
    ("symbol", re.compile(r"(act)?(symbol|ticker|code)")),
    ("date", re.compile(r"(report(ed)?|earnings|announcement)(date(time)?|day)")),
    ("date", re.compile(r"date(time)?|day|timestamp")),
    ("time", re.compile(r"(report|earnings|earningscall)?(time|timeof(the)?day|timing|when|hour)")),
    ("event", re.compile(r"eventtype")),
]
"""Where two columns could have a role, the earlier pattern wins."""


@dataclass(frozen=True)
class GivenDate:
    """A date as it was written. Its clock time can be judged only once the exchange is known."""

    written: EarningsDate
    clock: TimeOfDay | None = None

    def at(self, exchange: str) -> EarningsDate:
        if self.clock is None:
            return self.written
        timed = self.clock.on(date.fromisoformat(self.written.first), exchange)
        if not self.written.is_exact:
            return replace(self.written, time=timed.time)
        return timed if self.written.time == "unknown" else replace(timed, time=self.written.time)


@dataclass(frozen=True)
class GivenEarnings:
    """Either dates for whichever symbol is in hand, or a table that names its symbols."""

    dates: tuple[GivenDate, ...] = ()
    by_symbol: Mapping[str, tuple[GivenDate, ...]] | None = field(default=None, repr=False)

    def names(self, symbol: str) -> bool:
        return bool(self.dates if self.by_symbol is None else self.by_symbol.get(symbol.upper()))

    def of(self, symbol: str, exchange: str) -> tuple[EarningsDate, ...]:
        """A symbol's dates on its exchange, in order. Of two for one day, the one with a time is kept."""
        given = self.dates if self.by_symbol is None else self.by_symbol.get(symbol.upper(), ())
        timed_last = sorted((one.at(exchange) for one in given), key=lambda one: one.time != "unknown")
        return tuple(sorted({(one.first, one.last): one for one in timed_last}.values()))


def read_earnings(given: Any, day_first: bool | None = None) -> GivenEarnings:
    """Read the earnings dates that a user gave.

    `given` is a date, typed dates, a list of those, a dict of them by symbol, a file or a frame.
    """
    if isinstance(given, pd.DataFrame):
        return _from_sheet(sheet_of_frame(given, "The frame"), day_first)
    if isinstance(given, Mapping):
        return GivenEarnings(by_symbol={str(symbol).upper(): _dates(given[symbol]) for symbol in given})
    if isinstance(given, Path) or (isinstance(given, str) and not _is_typed(given.strip())):
        return _from_file(Path(given).expanduser(), day_first)
    return GivenEarnings(_dates(given))


def parse_earnings(typed: str) -> tuple[EarningsDate, ...]:
    """Read dates as `EarningsDate` prints them, with commas or line breaks between. Never a file name."""
    return GivenEarnings(_dates(typed)).of("", exchange="")


def _is_typed(text: str) -> bool:
    """Whether a text gives dates, and is not the path of a file whose name starts with one."""
    return bool(re.match(_DAY, text)) and not re.search(r"[/\\]|\.csv$", split_clock(text)[0])


def _dates(given: Any) -> tuple[GivenDate, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(one for item in given for one in _dates(item))
    return tuple(_typed_date(part.strip()) for part in re.split(r"[,;\n]", str(given)) if part.strip())


def _typed_date(text: str) -> GivenDate:
    match = _TYPED.fullmatch(text)
    time = read_time(match["time"] or "") if match else None
    if match is None or time is None:
        raise _not_a_date(text)
    first, last = match["first"], match["last"] or match["first"]
    try:
        days = (date.fromisoformat(last) - date.fromisoformat(first)).days
    except ValueError:
        raise _not_a_date(text) from None
    _check_year(first)
    if not 0 <= days <= LONGEST_RANGE_DAYS:
        raise TickercastError(
            f"An earnings range runs from its first day to its last, at most {LONGEST_RANGE_DAYS} days "
            f"later. Received: {text}."
        )
    if isinstance(time, TimeOfDay):
        return GivenDate(EarningsDate(first, last), time)
    return GivenDate(EarningsDate(first, last, time))


def _check_year(day: str, place: str = "") -> None:
    if not FIRST_YEAR <= int(day[:4]) <= date.today().year + YEARS_AHEAD:
        raise TickercastError(f"{place}{day} cannot be an earnings date. Check its year.")


def _not_a_date(text: str, nor: str = "") -> TickercastError:
    return TickercastError(
        f"{text[:80]!r} is not an earnings date{nor}. Write one like 2025-04-30, add before or after for the "
        "time of day, or give a range like 2025-04-28..2025-05-02."
    )


def _from_file(path: Path, day_first: bool | None) -> GivenEarnings:
    if not os.access(path, os.R_OK) or path.is_dir():
        raise _not_a_date(str(path), nor=", nor a file that can be opened")
    with closing(sheets_of_file(path, None, MOST_ROWS)) as sheets:
        return _from_sheet(next(sheets, Sheet(path.name, [])), day_first)


def _from_sheet(sheet: Sheet, day_first: bool | None) -> GivenEarnings:
    name, rows = sheet.name, sheet.first_rows(MOST_ROWS + 1)
    if len(rows) > MOST_ROWS:
        raise TickercastError(f"{name} is over the limit of {MOST_ROWS:,} rows for earnings dates.")
    start, places = _header(rows, name)
    body = {
        number: {role: row[place].strip() if place < len(row) else "" for role, place in places.items()}
        for number, row in enumerate(rows[start + 1 :], start + 2)
        if row != rows[start] and not _is_remark(row)
    }
    dates = _read_dates({cells["date"]: None for cells in body.values() if cells["date"]}, name, day_first)
    found: defaultdict[str, list[GivenDate]] = defaultdict(list)
    for number, cells in body.items():
        # yfinance lists calls and shareholders' meetings too.
        if cells["date"] and cells.get("event", "").lower() not in ("call", "meeting"):
            given = _row_date(cells, *dates[cells["date"]], f"{name}, row {number}: ")
            found[cells.get("symbol", "").upper()].append(given)
    if len(rows[start]) > len(places) and _is_frequent(found.values()):
        raise TickercastError(
            f"{name} has a row every month or more often, as prices do. Give a row for each earnings date."
        )
    by_symbol = {symbol: tuple(given) for symbol, given in found.items()}
    return GivenEarnings(by_symbol=by_symbol) if "symbol" in places else GivenEarnings(by_symbol.get("", ()))


def _read_dates(
    texts: Iterable[str], name: str, day_first: bool | None
) -> dict[str, tuple[str, TimeOfDay | None]]:
    """Each text's day, which is empty if it can't be read, and its clock time."""
    parts = {text: split_clock(_unix_time_written(text)) for text in texts}
    if not (dates := [written for written, _ in parts.values()]):
        return {}
    # The price reader knows more forms of local time, such as 16.30 and a spreadsheet's fraction of a day.
    read = zip(parts.items(), to_days(dates, name, day_first), readings_of(dates).times, strict=True)
    return {
        text: ("" if math.isnan(day) else iso_date(day), clock or _local_clock(seconds))
        for (text, (_, clock)), day, seconds in read
    }


def _local_clock(seconds: float) -> TimeOfDay | None:
    return None if math.isnan(seconds) else TimeOfDay(datetime.fromtimestamp(seconds, UTC).time())


def _unix_time_written(text: str) -> str:
    is_unix_time = re.fullmatch(r"1\d{9}(000)?", text)
    return str(datetime.fromtimestamp(int(text[:10]), UTC)) if is_unix_time else text


def _row_date(cells: dict[str, str], day: str, clock: TimeOfDay | None, place: str) -> GivenDate:
    if not day:
        raise TickercastError(f'{place}write "{cells["date"]}" as a date like 2025-04-30.')
    _check_year(day, place)
    if (time := read_time(cells.get("time", ""))) is None:
        raise TickercastError(f'{place}write "{cells["time"]}" as before, after or nothing.')
    if isinstance(time, TimeOfDay):
        return GivenDate(EarningsDate(day, day), time)
    return GivenDate(EarningsDate(day, day, time), clock)


def _is_frequent(symbols: Iterable[list[GivenDate]]) -> bool:
    days = (sorted({date.fromisoformat(one.written.first) for one in given}) for given in symbols)
    gaps = [(later - earlier).days for own in days for earlier, later in pairwise(own)]
    return len(gaps) > 2 and median(gaps) <= MONTH_DAYS


def _is_remark(row: list[str]) -> bool:
    """Whether a row is only words, such as a line under the table that names its source."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return len(filled) == 1 and not filled[0].isdigit() and not is_written_date(split_clock(filled[0])[0])


def _header(rows: list[list[str]], name: str) -> tuple[int, dict[str, int]]:
    """Find the first row that names a column of dates, and the place of each known column in it."""
    for start, row in enumerate(rows):
        places: dict[str, int] = {}
        for role, words in _HEADERS:
            for place, cell in enumerate(row):
                if words.fullmatch(re.sub(r"[\W_]", "", cell.lower())):
                    places.setdefault(role, place)
        # A title such as "Date: 2025-04-01" may stand above the table.
        if "date" in places and not any(map(is_written_date, row)):
            return start, places
    raise TickercastError(f"{name} needs a header of symbol,date, and perhaps time, to give earnings dates.")
