"""The one way that tables are written as CSV, and as JSON."""

import math
from collections.abc import Iterator, Mapping
from typing import IO, Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from tickercast.support.parallel import on_threads

Table = pd.DataFrame | Mapping[str, NDArray[Any]]
ROWS_A_PIECE = 5000
_FORMULA, _SEPARATOR = r"^[=+\-@\t\r]", r'[,"\r\n]'


def write_csv(table: Table, file: IO[str]) -> None:
    """Write the columns, without the index. Text that a spreadsheet would run gets a leading apostrophe."""
    file.writelines(str(piece, "utf-8") for piece in csv_pieces(table))


def csv_pieces(table: Table) -> Iterator[pa.Buffer]:
    """Make what `write_csv` writes, as bytes. Arrow makes the pieces on several cores."""
    names = _plain(pa.array(map(str, table), pa.string()))
    columns = [_plain(pa.array(column, from_pandas=True)) for _, column in table.items()]
    # Arrow quotes every text or none, so it quotes only where some text needs it.
    quoting = {
        "quoting_header": "needed" if _has(names, _SEPARATOR) else "none",
        "quoting_style": "needed" if any(_has(column, _SEPARATOR) for column in columns) else "none",
    }
    rows = pa.table(columns, names.to_pylist())

    def piece_from(row: int) -> pa.Buffer:
        written = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=not row, batch_size=ROWS_A_PIECE, **quoting)
        pyarrow.csv.write_csv(rows.slice(row, ROWS_A_PIECE), written, options)
        return written.getvalue()

    starts = range(0, len(rows), ROWS_A_PIECE)
    return on_threads(piece_from, starts) if len(starts) > 1 else iter([piece_from(0)])


def as_json(table: pd.DataFrame) -> bytes:
    """A list with an object for each row. Dates are text, an unknown number is null, and infinity "inf"."""
    names = table.columns.tolist()
    columns = [_for_json(column).tolist() for _, column in table.items()]
    return msgspec.json.encode([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])


def _for_json(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f" and (endless := column.abs() == math.inf).any():
        return column.astype(object).mask(endless, column.astype(str))
    return column.astype(str) if column.dtype.kind == "M" else column


def _plain(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type) and (days := column.cast(pa.date32())).cast(column.type) == column:
        return days
    return pc.replace_substring_regex(column, _FORMULA, r"'\0") if _has(column, _FORMULA) else column


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _has(column: pa.Array, pattern: str) -> bool:
    return _is_text(column) and bool(pc.any(pc.match_substring_regex(column.unique(), pattern)).as_py())
