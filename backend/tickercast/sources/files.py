"""Any file on disk as histories: tables, saved Yahoo pages and COTAHIST files."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

from tickercast.errors import TickercastError
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.read import read_files
from tickercast.sources import cotahist
from tickercast.sources.joining import join
from tickercast.sources.lazy import Lazy

LARGEST_PAGE = 50 * 1024**2


def read_histories(paths: Sequence[Path], options: ReadOptions) -> Lazy[History]:
    """Every symbol in the files, its rows joined across them."""
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a very long name)
            raise TickercastError(f"There is no file named {path}, and no stored symbol of that name.")
        if path.is_dir():
            raise TickercastError(f"{path} is a folder. Name the files in it, as in {path / '*.csv'}.")
    pages = [path for path in paths if is_page(path)]
    exchange_files = [path for path in paths if path not in pages and cotahist.is_cotahist(path)]
    tables = [path for path in paths if path not in {*pages, *exchange_files}]
    books: list[Mapping[str, History]] = [_read_page(path, options) for path in pages]
    if exchange_files:
        books.append(_choose(cotahist.histories(cotahist.read_quotes(*exchange_files)), options.symbol))
    if tables:
        book = read_files(tables, options)
        books.append(Lazy({symbol: partial(_raw, book, symbol) for symbol in book}))
    holders = defaultdict(list)
    for holder in books:
        for symbol in holder:
            holders[symbol].append(holder)
    return Lazy({symbol: partial(_joined, symbol, found) for symbol, found in holders.items()})


def _raw(book, symbol):
    return History.of(book[symbol])


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2048).lower()
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and (b"<html" in start or b"html>" in start)


def _read_page(path: Path, options: ReadOptions) -> dict[str, History]:
    from tickercast.sources.history_page import read_page  # BeautifulSoup is slow to import

    if path.stat().st_size > LARGEST_PAGE:
        raise TickercastError(f"{path.name} is over the limit of 50 MB for a web page.")
    try:
        history = read_page(path.read_bytes(), path.stem)
    except TickercastError as error:
        raise type(error)(f"{path.name}: {error}") from error
    symbol = options.symbol or history.symbol
    return {symbol: replace(history, symbol=symbol)}


def _choose(histories: Lazy[History], symbol: str | None) -> Lazy[History]:
    if not histories:
        raise TickercastError("There are no cash-market quotes in these COTAHIST files.")
    if symbol is None:
        return histories
    code = symbol.upper().removesuffix(".SA")
    if code not in histories:
        raise TickercastError(f"{symbol} is not among the {len(histories):,} symbols in the COTAHIST files.")
    return Lazy({code: histories.makers[code]})


def _joined(symbol: str, books: Sequence[Mapping[str, History]]) -> History:
    return reduce(join, (book[symbol] for book in books))
