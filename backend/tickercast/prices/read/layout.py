"""Which column holds what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tickercast.prices.messages import refusal, some_of
from tickercast.prices.read.dates import day_in_file_name
from tickercast.prices.read.header import Header, Rows, cell, find_header, terms_of
from tickercast.prices.read.numbers import are_numbers
from tickercast.prices.read.words import TICKER, VOCABULARY, Term, is_not_a_price, key_of
from tickercast.support.errors import TickercastError

Columns = dict[str, int]
LABELS = ("symbol", "name", "series", "currency")
BAR = ("open", "high", "low", "close")


@dataclass(frozen=True)
class Layout:
    header: Header
    date: int | None
    """None where the file's name gives the date."""
    labels: Columns
    groups: dict[str, Columns]
    """The number columns of each symbol that the header names, or of "" where it names none."""
    guessed: bool = False
    """Open, high, low and close were taken in that order, for want of a header."""

    @property
    def used(self) -> set[int]:
        numbers = {column for group in self.groups.values() for column in group.values()}
        return {*numbers, *self.labels.values(), *([] if self.date is None else [self.date])}


def ask_for_columns(key: str, name: str, header: Header, **values: object) -> TickercastError:
    names = [text[:30] or f"column {at + 1}" for at, text in enumerate(header.names[:12])]
    return refusal(key, name=name, headers=some_of(names, len(header.names)), **values)


def find_layout(head: Rows, name: str, chosen: Mapping[str, str | int], any_numbers: bool) -> Layout:
    """`chosen` is what the user has named. With `any_numbers`, an unknown column is a series of its own."""
    header = find_header(head)
    terms = terms_of(header.names)
    width = len(header.names)
    numbers = are_numbers([cell(row, column) for row in header.samples for column in range(width)])
    numeric = [column for column in range(width) if column != header.date and numbers[column::width].any()]
    is_headed = 2 * sum(map(bool, terms)) > width
    has_figures = any(numbers[column::width].sum() > max(2, len(header.samples) / 2) for column in numeric)
    if not header.samples or not (is_headed or has_figures or header.date is not None):
        raise refusal("noRows" if is_headed else "noTable", name=name)

    named = {role: _column_named(role, wanted, name, header) for role, wanted in chosen.items()}
    date = named.pop("date", header.date)
    groups = _known_groups(header, terms, {date, *named.values()} - {named.get("close")})
    labels = {role: groups[""].pop(role) for role in LABELS if role in groups[""]}
    labels |= {role: named.pop(role) for role in LABELS if role in named}
    if "symbol" not in labels and "name" in labels:
        labels["symbol"] = labels.pop("name")
    if date is None and not ("symbol" in labels and day_in_file_name(name) > 0):
        raise ask_for_columns("noDate", name, header)

    plain = groups.pop("")
    if "close" in named and plain.get("close") != named["close"]:
        plain = {role: column for role, column in plain.items() if role == "volume"}  # not this close's bar
    plain |= named
    if _has_close(plain):
        return Layout(header, date, labels, {"": plain})
    if groups := {symbol: group for symbol, group in groups.items() if _has_close(group)}:
        shared = plain if len(groups) == 1 else {}
        return Layout(header, date, labels, {symbol: shared | group for symbol, group in groups.items()})

    unknown = [column for column in numeric if column not in {date, *labels.values(), *named.values()}]
    if any(header.names):
        return Layout(header, date, labels, _unknown_names(header, unknown, plain, name, any_numbers))
    return _headerless(header, date, labels, unknown, name)


def _has_close(columns: Columns) -> bool:
    return "close" in columns or "adj_close" in columns


def _column_named(role: str, wanted: str | int, name: str, header: Header) -> int:
    if role not in VOCABULARY["roles"]:
        raise refusal("noSuchRole", role=role, roles=", ".join(VOCABULARY["roles"]))
    keys = [key_of(text) for text in header.names]
    if wanted in header.names:
        return header.names.index(str(wanted))
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(keys):
        return int(wanted) - 1
    if key_of(str(wanted)) in filter(None, keys):
        return keys.index(key_of(str(wanted)))
    raise ask_for_columns("noSuchColumn", name, header, column=wanted)


def _known_groups(header: Header, terms: list[Term | None], taken: set[int | None]) -> dict[str, Columns]:
    def preference(column: int, term: Term) -> tuple[bool, float, int]:
        idle = term.role == "volume" and not any(
            re.search("[1-9]", cell(row, column)) for row in header.samples
        )
        return idle, term.rank, column

    groups: dict[str, Columns] = {"": {}}
    known = [(column, term) for column, term in enumerate(terms) if term and term.role != "date"]
    for column, term in known:
        groups.setdefault(header.symbols[column] if header.symbols else term.symbol, {})
    for column, term in sorted(known, key=lambda pair: preference(*pair)):
        if column not in taken:
            group = groups[header.symbols[column] if header.symbols else term.symbol]
            rival = group.setdefault(term.role, column)
            if term.role == "close" and rival != column and header.names[rival] == header.names[column]:
                return {"": {}}  # tables side by side: only the user knows which is meant
    return groups


def _unknown_names(
    header: Header, numeric: list[int], known: Columns, name: str, any_numbers: bool
) -> dict[str, Columns]:
    """A lone column of numbers is the close, and columns headed by tickers are a close each."""
    numeric = [column for column in numeric if header.names[column]]
    names = [header.names[column] for column in numeric]
    if len(numeric) == 1 and (any_numbers or not (known or is_not_a_price(names[0]))):
        return {"": {"close": numeric[0]}}
    if len(set(names)) == len(names) > 1 and (
        any_numbers or (len(known) < 2 and all(map(TICKER.fullmatch, names)))
    ):
        # A symbol that was listed late has no number among the first rows.
        wide = [at for at in range(len(header.names)) if at in numeric or _is_late_listing(header, at)]
        return {header.names[column]: {"close": column} for column in wide}
    raise ask_for_columns("noClose", name, header)


def _is_late_listing(header: Header, column: int) -> bool:
    return bool(TICKER.fullmatch(header.names[column])) and not any(
        cell(row, column) for row in header.samples
    )


def _headerless(header: Header, date: int | None, labels: Columns, numeric: list[int], name: str) -> Layout:
    texts = [column for column in range(len(header.names)) if column not in {date, *numeric}]
    for column in texts:
        if all(TICKER.fullmatch(cell(row, column)) for row in header.samples):
            labels.setdefault("symbol", column)
    if len(numeric) == 1:
        return Layout(header, date, labels, {"": {"close": numeric[0]}})
    if len(numeric) < len(BAR):
        raise ask_for_columns("noClose", name, header)
    roles = (*BAR, "volume") if len(numeric) == 5 else BAR  # of more columns, none is surely the volume
    return Layout(header, date, labels, {"": dict(zip(roles, numeric, strict=False))}, guessed=True)
