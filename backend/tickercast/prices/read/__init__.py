"""Files and frames in, `Prices` out. The twin of web/src/prices/read.

Every kind of file becomes rows of cells. Rules and the shared vocabulary then find the header, say which
column holds what, and read the dates and numbers. No step knows any vendor.
"""

import io
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pandas as pd

from tickercast.prices.clean import clean_series
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import ExtraSeries
from tickercast.prices.read.book import Book, Parts
from tickercast.prices.read.columns import parts_of
from tickercast.prices.read.frames import parts_of_parquet, table_of_frame
from tickercast.prices.read.rows import table_of_rows
from tickercast.prices.read.text import SAMPLE_BYTES, decoded, rows_of_text
from tickercast.prices.read.words import VOCABULARY
from tickercast.prices.read.workbook import is_workbook, sheets_of
from tickercast.support.errors import TickercastError

__all__ = ["Book", "ReadOptions", "read_file", "read_files", "read_frame", "read_rows", "read_series"]

MOST_BYTES = 2 * 1024**3
FRAME = "The frame"


def read_file(path: str | Path, options: ReadOptions = ReadOptions()) -> Book:
    return read_files([path], options)


def read_files(paths: Sequence[str | Path], options: ReadOptions = ReadOptions()) -> Book:
    """A symbol's rows in all the files are one history, as an exchange's one-day files need."""
    return _book_of_files([Path(path) for path in paths], options)


def read_frame(frame: pd.DataFrame, options: ReadOptions = ReadOptions()) -> Book:
    """A frame as yfinance returns it, or any other with dates and closes."""
    return _book_of_frame(frame, "PRICES", options)


def read_rows(rows: Iterable[list[str]], name: str, options: ReadOptions = ReadOptions()) -> Book:
    """A table's cells as text, such as a web page's. `name` stands for a file's."""
    return Book(parts_of(table_of_rows(rows, name, _symbol_of(name), options), options), name, options)


def read_series(wanted: str | Path | pd.DataFrame, options: ReadOptions = ReadOptions()) -> list[ExtraSeries]:
    """Each symbol's closes or, in a table with no close, each column of numbers."""
    options = replace(options, symbol=None, columns=None)  # those two speak of the prices
    if isinstance(wanted, pd.DataFrame):
        book = _book_of_frame(wanted, "SERIES", options, any_numbers=True)
    else:
        book = _book_of_files([Path(wanted)], options, any_numbers=True)
    return [clean_series(name, book.raw(name).rows, options) for name in book]


def _book_of_files(paths: Sequence[Path], options: ReadOptions, any_numbers: bool = False) -> Book:
    parts = [part for path in paths for part in _parts_of_file(path, options, any_numbers)]
    name = paths[0].name if len(paths) == 1 else "This set of files"
    return Book(parts, name, options, saved=max(path.stat().st_mtime for path in paths))


def _book_of_frame(frame: pd.DataFrame, symbol: str, options: ReadOptions, any_numbers: bool = False) -> Book:
    table = table_of_frame(frame, FRAME, symbol, options, any_numbers)
    return Book(parts_of(table, options), FRAME, options, saved=time.time())


def _symbol_of(name: str) -> str:
    """PETR4.SA.csv and PETR4.SA (1).csv, as a browser saves a second copy, are both PETR4.SA."""
    return re.sub(r"(?i)( \([0-9]+\))?\.(csv|tsv|tab|txt|prn|dat|xlsx|xlsm|parquet|pq)$", "", name) or name


def _parts_of_file(path: Path, options: ReadOptions, any_numbers: bool = False) -> Parts:
    if not path.exists() or path.is_dir():
        raise TickercastError(
            f"{path} is a folder. Name the files in it." if path.is_dir() else f"There is no file {path}."
        )
    if path.stat().st_size > MOST_BYTES:
        raise refusal("tooLarge", name=path.name, limit="2 GB")
    symbol = _symbol_of(path.name)
    with io.BufferedReader(io.FileIO(path), SAMPLE_BYTES) as file:
        start = file.peek(SAMPLE_BYTES)
        if start.startswith(b"PAR1"):
            return parts_of_parquet(path, symbol, options, any_numbers)
        if start.startswith(b"PK\x03\x04") and is_workbook(path, MOST_BYTES):
            return _parts_of_workbook(path, symbol, options, any_numbers)
        for signature, kind in VOCABULARY["otherKinds"]:
            if re.search(signature, start[:200].decode("latin-1")):
                raise refusal("wrongKind", name=path.name, kind=kind)
        with decoded(file, start) as text:
            table = table_of_rows(rows_of_text(text, path.name), path.name, symbol, options, any_numbers)
    return parts_of(table, options)


def _parts_of_workbook(path: Path, symbol: str, options: ReadOptions, any_numbers: bool) -> Parts:
    """Sheets with no table of prices are passed over. Where several have one, each is named by its tab."""
    tables, errors = [], []
    for title, rows in sheets_of(path):
        try:
            tables.append(table_of_rows(rows, path.name, title, options, any_numbers))
        except TickercastError as error:
            errors.append(error)
    if not tables:
        raise errors[0] if errors else refusal("empty", name=path.name)
    if len(tables) == 1:
        tables = [replace(tables[0], symbol=symbol)]
    return chain.from_iterable(parts_of(table, options) for table in tables)
