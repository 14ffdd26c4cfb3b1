"""Read files and frames into `Prices`. The twin of web/src/prices/read.

Every kind of file becomes sheets of text cells. Rules and the shared vocabulary then find the header, say
which column holds what, and read the dates and numbers. No step knows any vendor.
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tickercast.prices.clean import clean_series
from tickercast.prices.messages import refusal, repair_for, some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import KNOWN_HEADER, ExtraSeries
from tickercast.prices.read.columns import parts_of
from tickercast.prices.read.frames import table_of_frame
from tickercast.prices.read.layout import ReadRequest
from tickercast.prices.read.panel import Parts, PricePanel
from tickercast.prices.read.parquet import parts_of_parquet
from tickercast.prices.read.sheets import is_parquet, opened, sheets_in
from tickercast.prices.read.table import Sheet, Table, lay_out, table_of
from tickercast.support.errors import TickercastError

FRAME = "The frame"
Source = str | Path | Sequence[str | Path] | pd.DataFrame


def read_file(path: str | Path, options: ReadOptions = ReadOptions()) -> PricePanel:
    return read_files([path], options)


def read_files(paths: Sequence[str | Path], options: ReadOptions = ReadOptions()) -> PricePanel:
    """Read several files into one panel.

    A symbol's rows in all the files are one history, as an exchange's one-day files need.
    """
    return _panel_of(paths, ReadRequest(options))


def read_frame(frame: pd.DataFrame, options: ReadOptions = ReadOptions()) -> PricePanel:
    """A frame as yfinance returns it, or any other with dates and closes."""
    if frame.attrs.get(KNOWN_HEADER) is False and frame.columns.nlevels == 1 and "adj_close" in frame:
        frame = frame.assign(**{KNOWN_HEADER: 0})
    return _panel_of(frame, ReadRequest(options))


def read_sheets(sheets: Iterable[Sheet], name: str, options: ReadOptions = ReadOptions()) -> PricePanel:
    """Read tables that came from no file, such as a fetched page's. `name` stands for a file's."""
    return PricePanel(_parts_of_sheets(sheets, name, ReadRequest(options)), name, options)


def read_series(source: Source, options: ReadOptions = ReadOptions()) -> list[ExtraSeries]:
    """Each symbol's closes or, in a table with no close, each column of numbers."""
    options = replace(options, symbol=None, columns=None)  # those two speak of the prices
    panel = _panel_of(source, ReadRequest(options, any_numbers=True))
    return [clean_series(name, panel.raw(name).rows, options) for name in panel]


def _panel_of(source: Source, request: ReadRequest) -> PricePanel:
    options = request.options
    if isinstance(source, pd.DataFrame):
        table = table_of_frame(source, FRAME, "SERIES" if request.any_numbers else "PRICES", request)
        return PricePanel(parts_of(table, options), FRAME, options, saved=time.time())
    paths = [Path(path) for path in ([source] if isinstance(source, str | Path) else source)]
    parts = [part for path in paths for part in _parts_of_file(path, request)]
    name = paths[0].name if len(paths) == 1 else "This set of files"
    return PricePanel(parts, name, options, saved=max(path.stat().st_mtime for path in paths))


def _parts_of_file(path: Path, request: ReadRequest) -> Parts:
    with opened(path) as file:
        if is_parquet(file):
            return parts_of_parquet(path, request)
        return list(
            _parts_of_sheets(sheets_in(file, path.name, request.options.encoding), path.name, request)
        )


def _parts_of_sheets(sheets: Iterable[Sheet], name: str, request: ReadRequest) -> Parts:
    """Read each sheet that holds prices. Those that would share a symbol go by their titles."""
    tables: list[tuple[Table, Sheet]] = []
    errors: dict[str, TickercastError] = {}
    for sheet in sheets:
        if sheet.is_fallback and tables and tables[-1][0].name == sheet.name:
            continue
        try:
            layout, blocks = lay_out(sheet, request)
        except TickercastError as error:
            errors.setdefault(sheet.name, error)
        else:
            tables.append((table_of(sheet, layout, blocks), replace(sheet, blocks=())))
    if not tables:
        raise next(iter(errors.values()), refusal("noTable", name=name))
    sharing = Counter((table.name, table.symbol) for table, _ in tables)
    unread = [file for file in errors if not any(table.name == file for table, _ in tables)]
    notes = [repair_for("passedOver", files=some_of(unread[:3], len(unread)))] if unread else []
    for table, sheet in tables:
        symbol = sheet.title if sheet.title and sharing[table.name, table.symbol] > 1 else table.symbol
        yield from parts_of(replace(table, symbol=symbol), request.options, [*notes, *sheet.notes])
