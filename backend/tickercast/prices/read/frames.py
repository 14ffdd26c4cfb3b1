"""Read pandas frames, by the same rules as text."""

from typing import Any

import pandas as pd
import pyarrow as pa

from tickercast.prices.read.header import HEAD_ROWS
from tickercast.prices.read.layout import ReadRequest, find_layout
from tickercast.prices.read.numbers import Cells
from tickercast.prices.read.table import Sheet, Table, blocks_of, lay_out, table_of


def table_of_frame(frame: pd.DataFrame, name: str, symbol: str, request: ReadRequest) -> Table:
    index, header = frame.index, frame.columns
    levels = [] if isinstance(index, pd.RangeIndex) else range(index.nlevels)
    columns = [pd.Series(index.get_level_values(level)) for level in levels]
    columns += [column for _, column in frame.items()]
    names = [str(index.names[level] or "") for level in levels]
    head = [[*names, *map(str, header.get_level_values(level))] for level in range(header.nlevels)]
    for row in head if header.nlevels > 1 and levels else []:
        is_symbols = row is head[-1] if any("close" in text.lower() for text in head[0]) else row is head[0]
        row[0] = "Ticker" if is_symbols else row[0]
    header_rows = len(head)
    firsts = [column.head(HEAD_ROWS - header_rows).astype(str).fillna("").tolist() for column in columns]
    head += map(list, zip(*firsts, strict=True))
    layout = find_layout(head, name, request)
    if layout.header.first_row != header_rows:  # its columns are numbered, and the header is among its rows
        rows = frame.astype(str).fillna("").to_numpy().tolist()
        sheet = Sheet(name, blocks_of(rows), symbol=symbol, has_decimal_points=True)
        return table_of(sheet, *lay_out(sheet, request))
    return Table(name, symbol, layout, {at: cells_of(columns[at]) for at in layout.used})


def sheet_of_frame(frame: pd.DataFrame, name: str, title: str = "") -> Sheet:
    """Write a frame's header, index and values as text."""
    frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    rows = frame.astype(str).fillna("").to_numpy().tolist()
    return Sheet(name, blocks_of([names, *rows]), title, has_decimal_points=True)


def cells_of(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.dtype, pd.DatetimeTZDtype) and str(column.dtype.tz) != "UTC":
        column = column.dt.tz_localize(None)
    if column.dtype.kind in "iufM":
        return pa.array(column)
    return pa.array(column.astype(str).fillna("")).cast(pa.string())
