"""A sheet's cells, gathered into the columns that matter."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.clean.bars import RULES
from tickercast.prices.messages import refusal
from tickercast.prices.read.header import HEAD_ROWS, Rows
from tickercast.prices.read.layout import Layout, Request, find_layout
from tickercast.prices.read.numbers import Cells, are_numbers
from tickercast.prices.read.symbols import symbol_of_file

Block: TypeAlias = pa.Table
"""Some rows of text. A row that is shorter than the others ends in nulls."""
ROWS_AT_ONCE = 2000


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


def blocks_of(rows: Iterable[list[str]]) -> Iterator[Block]:
    rows = iter(rows)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        columns = list(zip_longest(*some)) or [("",) * len(some)]
        yield pa.table({str(at): pa.array(column, pa.string()) for at, column in enumerate(columns)})


def rows_of(block: Block) -> Rows:
    columns = (column.to_pylist() for column in block.columns)
    return [[text for text in row if text is not None] for row in zip(*columns, strict=True)]


def lay_out(sheet: Sheet, request: Request) -> tuple[Layout, Iterator[Block]]:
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
    return find_layout(head, sheet.name, request), chain(seen, blocks)


def table_of(sheet: Sheet, layout: Layout, blocks: Iterator[Block]) -> Table:
    symbol, width = sheet.symbol or symbol_of_file(sheet.name), len(layout.header.names)
    is_one_row_a_day = not ("symbol" in layout.labels or layout.sample.keys or layout.sample.has_many_a_day)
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
        if is_one_row_a_day and filled > 2 * RULES["maxRows"]:
            raise refusal("tooLong", symbol=symbol)
    columns = {column: pa.chunked_array(gathered, pa.string()) for column, gathered in pieces.items()}
    return Table(sheet.name, symbol, layout, columns, sheet.has_decimal_points)


def _cells(block: Block, column: int) -> pa.Array:
    cells = (
        block[column].combine_chunks() if column < block.num_columns else pa.nulls(len(block), pa.string())
    )
    return cells.fill_null("")
