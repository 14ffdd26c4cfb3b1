"""Earnings dates as users give them: typed, in a file, or in a frame."""

import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from tickercast.prices.calendars import iso_date
from tickercast.prices.earnings import EarningsDate, EarningsTime, merged
from tickercast.prices.read.dates import is_written_date
from tickercast.prices.read.days import to_days
from tickercast.prices.read.text import SAMPLE_BYTES, decoded, rows_of_text
from tickercast.support.errors import TickercastError

LARGEST_FILE = 50 * 1024**2
"""Twenty years of every US stock's reports take about 15 MB."""
LONGEST_RANGE_DAYS = 45
"""A longer range says no more than the quarter's rhythm does."""

_DAY = r"\d{4}-\d\d-\d\d"
_TYPED = re.compile(rf"(?P<first>{_DAY})(?:\s*(?:\.\.|to|–)\s*(?P<last>{_DAY}))?(?:[\s:]+(?P<time>\D+))?")
_HEADERS = {
    "symbol": re.compile(r"(act)?(symbol|ticker|code)"),
    "date": re.compile(r"(report(ed)?|earnings|announcement)?(date|day)"),
    "time": re.compile(r"(report|earnings|earningscall)?(time|timeof(the)?day|timing|when|hour)"),
}
_TIMES: dict[EarningsTime, re.Pattern[str]] = {
    "before": re.compile(r"(time)?(before|pre|during).*|bmo|dmh|am"),
    "after": re.compile(r"(time)?(after|post).*|amc|pm"),
    "unknown": re.compile(r"|unknown|(time)?notsupplied|tns|tas|tb[ad]|nan?|none|null"),
}
_CLOCK = re.compile(r"(?i)(\d\d?):\d\d(?::\d\d)?\s*([ap]m)?.*")
_CLOSING_HOUR = 16


@dataclass(frozen=True)
class GivenEarnings:
    """Either dates for whichever symbol is in hand, or a table that names its symbols."""

    dates: tuple[EarningsDate, ...] = ()
    by_symbol: Mapping[str, tuple[EarningsDate, ...]] | None = field(default=None, repr=False)

    def of(self, symbol: str) -> tuple[EarningsDate, ...]:
        return self.dates if self.by_symbol is None else self.by_symbol.get(symbol.upper(), ())

    def over(self, symbol: str, known: Iterable[EarningsDate]) -> tuple[EarningsDate, ...]:
        """A symbol's reports, once these are laid over the `known` ones.

        A date adds to what is known of a symbol. A table is the whole truth, even where it is silent.
        """
        return merged(known if self.by_symbol is None else (), self.of(symbol))


def read_earnings(given: Any, day_first: bool | None = None) -> GivenEarnings:
    """Read the earnings dates that a user gave.

    `given` is a date, typed dates, a list of those, a dict of them by symbol, a file or a frame.
    """
    if isinstance(given, pd.DataFrame):
        cells = given.reset_index().astype(str).fillna("")
        return _from_table(
            [list(map(str, cells.columns)), *cells.to_numpy().tolist()], "The frame", day_first
        )
    if isinstance(given, Mapping):
        return GivenEarnings(by_symbol={str(symbol).upper(): _reports(given[symbol]) for symbol in given})
    is_typed = isinstance(given, str) and re.fullmatch(r"[^/\\]*", given) and _TYPED.match(given.strip())
    if isinstance(given, Path) or (isinstance(given, str) and (not is_typed or given.endswith(".csv"))):
        return _from_file(Path(given).expanduser(), day_first)
    return GivenEarnings(_reports(given))


def parse_reports(typed: str) -> tuple[EarningsDate, ...]:
    """Read dates as `EarningsDate` prints them, with commas or line breaks between. Never a file name."""
    return tuple(sorted({_typed_report(part.strip()) for part in re.split(r"[,;\n]", typed) if part.strip()}))


def _reports(given: Any) -> tuple[EarningsDate, ...]:
    if isinstance(given, EarningsDate):
        return (given,)
    if isinstance(given, date):
        return parse_reports(given.isoformat()[:10])
    if isinstance(given, str) or not isinstance(given, Iterable):
        return parse_reports(str(given))
    return tuple(sorted({report for item in given for report in _reports(item)}))


