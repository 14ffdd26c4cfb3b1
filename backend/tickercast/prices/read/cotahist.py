"""COTAHIST, the fixed-width file in which the Brazilian exchange B3 lists every quote of a day or year."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tickercast.prices.history import History
from tickercast.prices.security import Security
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy

Lines = NDArray[np.uint8]
"""Shape (lines, characters)."""

WIDTH = 245
LARGEST = 2 * 1024**3
_LINES_AT_ONCE = 8192
_OPENING = b"00COTAHIST"
FIELDS = {  # positions count from 1, inclusive, as in B3's layout
    "type": (1, 2),
    "date": (3, 10),
    "bdi": (11, 12),
    "symbol": (13, 24),
    "market": (25, 27),
    "name": (28, 39),
    "open": (57, 69),
    "high": (70, 82),
    "low": (83, 95),
    "close": (109, 121),
    "volume": (153, 170),
    "turnover": (171, 188),
    "shares_per_quote": (211, 217),
    "isin": (231, 242),
}
_PRICES = ["open", "high", "low", "close"]
_QUOTE, _TRAILER, _CASH_MARKET, _RIGHTS, _WARRANTS = b"01", b"99", b"010", b"10", b"22"


def is_cotahist(path: Path) -> bool:
    try:
        with _opened(path) as text:
            return text.read(len(_OPENING)) == _OPENING
    except TickercastError:
        return "COTAHIST" in path.name.upper()  # so that reading it says what is wrong


def read_quotes(*paths: Path) -> pd.DataFrame:
    """The cash market's quotes: date, symbol, name, ISIN, prices a share, volume in shares, reais traded."""
    table = pa.concat_tables(block for path in paths for block in _blocks(path))
    quotes: pd.DataFrame = table.to_pandas()
    for name in ("symbol", "name", "isin"):
        codes = table[name].combine_chunks().dictionary_encode()
        words = pa.array(
            [word.decode("latin-1").strip() for word in codes.dictionary.to_pylist()], pa.string()
        )
        quotes[name] = pd.array(pc.take(words, codes.indices), dtype="str")
    return quotes


def histories(quotes: pd.DataFrame) -> Lazy[History]:
    quotes = quotes.drop_duplicates(["symbol", "date"], keep="last").sort_values("date", kind="stable")
    rows = quotes.set_index("date")[[*_PRICES, "volume"]]
    names, isins = quotes.reindex(columns=["name", "isin"], fill_value="").fillna("").to_numpy().T

    def history(symbol: str, places: NDArray[np.intp]) -> History:
        security = Security(isin=isins[places[-1]], name=names[places[-1]], exchange="BVMF", currency="BRL")
        return History(symbol, rows.take(places), security, "b3")

    groups = {str(symbol): np.asarray(places) for symbol, places in quotes.groupby("symbol").indices.items()}
    for tickers in _sharing_an_isin(quotes):
        places = np.sort(np.concatenate([groups[ticker] for ticker in tickers]))
        if rows.index[places].is_unique:  # Renamed, since tickers that trade side by side are two.
            groups |= dict.fromkeys(tickers, places)
    return Lazy({symbol: partial(history, symbol, places) for symbol, places in groups.items()})


def _sharing_an_isin(quotes: pd.DataFrame) -> Iterator[list[str]]:
    pairs = quotes.reindex(columns=["symbol", "isin"]).drop_duplicates()
    shared = pairs[pairs.duplicated("isin", keep=False) & (pairs["isin"] != "")]
    return (tickers.tolist() for _, tickers in shared.groupby("isin")["symbol"])


