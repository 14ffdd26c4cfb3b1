"""The stored symbols: a Parquet file each, with the rows as they came and a summary in its footer.

Rows are cleaned when they are loaded, so `as_of` cuts them first and a better cleaner serves old data.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from numpy.typing import NDArray

from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions, Splits
from tickercast.prices.prices import Prices
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, file_name, home, symbol_of

FORMAT = 1
_KEY = b"tickercast"
_CHECKSUM = b"tickercast.crc32"
_SUFFIX = ".parquet"
_LONGEST_NAME = 200


class DamagedError(TickercastError):
    def __init__(self, symbol: str) -> None:
        super().__init__(f"The stored prices of {symbol} are damaged. Fetch or import them again.")


@dataclass(frozen=True)
class Entry:
    """What is known of a stored symbol without reading its rows."""

    symbol: str
    name: str = ""
    currency: str = ""
    calendar: str = ""
    source: str = ""
    rows: int = 0
    first: date | None = None
    last: date | None = None
    fetched_at: datetime | None = None
    """None for imported prices, which are never refreshed."""
    splits: Splits = "auto"
    problem: str = ""
    """Why the file cannot be read. Only then are `first` and `last` None."""


def folder() -> Path:
    return home() / "prices"


def has(symbol: str) -> bool:
    return len(file_name(symbol)) <= _LONGEST_NAME and _path(symbol).is_file()


def entry(symbol: str) -> Entry:
    with _reading(symbol):
        return _entry_in(pq.read_metadata(_path(symbol)))


def entry_or_problem(symbol: str) -> Entry:
    try:
        return entry(symbol)
    except TickercastError as error:
        return Entry(symbol.upper(), problem=str(error))


def listing() -> list[Entry]:
    """Every stored symbol, in alphabetical order."""
    place, entries = folder(), []
    for name in os.listdir(place) if place.is_dir() else []:  # noqa: PTH208 (paths would double the time)
        if name.endswith(_SUFFIX) and not name.startswith("."):
            try:
                entries.append(_entry_in(pq.read_metadata(f"{place}/{name}")))
            except FileNotFoundError:
                continue  # removed meanwhile
            except (*_DAMAGE, TickercastError) as error:
                symbol = symbol_of(name.removesuffix(_SUFFIX))
                problem = error if isinstance(error, TickercastError) else DamagedError(symbol)
                entries.append(Entry(symbol, problem=str(problem)))
    return sorted(entries, key=lambda found: found.symbol.upper())


def read(symbol: str) -> tuple[History, Entry]:
    """The rows as they were stored, and their summary."""
    with _reading(symbol), pq.ParquetFile(_path(symbol)) as file:
        found, table = _entry_in(file.metadata), file.read(use_threads=False)
        columns = {name: table[name].to_numpy() for name in table.column_names}
        if file.metadata.metadata[_CHECKSUM] != _checksum(file.metadata.metadata[_KEY], columns):
            raise DamagedError(symbol)
    dates = pd.DatetimeIndex(columns.pop("date"), name="date")
    rows = pd.DataFrame(columns, dates)
    return History(found.symbol, rows, found.name, found.currency, found.calendar, found.source), found


def load(symbol: str, options: ReadOptions = ReadOptions()) -> Prices:
    history, found = read(symbol)
    return history.clean(replace(options, splits=found.splits) if options.splits == "auto" else options)


def save(prices: Prices | History, *, fetched_at: datetime | None = None, splits: Splits = "auto") -> Prices:
    """Replace a symbol's history in one step, and return it cleaned. What won't clean is not stored."""
    history = History.of(prices) if isinstance(prices, Prices) else prices
    if not 0 < len(file_name(history.symbol)) <= _LONGEST_NAME:
        raise TickercastError(f"{history.symbol[:40]!r} cannot be a symbol. Give a short one with --symbol.")
    cleaned = history.clean(ReadOptions(splits=splits))
    summary = {
        "format": FORMAT,
        "symbol": history.symbol,
        "name": history.name,
        "currency": history.currency,
        "calendar": history.calendar,
        "source": history.source,
        "rows": len(cleaned),
        "first": cleaned.dates[0].date().isoformat(),
        "last": cleaned.dates[-1].date().isoformat(),
        "fetched_at": fetched_at.astimezone(UTC).isoformat() if fetched_at else None,
        "splits": splits,
    }
    columns: dict[str, NDArray[Any]] = {"date": history.rows.index.to_numpy("datetime64[us]")}
    columns |= {str(name): column.to_numpy(float) for name, column in history.rows.items()}
    table, footer = pa.table(columns), json.dumps(summary).encode()
    with (
        writing(),
        atomically(_path(history.symbol)) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, table.schema, use_dictionary=False, store_schema=False) as writer,
    ):
        writer.write_table(table)
        writer.add_key_value_metadata({_KEY: footer, _CHECKSUM: _checksum(footer, columns)})
    return cleaned


def remove(symbol: str) -> None:
    if not has(symbol):
        raise _not_stored(symbol)
    with writing():
        _path(symbol).unlink(missing_ok=True)


def set_aside(symbol: str) -> Path:
    """Move a damaged file out of the way. It is kept, since it may be the only copy of something."""
    with writing():
        return _path(symbol).replace(_path(symbol).with_suffix(".damaged"))


def sweep() -> None:
    """Delete the drafts of writers that were killed. Live writers hold the lock, so none is theirs."""
    if any(folder().glob(".draft-*")):
        with suppress(OSError), writing():
            for draft in folder().glob(".draft-*"):
                draft.unlink()


@contextmanager
def writing() -> Iterator[None]:
    """Keep other writers out, so that what is read inside is still true when it is saved. May be nested."""
    folder().mkdir(parents=True, exist_ok=True)
    with FileLock(folder() / ".lock", is_singleton=True):
        yield


_DAMAGE = (OSError, pa.ArrowException, ValueError, LookupError, TypeError)


@contextmanager
def _reading(symbol: str) -> Iterator[None]:
    if not has(symbol):
        raise _not_stored(symbol)
    try:
        yield
    except FileNotFoundError as error:
        raise _not_stored(symbol) from error
    except (PermissionError, MemoryError):  # Arrow's lack of memory is an ArrowException too
        raise
    except _DAMAGE as error:
        raise DamagedError(symbol) from error


def _entry_in(footer: pq.FileMetaData) -> Entry:
    summary = json.loads(footer.metadata[_KEY])
    if summary.pop("format") != FORMAT:
        raise TickercastError(f"{summary['symbol']} was stored by a newer tickercast. Upgrade to read it.")
    summary["first"], summary["last"] = map(date.fromisoformat, (summary["first"], summary["last"]))
    summary["fetched_at"] = summary["fetched_at"] and datetime.fromisoformat(summary["fetched_at"])
    return Entry(**summary)


def _checksum(summary: bytes, columns: dict[str, NDArray[Any]]) -> bytes:
    """Parquet's own checksums leave out the column names and the footer."""
    parts = [summary, *(name.encode() + values.tobytes() for name, values in columns.items())]
    return b"%08x" % zlib.crc32(b"".join(parts))


def _path(symbol: str) -> Path:
    """Case makes no difference, as on the disks of macOS and Windows."""
    return folder() / f"{file_name(symbol.upper())}{_SUFFIX}"


def _not_stored(symbol: str) -> TickercastError:
    return TickercastError(f"{symbol} is not stored. `tickercast list` shows what is.")
