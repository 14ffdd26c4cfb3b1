"""Parse a table's columns into dated numbers for each symbol, once its layout is known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyarrow as pa

from tickercast.prices.calendars import DAY_SECONDS, iso_date
from tickercast.prices.history import OTHER
from tickercast.prices.messages import count_rows, message_for, refusal, repair_for
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Repair
from tickercast.prices.read.dates import day_in_file_name
from tickercast.prices.read.days import Timestamps, timestamps_of
from tickercast.prices.read.decimal_marks import decimal_marks, mark_of
from tickercast.prices.read.facts import SHARED, Facts, facts_in_close
from tickercast.prices.read.header import cell
from tickercast.prices.read.inference import BAR, RULES, Columns, could_be_bars
from tickercast.prices.read.intraday import Numbers, closes_in
from tickercast.prices.read.layout import Layout, ask_for_columns
from tickercast.prices.read.numbers import (
    ANY_POWER,
    LARGEST_PRICE_POWER,
    Cells,
    distinct_texts,
    is_text,
    mark_votes,
    matches,
    text_at,
    to_numbers,
)
from tickercast.prices.read.panel import Part, Parts
from tickercast.prices.read.table import Table
from tickercast.prices.read.tickers import rows_by_symbol
from tickercast.prices.read.vocabulary import VOCABULARY, is_ticker_header, key_of
from tickercast.support.arrays import Bools, Floats, Ints

UNREADABLE_SHARE = 0.05
"""Past this, and a few rows for totals and typos, the fault is in how the file is read."""
UNREADABLE_ROWS = 2


def parts_of(table: Table, options: ReadOptions, notes: Sequence[Repair] = ()) -> Parts:
    """Each symbol in a table, with the means to read its rows. `notes` are about the file as a whole."""
    layout, timestamps_in = table.layout, cache(partial(_timestamps_at, table, options))
    first = timestamps_in(layout.date_of(next(iter(layout.groups.values()))))
    marks = decimal_marks(table, options.decimal)
    hidden = _hidden_symbols(table, first)
    labels = {role: table.columns[column] for role, column in (layout.labels | hidden).items()}
    read = {symbol: _numbers(table, group, marks) for symbol, group in layout.groups.items()}
    symbols = _symbols_with_prices(layout, {symbol: numbers for symbol, (numbers, _) in read.items()})
    for symbol in symbols:
        group, (numbers, unreadable) = layout.groups[symbol], read[symbol]
        timestamps = timestamps_in(layout.date_of(group))
        repairs = [
            *notes,
            *timestamps.repairs,
            *_report_unreadable(table, group, timestamps.days, numbers, unreadable),
            *_report_inferred(table, layout.inferred | hidden, timestamps, numbers),
            *_drop_midpoint_signs(table, group, timestamps.days, numbers),
        ]
        kept = ~np.isnan(timestamps.days) & ~unreadable.get("close", np.False_)
        numbers |= _other_numbers(table, symbol, marks.get(group.get("close", -1), options.decimal or "."))
        default = table.symbol if len(symbols) == 1 < len(read) else symbol or table.symbol
        found = list(rows_by_symbol(labels, np.flatnonzero(kept), default))
        facts = _table_facts(table, symbol, is_alone=len(found) == len(symbols) == 1)
        whole = Part(timestamps.days, numbers, table.name, facts, repairs, timestamps.times)
        columns = [
            (field, table.columns[at])
            for field, at in layout.fact_columns
            if len(symbols) < 2 or field in SHARED
        ]
        for own, rows in found:
            yield own, partial(_part, whole, columns, rows)


def _symbols_with_prices(layout: Layout, numbers: dict[str, Numbers]) -> list[str]:
    """Leave out a wide table's columns that never hold a price, unless they are tickers among several."""
    is_wide = all(layout.header.names[min(group.values())] == name for name, group in layout.groups.items())
    empty = {symbol for symbol, own in numbers.items() if is_wide and np.isnan(closes_in(own)).all()}
    are_several = len(numbers) - len(empty) > 1
    kept = [name for name in numbers if name not in empty or (are_several and is_ticker_header(name))]
    return kept or list(numbers)


def _table_facts(table: Table, symbol: str, is_alone: bool) -> Facts:
    """What a symbol's close and the text around the table say. Several symbols can't share a name."""
    header, group = table.layout.header, table.layout.groups[symbol]
    close = group.get("close", group.get("adj_close", 0))
    around = [*table.facts, *table.layout.titles, ("isin", table.name)]
    in_close = facts_in_close(header.names[close], [cell(row, close) for row in header.rows[:2]])
    return in_close + [fact for fact in around if is_alone or fact[0] in SHARED]


def _part(whole: Part, fact_columns: list[tuple[str, Cells]], rows: Ints) -> Part:
    if whole.days[rows[0]] > whole.days[rows[-1]]:
        rows = rows[::-1]  # so that of two rows for one day, the newer is last either way
    # A fact may be written in the first row only.
    facts = [(field, text_at(cells, row)) for field, cells in fact_columns for row in (rows[-1], rows[0])]
    numbers = {role: values.take(rows) for role, values in whole.numbers.items()}
    times = None if whole.times is None else whole.times[rows]
    return replace(whole, days=whole.days[rows], numbers=numbers, facts=facts + whole.facts, times=times)