def ranking(quotes: pd.DataFrame) -> pd.DataFrame:
    """Symbols by the reais traded, most first, with their name, days traded and share of all turnover."""
    groups = quotes.drop_duplicates(["symbol", "date"], keep="last").sort_values("date").groupby("symbol")
    table = groups.agg(name=("name", "last"), days=("date", "size"), turnover=("turnover", "sum"))
    table["share"] = table["turnover"] / table["turnover"].sum()
    return table.sort_values("turnover", ascending=False, kind="stable").reset_index()


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if file.peek(2)[:2] != b"PK":
            _check_size(path, path.stat().st_size)
            yield file
            return
        try:
            with zipfile.ZipFile(file) as archive:
                largest = max(archive.infolist(), key=lambda member: member.file_size)
                _check_size(path, largest.file_size)
                with archive.open(largest) as text:
                    yield text
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise _damaged(path, "the zip cannot be unpacked") from error


def _blocks(path: Path) -> Iterator[pa.Table]:
    """Read a file's quotes a few thousand lines at a time, so that memory stays flat."""
    with _opened(path) as text:
        header = text.readline(2 * WIDTH)
        if not header.startswith(_OPENING) or len(header.rstrip(b"\r\n")) != WIDTH:
            raise _damaged(path, f"it should open with a COTAHIST line of {WIDTH} characters")
        last_type = b""
        while block := text.read(_LINES_AT_ONCE * len(header)):
            lines = _lines(path, block, len(header))
            if len(lines):
                yield _quotes(path, lines)
                last_type = _text(lines, "type")[-1]
    if last_type != _TRAILER:
        raise _damaged(path, "its closing line is missing")


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST:
        raise TickercastError(f"{path.name} holds {size / 1024**3:.1f} GB, and the limit is 2 GB.")


def _lines(path: Path, block: bytes, length: int) -> Lines:
    if len(block) % length:  # the file's end: without its last line break, with a spare one, or cut short
        block = block.rstrip(b"\r\n\x1a")
        if block[len(block) // length * length :].startswith(_TRAILER):
            block += b"\n" * (-len(block) % length)
    lines = np.frombuffer(block, np.uint8, len(block) // length * length).reshape(-1, length)
    if (lines[:, -1] != ord("\n")).any():
        raise _damaged(path, f"not every line has {WIDTH} characters")
    return lines


def _quotes(path: Path, lines: Lines) -> pa.Table:
    bdi = _text(lines, "bdi")
    is_cash = (_text(lines, "type") == _QUOTE) & (_text(lines, "market") == _CASH_MARKET)
    lines = lines[is_cash & (bdi != _RIGHTS) & (bdi != _WARRANTS)]

    def number(field: str) -> NDArray[np.float64]:
        digits = _field(lines, field) - np.uint8(ord("0"))
        if digits.max(initial=0) > 9:
            raise _damaged(path, f"a quote's {field.replace('_', ' ')} is not a number")
        return np.asarray(digits @ 10 ** np.arange(digits.shape[1] - 1, -1, -1), float)

    days, places = np.unique(_text(lines, "date"), return_inverse=True)
    try:
        dates = np.array([date.fromisoformat(day.decode()) for day in days], "datetime64[us]")
    except ValueError as error:
        raise _damaged(path, "a quote's date is not a date") from error
    cents_per_real = 100 * np.maximum(number("shares_per_quote"), 1)
    return pa.table(
        {
            "date": dates[places],
            "symbol": _text(lines, "symbol"),
            "name": _text(lines, "name"),
            "isin": _text(lines, "isin"),
            **{price: number(price) / cents_per_real for price in _PRICES},
            "volume": number("volume"),
            "turnover": number("turnover") / 100,
        }
    )


def _field(lines: Lines, name: str) -> Lines:
    first, last = FIELDS[name]
    return lines[:, first - 1 : last]


def _text(lines: Lines, name: str) -> NDArray[np.bytes_]:
    characters = _field(lines, name)
    return characters.view(f"S{characters.shape[1]}")[:, 0]


def _damaged(path: Path, reason: str) -> TickercastError:
    return TickercastError(f"{path.name} is cut short or damaged: {reason}. Download it again.")
