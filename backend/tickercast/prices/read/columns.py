"""A laid-out table's columns, as dated numbers for each symbol."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.messages import count_rows, refusal, say
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Repair
from tickercast.prices.read.book import Part, Parts
from tickercast.prices.read.dates import day_in_file_name, to_days
from tickercast.prices.read.header import cell
from tickercast.prices.read.layout import BAR, Columns, Layout, ask_for_columns
from tickercast.prices.read.numbers import LARGEST_PRICE_POWER, Cells, mark_votes, matches, to_numbers
from tickercast.prices.read.symbols import rows_by_symbol, text_at
from tickercast.prices.read.words import VOCABULARY, key_of
from tickercast.support.arrays import Bools, Floats, Ints

UNREADABLE_SHARE = 0.05
"""Past this, and a few rows for totals and typos, the fault is in how the file is read."""
UNREADABLE_ROWS = 2


@dataclass(frozen=True)
class Table:
    name: str
    """What messages call it."""
    symbol: str
    """For rows that name none."""
    layout: Layout
    columns: dict[int, Cells]
    """By position. Text, or from a frame also numbers and dates."""


def parts_of(table: Table, options: ReadOptions) -> Parts:
    days, marks = _days(table, options), _decimal_marks(table, options)
    labels = {role: table.columns[column] for role, column in table.layout.labels.items()}
    for symbol, group in table.layout.groups.items():
        numbers, unreadable = _numbers(table, group, marks)
        repairs = list(_account_for_unreadable(table, group, days, numbers, unreadable))
        if table.layout.guessed and not _is_in_bar_order(days, numbers):
            raise ask_for_columns("noClose", table.name, table.layout.header)
        kept = ~np.isnan(days) & ~unreadable.get("close", np.False_)
        for found, rows in rows_by_symbol(labels, np.flatnonzero(kept), symbol or table.symbol):
            yield found, partial(_part, table.name, labels, days, numbers, rows, repairs)


def _part(
    source: str,
    labels: dict[str, Cells],
    days: Floats,
    numbers: dict[str, Floats],
    rows: Ints,
    repairs: list[Repair],
) -> Part:
    if days[rows[0]] > days[rows[-1]]:
        rows = rows[::-1]  # so that of two rows for one day, the newer is last either way
    name, currency = (
        text_at(labels[role], rows[-1]) if role in labels else "" for role in ("name", "currency")
    )
    picked = {role: values[rows] for role, values in numbers.items()}
    return Part(days[rows].astype(np.int64), picked, source, name, currency, repairs)


def _days(table: Table, options: ReadOptions) -> Floats:
    if table.layout.date is None:
        return np.full(len(next(iter(table.columns.values()))), day_in_file_name(table.name))
    cells = table.columns[table.layout.date]
    distinct = cells.unique()
    texts = distinct.cast(pa.string()).fill_null("").to_pylist()
    codes: Ints = np.asarray(pc.index_in(cells, distinct))
    return to_days(texts, table.name, options.day_first)[codes]


def _decimal_marks(table: Table, options: ReadOptions) -> dict[int, str]:
    """A column's own cells decide; else the other columns'; else any cell among the first rows."""
    header = table.layout.header
    roles = {column: role for group in table.layout.groups.values() for role, column in group.items()}
    votes = {column: mark_votes(table.columns[column]) for column in roles if _is_text(table.columns[column])}
    usual = options.decimal or _mark(sum(vote for vote, _ in votes.values()))
    doubts = [example for column, (_, example) in votes.items() if example and roles[column] != "volume"]
    if not usual and doubts:
        others = [text for row in header.samples for text in row]
        usual = _mark(mark_votes(pa.array(others, pa.string()))[0])
        date_name = "" if table.layout.date is None else key_of(cell(header.names, table.layout.date))
        if not usual and ("," in doubts[0] or date_name in VOCABULARY["decimalCommaDateHeaders"]):
            raise refusal("decimalMark", name=table.name, example=doubts[0])
    # With nothing else to go by, the mark in a volume of 1.234 groups thousands.
    grouping = "," if not doubts and any("." in example for _, example in votes.values()) else "."
    return {column: _mark(vote) or usual or grouping for column, (vote, _) in votes.items()}


def _mark(votes: int) -> str:
    return "." if votes > 0 else "," if votes < 0 else ""


def _is_text(cells: Cells) -> bool:
    return bool(cells.type == pa.string())


def _numbers(
    table: Table, group: Columns, marks: dict[int, str]
) -> tuple[dict[str, Floats], dict[str, Bools]]:
    """By role: the values, and the cells that hold digits but no number. Those with no digit are empty."""
    numbers: dict[str, Floats] = {}
    unreadable: dict[str, Bools] = {}
    splits: dict[int, float] = {}
    for role, column in group.items():
        cells = table.columns[column]
        if not _is_text(cells):
            numbers[role] = np.asarray(
                cells if pa.types.is_floating(cells.type) else cells.cast("double", False)
            )
            continue
        numbers[role] = to_numbers(cells, marks[column], 99 if role == "volume" else LARGEST_PRICE_POWER)
        if (unread := np.isnan(numbers[role])).any():
            events = unread & matches(cells, ":|/" if role == "split" else f"(?i){VOCABULARY['eventRows']}")
            unreadable[role] = unread & ~events & matches(cells, "[0-9]")
            for row in np.flatnonzero(events):
                if ratio := re.search(r"([0-9]{1,4}) ?[:/] ?([1-9][0-9]{0,3})", text_at(cells, row)):
                    splits[int(row)] = int(ratio[1]) / int(ratio[2])
    if splits:
        listed = numbers["split"] = np.array(numbers.get("split", np.full(len(cells), np.nan)))
        listed[list(splits)] = list(splits.values())
    return numbers, unreadable


def _account_for_unreadable(
    table: Table, group: Columns, days: Floats, numbers: dict[str, Floats], unreadable: dict[str, Bools]
) -> Iterator[Repair]:
    """Report the few cells that cannot be read, and refuse a table that has many."""
    close = "close" if "close" in group else "adj_close"
    dated, priced = ~np.isnan(days), ~np.isnan(numbers[close])
    faults = {"date": priced & ~dated} | {role: dated & cells for role, cells in unreadable.items()}
    for role, fault in faults.items():
        if (rows := np.flatnonzero(fault)).size:
            column = group.get(role, table.layout.date or 0)
            example = text_at(table.columns[column], rows[0])[:40]
            where = {"example": example, "row": table.layout.header.first_row + rows[0] + 1}
            essential = role in ("date", close)
            too_many = len(rows) > UNREADABLE_ROWS + UNREADABLE_SHARE * (dated | priced).sum()
            if essential and (too_many or not (dated & priced).any()):
                raise refusal("badDates" if role == "date" else "badCloses", name=table.name, **where)
            wording = "unreadable" if essential else "unreadableValue"
            yield Repair("unreadable", "", say(wording, rows=count_rows(len(rows)), role=role, **where))


def _is_in_bar_order(days: Floats, numbers: dict[str, Floats]) -> bool:
    """The high and low hold the open and close, and each open lies nearer the last close than the reverse."""
    bars = np.stack([numbers[role] for role in BAR])
    whole = ~np.isnan(days + bars.sum(axis=0))
    opening, high, low, close = bars[:, whole][:, np.argsort(days[whole], kind="stable")]
    held = (high >= np.maximum(opening, close)) & (low <= np.minimum(opening, close))
    nearer = np.sign(np.abs(close[1:] - opening[:-1]) - np.abs(opening[1:] - close[:-1]))
    return bool(held.sum() >= 0.9 * len(held) and nearer.sum() >= -0.3 * len(nearer))