def _timestamps_at(table: Table, options: ReadOptions, date: int | None) -> Timestamps:
    if date is None:
        return Timestamps(
            np.full(len(next(iter(table.columns.values()))), day_in_file_name(table.name)), None, []
        )
    clock = None if table.layout.sample.clock is None else table.columns[table.layout.sample.clock]
    return timestamps_of(table.columns[date], clock, table.name, options.day_first)


def _hidden_symbols(table: Table, timestamps: Timestamps) -> Columns:
    """Find a column of symbols that no header names.

    Where dates repeat, a column under an unknown header that tells those rows apart holds the symbols.
    """
    if not table.layout.sample.keys:
        return {}
    dated = ~np.isnan(timestamps.days)
    moments = (DAY_SECONDS * timestamps.days + (0 if timestamps.times is None else timestamps.times))[dated]
    distinct, codes = np.unique(moments, return_inverse=True)
    repeats = len(codes) - len(distinct)
    for column in table.layout.sample.keys if repeats > RULES["repeatedShare"] * len(codes) else ():
        names, keys = distinct_texts(table.columns[column])
        left = len(codes) - len(np.unique(codes * len(names) + keys[dated]))
        if 2 * len(names) <= len(codes) and 10 * left < repeats:
            return {"symbol": column}
    return {}


def _numbers(table: Table, group: Columns, marks: dict[int, str]) -> tuple[Numbers, dict[str, Bools]]:
    """Read a group of columns as numbers.

    This gives, by role, the values, and the cells that hold digits but no number. Those with no digit are
    empty.
    """
    numbers: Numbers = {}
    unreadable: dict[str, Bools] = {}
    splits: dict[int, float] = {}
    for role, column in group.items():
        cells = table.columns[column]
        if not is_text(cells):
            numbers[role] = np.asarray(cells if pa.types.is_floating(cells.type) else cells.cast("f8", False))
            continue
        numbers[role] = to_numbers(
            cells, marks[column], ANY_POWER if role == "volume" else LARGEST_PRICE_POWER
        )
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


def _other_numbers(table: Table, symbol: str, usual_mark: str) -> Numbers:
    """Read the columns that hold no prices, such as indicators. They never cause a refusal or a note."""
    numbers: Numbers = {}
    for header, column in table.layout.others.get(symbol, {}).items():
        cells = table.columns[column]
        if is_text(cells):
            [(votes, _)] = mark_votes([cells])
            values = to_numbers(cells, mark_of(votes) or usual_mark)
        else:
            values = np.asarray(cells.cast("f8", False))
        if not np.isnan(values).all():
            numbers[OTHER + header] = values
    return numbers


def _report_unreadable(
    table: Table, group: Columns, days: Floats, numbers: Numbers, unreadable: dict[str, Bools]
) -> Iterator[Repair]:
    """Report the few cells that cannot be read, and refuse a table that has many."""
    close = "close" if "close" in group else "adj_close"
    dated, priced = ~np.isnan(days), ~np.isnan(numbers[close])
    faults = {"date": priced & ~dated} | {role: dated & cells for role, cells in unreadable.items()}
    for role, fault in faults.items():
        if (rows := np.flatnonzero(fault)).size:
            column = group.get(role, table.layout.date_of(group) or 0)
            example = text_at(table.columns[column], rows[0])[:40]
            where = {"example": example, "row": table.layout.header.first_row + rows[0] + 1}
            essential = role in ("date", close)
            too_many = len(rows) > UNREADABLE_ROWS + UNREADABLE_SHARE * (dated | priced).sum()
            if essential and (too_many or not (dated & priced).any()):
                raise refusal("badDates" if role == "date" else "badCloses", name=table.name, **where)
            wording = "unreadable" if essential else "unreadableValue"
            message = message_for(wording, rows=count_rows(len(rows)), role=role, **where)
            yield Repair("unreadable", "", message)


def _report_inferred(
    table: Table, inferred: Columns, timestamps: Timestamps, numbers: Numbers
) -> Iterator[Repair]:
    """Say what the first rows' numbers told, and ask after all if the later ones belie it."""
    header = table.layout.header
    is_one_history = "symbol" not in table.layout.labels | inferred
    if is_one_history and inferred.keys() & set(BAR) and numbers.keys() >= set(BAR):
        rows = np.lexsort(
            [timestamps.days] if timestamps.times is None else [timestamps.times, timestamps.days]
        )
        bars = (np.where(numbers[role] > 0, numbers[role], np.nan)[rows] for role in BAR)
        if not could_be_bars(*bars):
            raise ask_for_columns("noClose", table.name, header)
    if inferred:
        names = {role: header.names[at][:30] or f"column {at + 1}" for role, at in inferred.items()}
        listed = (f"{role} is {names[role]}" for role in ("symbol", *BAR, "volume") if role in names)
        yield repair_for("inferred", columns=", ".join(listed))


def _drop_midpoint_signs(table: Table, group: Columns, days: Floats, numbers: Numbers) -> Iterator[Repair]:
    """Drop the minus sign with which CRSP marks a close that is the midpoint of bid and ask."""
    if "close" in group and key_of(table.layout.header.names[group["close"]]) in VOCABULARY["signedCloses"]:
        signed = days[(numbers["close"] < 0) & ~np.isnan(days)]
        numbers["close"] = np.abs(numbers["close"])
        if len(signed):
            yield repair_for("midpoints", iso_date(signed.min()), rows=count_rows(len(signed)))
