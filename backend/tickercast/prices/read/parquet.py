"""Parquet files. With a symbol column, only one symbol's row groups and the next group are in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tickercast.prices.messages import refusal
from tickercast.prices.read.archives import LIMIT, MOST_BYTES
from tickercast.prices.read.columns import parts_of
from tickercast.prices.read.frames import table_of_frame
from tickercast.prices.read.layout import ReadRequest
from tickercast.prices.read.panel import Part, Parts
from tickercast.prices.read.table import MOST_ROWS_OF_A_SYMBOL
from tickercast.prices.read.tickers import symbol_in, symbol_of_file
from tickercast.prices.read.vocabulary import term_of
from tickercast.support.parallel import in_background

BYTES_A_VALUE = 8


def parts_of_parquet(path: Path, request: ReadRequest) -> Parts:
    def parts_in(groups: Iterable[int]) -> Parts:
        with reading_parquet(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
            rows = sum(file.metadata.row_group(group).num_rows for group in groups)
            if rows * file.metadata.num_columns * BYTES_A_VALUE > MOST_BYTES:
                raise refusal("unpacksTooLarge", name=path.name, limit=f"{LIMIT} at a time")
            frame = file.read_row_groups(groups).to_pandas(date_as_object=False, split_blocks=True)
        return parts_of(table_of_frame(frame, path.name, symbol_of_file(path.name), request), request.options)

    with reading_parquet(path):
        terms = {term.role: name for name in pq.read_schema(path).names[::-1] if (term := term_of(name))}
        symbols = _symbols_by_group(path, terms.get("symbol"))
    groups = range(len(symbols))
    are_plain = all(isinstance(text, str) and text == symbol_in(text) != "" for text in chain(*symbols))
    if len(groups) < 2 or not are_plain or "series" in terms or request.options.columns:
        return parts_in(groups)

    @lru_cache(maxsize=max(Counter(chain(*symbols)).values(), default=0) + 1)
    def loading(group: int) -> Future[dict[str, Callable[[], Part]]]:
        return in_background(lambda: dict(parts_in([group])))

    def part(group: int, symbol: str) -> Part:
        found = loading(group).result().get(symbol)
        if group + 1 in groups:
            loading(group + 1)  # on another core, while this group's symbols are worked on
        return found() if found else Part(np.zeros(0), {}, path.name)

    loading(0)
    return ((symbol, partial(part, group, symbol)) for group in groups for symbol in symbols[group])


def _symbols_by_group(path: Path, column: str | None) -> list[list[str]]:
    """The symbols in each row group.

    A few bytes may stand for millions of rows, so they are counted before any is read whole.
    """
    with pq.ParquetFile(path, read_dictionary=[column] if column else None) as file:
        if column is None:
            if file.metadata.num_rows > MOST_ROWS_OF_A_SYMBOL:
                raise refusal("tooManyBars", name=path.name)
            return [[""]] * file.num_row_groups
        rows: Counter[str] = Counter()
        symbols: list[dict[str, int]] = [{} for _ in range(file.num_row_groups)]
        for group, own in enumerate(symbols):
            for batch in file.iter_batches(1_000_000, [group], [column]):
                counted = dict(
                    zip(*(part.to_pylist() for part in batch[0].value_counts().flatten()), strict=True)
                )
                own.update(counted)
                rows.update(counted)
                if any(rows[symbol] > MOST_ROWS_OF_A_SYMBOL for symbol in counted):
                    raise refusal("tooManyBars", name=path.name)
    return list(map(list, symbols))


@contextmanager
def reading_parquet(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise refusal("damaged", name=path.name) from error