def _typed_report(text: str) -> EarningsDate:
    match = _TYPED.fullmatch(text)
    time = _time_of(match["time"] or "") if match else None
    if match is None or time is None:
        raise _not_a_date(text)
    first, last = match["first"], match["last"] or match["first"]
    try:
        days = (date.fromisoformat(last) - date.fromisoformat(first)).days
    except ValueError:
        raise _not_a_date(text) from None
    if not 0 <= days <= LONGEST_RANGE_DAYS:
        raise TickercastError(
            f"An earnings range runs from its first day to its last, at most {LONGEST_RANGE_DAYS} days "
            f"later. Received: {text}."
        )
    return EarningsDate(first, last, time)


def _not_a_date(text: str, nor: str = "") -> TickercastError:
    return TickercastError(
        f"{text[:80]!r} is not an earnings date{nor}. Write one like 2025-04-30, add before or after for the "
        "time of day, or give a range like 2025-04-28..2025-05-02."
    )


def _time_of(text: str) -> EarningsTime | None:
    if clock := _CLOCK.fullmatch(text.strip()):
        hour = int(clock[1]) % 12 + 12 * (clock[2].lower() == "pm") if clock[2] else int(clock[1])
        return "after" if hour >= _CLOSING_HOUR else "before" if hour else "unknown"
    return next((time for time, words in _TIMES.items() if words.fullmatch(_letters(text))), None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _from_file(path: Path, day_first: bool | None) -> GivenEarnings:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError):
        raise _not_a_date(str(path), nor=", nor a file that can be opened") from None
    if len(content) > LARGEST_FILE:
        raise TickercastError(f"{path.name} is over the limit of 50 MB for earnings dates.")
    with decoded(io.BytesIO(content), content[:SAMPLE_BYTES]) as text:
        return _from_table(list(rows_of_text(text, path.name)), path.name, day_first)


def _from_table(rows: list[list[str]], name: str, day_first: bool | None) -> GivenEarnings:
    start, places = _header(rows, name)
    body = {
        number: {role: row[place].strip() if place < len(row) else "" for role, place in places.items()}
        for number, row in enumerate(rows[start + 1 :], start + 2)
        if row != rows[start] and not _is_remark(row)
    }
    texts = list(dict.fromkeys(cells["date"] for cells in body.values() if cells["date"]))
    days = dict(zip(texts, to_days(texts, name, day_first), strict=True)) if texts else {}
    found: defaultdict[str, dict[str, EarningsDate]] = defaultdict(dict)
    for number, cells in body.items():
        if not cells["date"]:
            continue
        time = _time_of(cells.get("time", ""))
        if math.isnan(days[cells["date"]]):
            raise TickercastError(f'{name}, row {number}: write "{cells["date"]}" as a date like 2025-04-30.')
        if time is None:
            raise TickercastError(
                f'{name}, row {number}: write "{cells["time"]}" as before, after or nothing.'
            )
        day = iso_date(days[cells["date"]])
        found[cells.get("symbol", "").upper()][day] = EarningsDate(day, day, time)
    by_symbol = {symbol: tuple(sorted(reports.values())) for symbol, reports in found.items()}
    return GivenEarnings(by_symbol=by_symbol) if "symbol" in places else GivenEarnings(by_symbol.get("", ()))


def _is_remark(row: list[str]) -> bool:
    """Whether a row is only words, such as a line under the table that names its source."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return len(filled) == 1 and not filled[0].isdigit() and not is_written_date(filled[0])


def _header(rows: list[list[str]], name: str) -> tuple[int, dict[str, int]]:
    """The first row that names a column of dates, and the place of each known column in it."""
    for start, row in enumerate(rows):
        places = {
            role: place
            for place, cell in reversed(list(enumerate(row)))
            for role, words in _HEADERS.items()
            if words.fullmatch(_letters(cell))
        }
        if "date" in places and ("symbol" in places or len(row) <= len(places)):
            return start, places
    raise TickercastError(f"{name} needs a header of symbol,date, and perhaps time, to give earnings dates.")
