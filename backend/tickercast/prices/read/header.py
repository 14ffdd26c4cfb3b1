"""Find where a table starts: its header, among titles and notes, and its column of dates."""

import re
from dataclasses import dataclass
from itertools import pairwise, starmap

from tickercast.prices.read.dates import are_written_dates, readings_of
from tickercast.prices.read.numbers import are_numbers
from tickercast.prices.read.vocabulary import VOCABULARY, Term, term_of

Rows = list[list[str]]
SideBySide = tuple[tuple[int, range], ...]
"""For each table, its column of dates and all its columns."""
HEAD_ROWS = 200
"""How far down a file the table must have begun."""
SAMPLE_ROWS = 30
DATE_COLUMNS = 30
"""How far to the right a column of dates is looked for, unless its header names it."""
_LETTER = re.compile(r"[^\W\d]").search
_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}.{0,12}|0{1,6}").fullmatch


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One for each column; all empty in a table with no header."""
    symbols: list[str]
    """From a second header row that gives each column's symbol; empty if there is none."""
    first_row: int
    rows: Rows
    """The first of those under it that are not empty."""
    date: int | None
    side_by_side: SideBySide = ()
    """Tables that stand side by side."""

    @property
    def samples(self) -> Rows:
        return self.rows[:SAMPLE_ROWS]

    def texts(self, column: int) -> list[str]:
        return [cell(row, column) for row in self.rows]


