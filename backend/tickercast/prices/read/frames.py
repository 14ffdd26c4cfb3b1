"""pandas frames and Parquet files, laid out by the same rules as text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.book import Part, Parts
from tickercast.prices.read.columns import Table, parts_of
from tickercast.prices.read.header import SAMPLE_ROWS
from tickercast.prices.read.layout import find_layout
from tickercast.prices.read.numbers import Cells
from tickercast.prices.read.rows import table_of_rows
from tickercast.prices.read.symbols import symbol_in
from tickercast.prices.read.words import term_of


def table_of_frame(
    frame: pd.DataFrame, name: str, symbol: str, options: ReadOptions, any_numbers: bool
) -> Table:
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
    firsts = [column.head(SAMPLE_ROWS).astype(str).fillna("").tolist() for column in columns]
    head += map(list, zip(*firsts, strict=True))
    layout = find_layout(head, name, options.columns or {}, any_numbers)
    if layout.header.first_row != header_rows:  # its columns are numbered, and the header is among its rows
        rows = frame.astype(str).fillna("").to_numpy().tolist()
        return table_of_rows(rows, name, symbol, options, any_numbers)
    return Table(name, symbol, layout, {at: _cells(columns[at]) for at in layout.used})


def _cells(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.dtype, pd.DatetimeTZDtype) and str(column.dtype.tz) != "UTC":
        column = column.dt.tz_localize(None)
    if column.dtype.kind in "iufM":
        return pa.array(column)
    return pa.array(column.astype(str).fillna("")).cast(pa.string())


def parts_of_parquet(path: Path, symbol: str, options: ReadOptions, any_numbers: bool) -> Parts:
    """Of a file with a `symbol` column, only the row groups that hold the symbol in hand are in memory."""
    import pyarrow.parquet as pq

    def parts_in(groups: Iterable[int]) -> Parts:
        with _opening(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
            frame = file.read_row_groups(groups).to_pandas(date_as_object=False)
        return parts_of(table_of_frame(frame, path.name, symbol, options, any_numbers), options)

    with _opening(path), pq.ParquetFile(path) as file:
        groups, symbols = range(file.num_row_groups), []
        terms = {term.role: name for name in file.schema_arrow.names[::-1] if (term := term_of(name))}
        if len(groups) > 1 and "symbol" in terms and "series" not in terms and not options.columns:
            column = terms["symbol"]
            symbols = [file.read_row_group(group, [column])[column].unique().to_pylist() for group in groups]
    if not symbols or not all(
        isinstance(text, str) and text == symbol_in(text) != "" for text in chain(*symbols)
    ):
        return parts_in(groups)

    @lru_cache(maxsize=max(Counter(chain(*symbols)).values(), default=0))
    def loaded(group: int) -> dict[str, Callable[[], Part]]:
        return dict(parts_in([group]))

    def part(group: int, symbol: str) -> Part:
        found = loaded(group).get(symbol)
        return found() if found else Part(np.zeros(0, np.int64), {}, path.name)

    return ((symbol, partial(part, group, symbol)) for group in groups for symbol in symbols[group])


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise refusal("damaged", name=path.name) from error
