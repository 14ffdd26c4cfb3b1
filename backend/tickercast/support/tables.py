"""The one way that tables are written as CSV."""

from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv


def write_csv(frame: pd.DataFrame, file: IO[str]) -> None:
    """Write the columns, without the index. Text that a spreadsheet would run gets a leading apostrophe."""
    names = _plain(pa.array(map(str, frame.columns), pa.string()))
    columns = [_plain(pa.array(column)) for _, column in frame.items()]
    # Arrow quotes every text or none, so it quotes only where some text needs it.
    quoting = pyarrow.csv.WriteOptions(
        quoting_header="needed" if _needs_quotes(names) else "none",
        quoting_style="needed" if any(map(_needs_quotes, columns)) else "none",
    )
    written = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table(columns, names.to_pylist()), written, quoting)
    file.write(str(written.getvalue(), "utf-8"))


def _plain(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type) and column.equals(pc.floor_temporal(column, unit="day")):
        return column.cast(pa.date32())
    return pc.replace_substring_regex(column, r"^[=+\-@\t\r]", r"'\0") if _is_text(column) else column


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _needs_quotes(column: pa.Array) -> bool:
    return _is_text(column) and bool(pc.any(pc.match_substring_regex(column.unique(), r'[,"\r\n]')).as_py())
