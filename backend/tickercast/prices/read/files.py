"""Read files on disk into histories: tables of every kind, and COTAHIST files."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from tickercast.prices.history import History
from tickercast.prices.joining import join_all
from tickercast.prices.options import ReadOptions
from tickercast.prices.read import cotahist, read_files
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy

Reader = Callable[[Sequence[Path], ReadOptions], Mapping[str, History]]

ROWS_IN_A_DAY_FILE = 3
"""An exchange may list a symbol more than once a day, as on two boards."""


def read_histories(
    paths: Sequence[Path], options: ReadOptions, failures: dict[Path, TickercastError] | None = None
) -> Lazy[History]:
    """Every symbol in the files, its rows joined across them. Given `failures`, a bad file goes there."""

    def attempt(read: Reader, group: Sequence[Path]) -> list[Mapping[str, History]]:
        try:
            return [read(group, options)] if group else []
        except (TickercastError, OSError) as error:
            if failures is None:
                raise
            if len(group) == 1:
                failures[group[0]] = TickercastError(getattr(error, "strerror", None) or str(error))
                return []
            readable = [path for path in group if attempt(read, [path])]
            return [read(readable, options)] if readable else []

    # Files of one kind are read together: a year of one-day files is then one table, not half a million.
    groups: dict[tuple[Reader, Path | None], list[Path]] = defaultdict(list)
    for path in dict.fromkeys(paths):
        reader = _reader_for(path)
        groups[reader, path if reader is _refuse else None].append(path)
    holders = defaultdict(list)
    for (reader, _), group in groups.items():
        for panel in attempt(reader, group):
            for symbol in panel:
                holders[symbol].append(panel)
    return Lazy({symbol: partial(_joined, symbol, panels, options) for symbol, panels in holders.items()})


def is_table(path: Path) -> bool:
    return _reader_for(path) is _read_tables


def _reader_for(path: Path) -> Reader:
    if not os.access(path, os.R_OK) or path.is_dir():
        return _refuse
    # A look at the start of a pipe would use it up.
    return _read_cotahist if path.is_file() and cotahist.is_cotahist(path) else _read_tables


def _refuse(paths: Sequence[Path], options: ReadOptions) -> NoReturn:
    [path] = paths
    if not os.access(path, os.F_OK):
        raise TickercastError(f"There is no file named {path}, and no stored symbol of that name.")
    if path.is_dir():
        raise TickercastError(f"{path} is a folder. Name the files in it, as in {path / '*.csv'}.")
    raise TickercastError(f"You don't have permission to read {path}.")


def _read_tables(paths: Sequence[Path], options: ReadOptions) -> Lazy[History]:
    together = read_files(paths, options)

    @cache
    def file_by_file() -> list[Mapping[str, History]]:
        return [read_histories([path], options, failures={}) for path in paths]

    def history(symbol: str) -> History:
        found = together.raw(symbol)
        # Long files may have been saved either side of a split, or be of two securities.
        if len(paths) > 1 and len(found.rows) > ROWS_IN_A_DAY_FILE * len(paths):
            return _joined(symbol, [panel for panel in file_by_file() if symbol in panel], options)
        return found

    return Lazy({symbol: partial(history, symbol) for symbol in together})


def _read_cotahist(paths: Sequence[Path], options: ReadOptions) -> Lazy[History]:
    histories, symbol = cotahist.histories(cotahist.read_quotes(*paths)), options.symbol
    if not histories:
        raise TickercastError("There are no cash-market quotes in these COTAHIST files.")
    if symbol is None:
        return histories
    code = symbol.upper().removesuffix(".SA")
    if code not in histories:
        raise TickercastError(f"{symbol} is not among the {len(histories):,} symbols in the COTAHIST files.")
    return Lazy({code: histories.loaders[code]})


def _joined(symbol: str, panels: Sequence[Mapping[str, History]], options: ReadOptions) -> History:
    return join_all((panel[symbol] for panel in panels), options)
