"""Rows of text cells, from whatever kind of file, gathered into the columns that matter."""

from collections.abc import Iterable
from itertools import chain, islice, zip_longest

import numpy as np
import pyarrow as pa

from tickercast.prices.clean.bars import RULES
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.columns import Table
from tickercast.prices.read.header import HEAD_ROWS
from tickercast.prices.read.layout import find_layout
from tickercast.prices.read.numbers import are_numbers

CELLS_AT_ONCE = 4000
"""Few enough that rows are freed before the garbage collector walks them."""


def table_of_rows(
    rows: Iterable[list[str]], name: str, symbol: str, options: ReadOptions, any_numbers: bool = False
) -> Table:
    rows = iter(rows)
    head = list(islice(rows, HEAD_ROWS))
    if not any(text.strip() for row in head for text in row):
        raise refusal("empty", name=name)
    layout = find_layout(head, name, options.columns or {}, any_numbers)
    width, done, filled = len(layout.header.names), layout.header.first_row, 0
    chunks: dict[int, list[pa.Array]] = {column: [] for column in layout.used}
    rows = chain(head[done:], rows)
    while chunk := list(islice(rows, max(200, CELLS_AT_ONCE // width))):
        columns = list(islice(zip_longest(*chunk, [""] * (width + 1), fillvalue=""), width + 1))
        # An unquoted 1,234.5 pushes every later cell one column on.
        if any(columns[width]) and (spilled := np.flatnonzero(are_numbers(list(columns[width])))).size:
            raise refusal("extraCells", name=name, row=done + spilled[0] + 1)
        for column, gathered in chunks.items():
            gathered.append(pa.array(columns[column][:-1], pa.string()))
        done += len(chunk)
        filled += sum(map(any, chunk))
        if filled > 2 * RULES["maxRows"] and "symbol" not in layout.labels:
            raise refusal("tooLong", symbol=symbol)
    return Table(name, symbol, layout, {column: _whole(chunks.pop(column)) for column in layout.used})


def _whole(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """Large pieces are quick to compute on, and one piece could hold no more than 2 GB."""
    pieces = [pa.concat_arrays(chunks[start : start + 1000]) for start in range(0, len(chunks), 1000)]
    return pa.chunked_array(pieces, pa.string())