def cell(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def terms_of(names: list[str]) -> list[Term | None]:
    """Look up each header's meaning. O, H, L, C and DAY are also tickers, so they count only in company."""
    initials = VOCABULARY["initials"] if set("ohlc") <= {name.lower() for name in names} else {}
    terms = [Term(initials[name.lower()], 0) if name.lower() in initials else term_of(name) for name in names]
    if not any(term and term.role in ("close", "adj_close") for term in terms):
        tickers = VOCABULARY["alsoTickers"]
        terms = [None if name in tickers else term for name, term in zip(names, terms, strict=True)]
    prefixes = {
        term.symbol for term in terms if term and term.role == "symbol"
    }  # CH_SYMBOL shows that CH is none
    return [term._replace(symbol="") if term and term.symbol in prefixes else term for term in terms]


def find_header(head: Rows) -> Header:
    at = _row_of_known_words(head)
    if at is None:
        at, start = _row_above_dates(head)
    else:
        start = at + 1
    names = [] if at is None else [name.strip() for name in head[at]]
    rows = [row for row in head[start:] if any(map(str.strip, row))]
    samples = rows[:SAMPLE_ROWS]
    date = _date_column(names, samples)
    if at is None:
        names = [""] * max(map(len, samples), default=0)
        return Header(names, [], start, rows, date, _side_by_side(names, samples, date))
    if _lacks_first_name(names, samples, date):
        names = ["", *names]
    if side_by_side := _side_by_side(names, samples, date):
        return Header(
            names, _titles(head[: at + 1], side_by_side, len(names)), start, rows, date, side_by_side
        )
    for row in (at + 1, at - 1):
        if 0 <= row < len(head) and _gives_symbols(head[row], names, date):
            symbols = [cell(head[row], column) for column in range(len(names))]
            return Header(
                _fill_merged(names, symbols), _fill_merged(symbols, names), max(at, row) + 1, rows, date
            )
    return Header(names, [], start, rows, date)


def _row_of_known_words(head: Rows) -> int | None:
    best, best_score = None, (False, False, 0)
    for at, row in enumerate(head):
        words = [text.strip() for text in row if _LETTER(text)]
        roles = [term.role for term in terms_of(words) if term]
        if len(roles) >= 2 and not are_written_dates(row[:DATE_COLUMNS]).any():
            score = ("close" in roles or "adj_close" in roles, not are_numbers(row).any(), len(roles))
            if score > best_score:
                best, best_score = at, score
    return best if best_score[0] else None


def _row_above_dates(head: Rows) -> tuple[int | None, int]:
    """The fullest of the last few rows before the dates, if any could be a header; and where data starts."""
    filled = [at for at, row in enumerate(head) if any(map(str.strip, row))]
    date = _date_column([], [head[at] for at in filled[-SAMPLE_ROWS:]])
    if date is None:
        start = next((at for at in filled if are_numbers(head[at]).any()), len(head))
    else:
        dated = _dated([cell(head[at], date) for at in filled])
        starts = (at for at, is_dated in zip(filled, dated, strict=True) if is_dated and len(head[at]) > 1)
        start = next(starts, len(head))
    width = len(head[start]) if start < len(head) else 2
    above = [at for at in filled if at < start][-3:]
    fullness = {at: sum(bool(text.strip()) for text in head[at]) for at in reversed(above)}
    fitting = [at for at in fullness if len(head[at]) >= 2 and 2 * fullness[at] >= min(width, 4)]
    best = max(fitting, key=fullness.__getitem__, default=None)
    return best, start if best is None else best + 1


def _dated(texts: list[str]) -> list[bool]:
    return list(readings_of(texts).dated)


def _date_column(names: list[str], samples: Rows) -> int | None:
    """Find the column of dates: by its header, or else by written dates, or else by bare numbers."""
    terms = dict(enumerate(terms_of(names)))
    for row in samples[:2]:  # a header of several rows may name its dates last
        if row and (term := term_of(row[0].strip())) and term.role == "date":
            terms[0] = term
    named = sorted((term.rank, column) for column, term in terms.items() if term and term.role == "date")
    others = range(min(DATE_COLUMNS, max(map(len, samples), default=0)))
    columns = {column: [cell(row, column) for row in samples] for column in {*others, *(c for _, c in named)}}

    def holds_dates(dated: list[bool]) -> bool:
        return sum(dated) >= max(1, len(samples) / 4)

    for _, column in named:
        if holds_dates(_dated(columns[column])):
            return column
    named = [(rank, column) for rank, column in named if not all(map(_CLOCK, columns[column]))]
    for column in [] if named and len(names) >= max(map(len, samples), default=0) else others:
        if holds_dates(list(are_written_dates(columns[column]))):
            return column
    unnamed = [] if named else [column for column in others[:3] if not terms.get(column)]
    bare = [column for column in unnamed if _are_bare_dates(columns[column], is_first=column == 0)]
    return max(bare, key=lambda column: max(map(len, columns[column])), default=None)


def _are_bare_dates(texts: list[str], is_first: bool) -> bool:
    """Whether bare numbers are dates. A price or a volume may spell one, but not row after row in order."""
    if not is_first:
        in_order = texts in (sorted(texts), sorted(texts, reverse=True))
        texts = [text if len(text) == 8 or (in_order and len(text) in (6, 10, 13)) else "" for text in texts]
    return 2 * sum(_dated(texts)) > len(texts)


def _side_by_side(names: list[str], samples: Rows, date: int | None) -> SideBySide:
    """Find tables side by side: each has its own dates, and all have a close or none has a known word."""
    if date is None or date >= len(names) or len(names) < 4:
        return ()
    terms, width = terms_of(names), len(names)
    first = next((row for row in samples if _dated([cell(row, date)])[0]), [])
    top = [cell(first, column) for column in range(width)]
    written, numbers = are_written_dates(top), are_numbers(top)
    dates = [at for at in range(width) if written[at] or ((term := terms[at]) and term.role == "date")]
    if len(dates) < 2:
        return ()
    dates_lead = numbers[dates[-1] + 1 :].any()
    spans = list(starmap(range, pairwise([*dates, width] if dates_lead else [0, *(at + 1 for at in dates)])))
    others = [[at for at in span if at not in dates] for span in spans]
    roles = [{term.role for at in columns if (term := terms[at])} for columns in others]
    sizes = {int(numbers[columns].sum()) for columns in others}
    is_alike = all(found & {"close", "adj_close"} for found in roles) or not any(roles)
    # One table may also have a second date after its prices, such as the time of the close.
    are_tables = is_alike and 0 not in sizes and (dates_lead or len(sizes) == 1)
    return tuple(zip(dates, spans, strict=True)) if are_tables else ()


def _titles(rows: Rows, side_by_side: SideBySide, width: int) -> list[str]:
    """Each column's symbol, from the nearest row that has a different word of its own over every table."""
    for row in reversed(rows):
        words = [
            {text for at in span if (text := cell(row, at)) and not term_of(text)} for _, span in side_by_side
        ]
        titles = [own.pop() for own in words if len(own) == 1]
        if len(set(titles)) == len(side_by_side):
            over = {at: title for title, (_, span) in zip(titles, side_by_side, strict=True) for at in span}
            return [over.get(column, "") for column in range(width)]
    return []


def _lacks_first_name(names: list[str], samples: Rows, date: int | None) -> bool:
    """Whether the header is one column short, as when R or pandas writes none over the row names."""
    if date is None or date >= len(names) or ((term := term_of(names[date])) and term.role == "date"):
        return False
    return 2 * sum(len(row) == len(names) + 1 and bool(row[-1]) for row in samples) > len(samples)


def _gives_symbols(row: list[str], names: list[str], date: int | None) -> bool:
    if date is None or _dated([cell(row, date)])[0] or not any(map(str.strip, row[date + 1 :])):
        return False
    lead = term_of(cell(row, date))
    closes = [term for term in terms_of(names[date + 1 :]) if term and term.role in ("close", "adj_close")]
    return bool(closes) and (len(set(closes)) < len(closes) or bool(lead and lead.role == "symbol"))


def _fill_merged(texts: list[str], partners: list[str]) -> list[str]:
    """Copy each merged header cell across its columns.

    A merged cell is saved once, and stands for the empty ones after it.
    """
    filled = list(texts)
    for column in range(1, len(filled)):
        if not filled[column] and partners[column]:
            filled[column] = filled[column - 1]
    return filled
