"""Gather a sheet's cells into the columns that matter."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.clean.bars import RULES
from tickercast.prices.messages import refusal
from tickercast.prices.prices import Repair
from tickercast.prices.read.facts import Facts
from tickercast.prices.read.header import DATE_COLUMNS, HEAD_ROWS, Rows
from tickercast.prices.read.inference import BAR, could_be_bars
from tickercast.prices.read.layout import Layout, ReadRequest, find_layout
from tickercast.prices.read.numbers import Cells, are_numbers
from tickercast.prices.read.tickers import symbol_of_file
from tickercast.prices.read.vocabulary import VOCABULARY, key_of, term_of

Block: TypeAlias = pa.Table
"""Some rows of text. A row that is shorter than the others ends in nulls."""
ROWS_AT_ONCE = 2000
MOST_ROWS_OF_A_SYMBOL = 10_000_000
"""Nineteen years of a coin's minute bars."""


@dataclass(frozen=True)
class Sheet:
    """A text file, one of a workbook's sheets, or one table in JSON or on a web page."""

    name: str
    """Of its file."""
    blocks: Iterable[Block]
    title: str = ""
    """What tells it from the file's other sheets."""
    symbol: str = ""
    """If the file names one outside the table."""
    has_decimal_points: bool = False
    """Its kind of file never writes 5.124 for five thousand."""
    facts: Facts = field(default_factory=list)
    """What the file says of the security outside the table."""
    notes: tuple[Repair, ...] = ()
    is_fallback: bool = False
    """It is read only if no earlier sheet of its file held prices."""

    def first_rows(self, count: int) -> Rows:
        return list(islice(chain.from_iterable(map(rows_of, self.blocks)), count))


@dataclass(frozen=True)
class Table:
    name: str
    """What messages call it."""
    symbol: str
    """For rows that name none."""
    layout: Layout
    columns: dict[int, Cells]
    """By position. Text, or from a frame also numbers and dates."""
    has_decimal_points: bool = True
    facts: Facts = field(default_factory=list)


def blocks_of(rows: Iterable[list[str]]) -> Iterator[Block]:
    rows = iter(rows)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        columns = list(zip_longest(*some)) or [("",) * len(some)]
        yield pa.table({str(at): pa.array(column, pa.string()) for at, column in enumerate(columns)})


def rows_of(block: Block) -> Rows:
    columns = (column.to_pylist() for column in block.columns)
    return [[text for text in row if text is not None] for row in zip(*columns, strict=True)]


def lay_out(sheet: Sheet, request: ReadRequest) -> tuple[Layout, Iterator[Block]]:
    """The layout that the sheet's first rows show, and all its rows."""
    blocks, seen = iter(sheet.blocks), []
    head: Rows = []
    for block in blocks:
        seen.append(block)
        head += rows_of(block.slice(0, HEAD_ROWS - len(head)))
        if len(head) == HEAD_ROWS:
            break
    if not any(text.strip() for row in head for text in row):
        raise refusal("empty", name=sheet.name)
    blocks = chain(seen, blocks)
    if parts := next(filter(None, map(_date_parts, head)), None):
        head = rows_of(_with_whole_dates(next(blocks_of(head)), parts))
        blocks = (_with_whole_dates(block, parts) for block in blocks)
    return find_layout(head, sheet.name, request), blocks


def _date_parts(names: list[str]) -> list[int]:
    """The columns of the year, the month and the day, if this is a header with no other dates."""
    keys = [key_of(name) for name in names[:DATE_COLUMNS]]
    parts: list[str] = next((words for words in VOCABULARY["dateParts"] if {*words} <= {*keys}), [])
    others = (term_of(name) for name in names if key_of(name) not in parts)
    is_dated = parts and any(term and term.role == "date" for term in others)
    return [] if is_dated else list(map(keys.index, parts))


def _with_whole_dates(block: Block, parts: list[int]) -> Block:
    """Join the year, month and day in the first one's column, and empty the other two."""
    if block.num_columns <= max(parts):
        return block
    whole = pc.binary_join_element_wise(*(block[column] for column in parts), " ")
    for column, cells in zip(parts, [whole, *[pc.utf8_slice_codeunits(whole, 0, 0)] * 2], strict=True):
        block = block.set_column(column, str(column), pc.coalesce(cells, block[column]))
    return block


def table_of(sheet: Sheet, layout: Layout, blocks: Iterator[Block]) -> Table:
    symbol, width = sheet.symbol or symbol_of_file(sheet.name), _width(sheet, layout)
    is_one_symbol = not ("symbol" in layout.labels or layout.sample.keys)
    pieces: dict[int, list[pa.Array]] = {column: [] for column in layout.used}
    done = filled = 0
    for whole in blocks:
        block = whole.slice(min(len(whole), max(0, layout.header.first_row - done)))
        done += len(whole)
        # An unquoted 1,234.5 pushes every later cell one column on.
        if block.num_columns > width and (spilled := np.flatnonzero(are_numbers(_cells(block, width)))).size:
            raise refusal("extraCells", name=sheet.name, row=done - len(block) + spilled[0] + 1)
        for column, gathered in pieces.items():
            gathered.append(_cells(block, column))
        filled += pc.sum(pc.not_equal(_cells(block, layout.date or 0), ""), min_count=0).as_py()
        if is_one_symbol and not layout.sample.has_many_a_day and filled > 2 * RULES["maxRows"]:
            raise refusal("tooLong", symbol=symbol)
        if is_one_symbol and done > MOST_ROWS_OF_A_SYMBOL:
            raise refusal("tooManyBars", name=sheet.name)
    columns = {column: pa.chunked_array(gathered, pa.string()) for column, gathered in pieces.items()}
    return Table(sheet.name, symbol, layout, columns, sheet.has_decimal_points, sheet.facts)


def _width(sheet: Sheet, layout: Layout) -> int:
    """Count the columns. Rows may run past the header, if no comma split them and the bars are sound."""
    named, group = len(layout.header.names), next(iter(layout.groups.values()))
    filled = min(map(len, layout.header.samples))
    if filled <= named or sheet.has_decimal_points:
        return named
    logs = layout.sample.logs([group[role] for role in BAR if role in group])
    return filled if len(logs) == len(BAR) and could_be_bars(*logs.values()) else named


def _cells(block: Block, column: int) -> pa.Array:
    cells = (
        block[column].combine_chunks() if column < block.num_columns else pa.nulls(len(block), pa.string())
    )
    return cells.fill_null("")
