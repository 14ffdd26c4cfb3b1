"""The stored symbols: a Parquet file each, with the rows as they came and a summary in its footer.

Rows are cleaned when they are loaded, so `as_of` cuts them first and a better cleaner serves old data.
"""

import hashlib
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from tickercast.prices.calendars import DAY_SECONDS, day_numbers
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.fingerprint import rows_to_sample
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions, Splits
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.recognising import recognise
from tickercast.prices.security import Dividend, Kind, Security
from tickercast.support import stored
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, file_name, home, lock, symbol_of

FORMAT = 3
"""Earlier formats lack some of the footer's keys, and are read with their defaults."""
_KEY = b"tickercast"
_CHECKSUM = b"tickercast.crc32"
_SAMPLE = b"tickercast.sample"
_SUFFIX = ".parquet"
_LONGEST_NAME = 200
_ROWS_IN_AN_ID = 20


class DamagedError(TickercastError):
    def __init__(self, symbol: str) -> None:
        super().__init__(f"The stored prices of {symbol} are damaged. Fetch or import them again.")


@dataclass(frozen=True)
class StoredSymbol:
    """What is known of a stored symbol without reading its rows."""

    symbol: str
    name: str = ""
    currency: str = ""
    """As a source, a file or the user gave it. `unit` is the one to show."""
    calendar: str = ""
    source: str = ""
    rows: int = 0
    first: date | None = None
    last: date | None = None
    fetched_at: datetime | None = None
    """None for imported prices, which are never refreshed."""
    splits: Splits = "auto"
    on_purpose: bool = True
    """False where it was fetched only because someone looked at it, as a private holding may be."""
    problem: str = ""
    """Why the file cannot be read. Only then are `first` and `last` None."""
    id: str = ""
    """Empty in formats 1 and 2, for which `id_of` works it out."""
    isin: str = ""
    former_names: tuple[str, ...] = ()
    """Its models and recorded forecasts may be kept under these."""
    recognised_currency: str = ""
    last_closes: tuple[float, ...] = ()

    @property
    def unit(self) -> str:
        """What its prices are quoted in. Formats 1 and 2 leave only the symbol and exchange to go by."""
        if self.id or self.last is None:
            return self.recognised_currency
        known = Security(currency=self.currency, exchange=self.calendar)
        return recognise(self.symbol, day_numbers(pd.DatetimeIndex([self.last])), known).currency

    @property
    def is_chosen(self) -> bool:
        """Whether it is published without being named."""
        return self.fetched_at is not None and self.on_purpose


@dataclass(frozen=True)
class _Details:
    """The rest of the footer, which a listing has no use for."""

    repairs: tuple[Repair, ...] = ()
    earnings: tuple[EarningsDate, ...] = ()
    kind: Kind = ""
    lot: int | None = None
    dividends: tuple[Dividend, ...] | None = None


def folder() -> Path:
    return home() / "prices"


def path_of(symbol: str) -> Path:
    """The symbol's file. Case makes no difference, as on the disks of macOS and Windows."""
    return folder() / f"{file_name(symbol.upper())}{_SUFFIX}"


def can_hold(symbol: str) -> bool:
    return bool(symbol.strip()) and len(file_name(symbol.upper())) <= _LONGEST_NAME


def has(symbol: str) -> bool:
    return can_hold(symbol) and path_of(symbol).is_file()


def entry(symbol: str, file: Path | None = None) -> StoredSymbol:
    """What is known of a stored symbol. `file` is an earlier copy, to read in place of the symbol's own."""
    with _reading(symbol, file) as path:
        return _entry_in(pq.read_metadata(path), symbol)


def entry_or_problem(symbol: str, file: Path | None = None) -> StoredSymbol:
    try:
        return entry(symbol, file)
    except TickercastError as error:
        return StoredSymbol(symbol.upper(), problem=str(error))


def entry_holding(prices: Prices) -> StoredSymbol | None:
    """The stored symbol that these prices were loaded from. A file that shares its name has none."""
    with suppress(TickercastError):
        if prices.security.id and id_of(found := entry(prices.symbol)) == prices.security.id:
            return found
    return None


def id_of(found: StoredSymbol, file: Path | None = None) -> str:
    return found.id or read(found.symbol, file)[0].security.id


def first_id(history: History, salt: str = "") -> str:
    """An id from a history's name and first returns, so that a fresh home folder gives the same one again."""
    closes = history.rows.filter(regex="^(adj_)?close$").sort_index(axis=1).iloc[:, -1]
    closes = closes[closes > 0].sort_index(kind="stable").iloc[:_ROWS_IN_AN_ID]
    percents = np.round(100 * np.diff(np.log(closes.to_numpy()))) + 0
    content = f"{history.symbol.upper()} {closes.index[0]:%Y-%m-%d} {percents.tolist()} {salt}"
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def symbols() -> list[str]:
    """The stored symbols' names in capitals, from their files' names alone."""
    return sorted(map(_symbol_of, _files()))


def listing() -> list[StoredSymbol]:
    """Every stored symbol, in alphabetical order. A file is read again only once it has changed."""
    entries = []
    for file in _files():
        with suppress(FileNotFoundError):  # removed meanwhile
            state = file.stat()
            entries.append(
                _listed(file.path, _symbol_of(file), state.st_ino, state.st_ctime_ns, state.st_mtime_ns)
            )
    return sorted(entries, key=lambda found: found.symbol.upper())


def readable() -> list[StoredSymbol]:
    return [found for found in listing() if not found.problem]


def read(symbol: str, file: Path | None = None) -> tuple[History, StoredSymbol]:
    """The rows as they were stored, and their summary."""
    with _reading(symbol, file) as path, pq.ParquetFile(path) as parquet:
        found, table = _entry_in(parquet.metadata, symbol), parquet.read(use_threads=False)
        columns = {name: table[name].to_numpy() for name in table.column_names}
        footer = parquet.metadata.metadata
        if footer[_CHECKSUM] != _checksum(footer[_KEY], columns):
            raise DamagedError(symbol)
        details = stored.decode_part(footer[_KEY], _Details)
    dates = pd.DatetimeIndex(columns.pop("date"), name="date")
    facts = {fact: value for fact, value in vars(details).items() if fact != "repairs"}
    security = Security(
        found.id, found.isin, found.name, currency=found.currency, exchange=found.calendar, **facts
    )
    history = History(found.symbol, pd.DataFrame(columns, dates), security, found.source, details.repairs)
    history = history if found.id else history.with_security(id=first_id(history))
    return _as_it_was_saved(history, found), found


def _as_it_was_saved(history: History, found: StoredSymbol) -> History:
    """Drop the rows that were in the future when they were saved, which formats 1 and 2 kept."""
    is_past = history.rows.index.to_numpy("datetime64[D]") <= np.datetime64(found.last or date.max)
    if is_past.all():
        return history
    has_grown = history.clean(ReadOptions(splits=found.splits)).dates[-1] > history.rows.index[is_past].max()
    return replace(history, rows=history.rows[is_past]) if has_grown else history


def sampled_returns(symbol: str) -> Floats:
    """A few days (row 0) and the log returns into them (row 1), in a fraction of the time of `read`."""
    with _reading(symbol, None) as path, pq.ParquetFile(path) as parquet:
        if sample := parquet.metadata.metadata.get(_SAMPLE):
            return np.frombuffer(bytes.fromhex(sample.decode()), "<f4").reshape(2, -1).astype(float)
        # Formats 1 and 2 kept no sample.
        column = "close" if "close" in parquet.schema.names else "adj_close"
        table = parquet.read(["date", column], use_threads=False).sort_by("date")
    days, closes = table["date"].to_numpy().astype("datetime64[D]").astype(np.int64), table[column].to_numpy()
    usable = np.isfinite(closes) & (closes > 0)
    return _sample_of(days[usable], closes[usable])


def load(symbol: str, options: ReadOptions = ReadOptions()) -> Prices:
    history, found = read(symbol)
    options = replace(options, splits=found.splits) if options.splits == "auto" else options
    prices = history.clean(options)
    if options.as_of is None:
        return prices
    later = {repair for repair in history.repairs if repair.date > f"{prices.dates[-1]:%Y-%m-%d}"}
    return replace(prices, repairs=tuple(repair for repair in prices.repairs if repair not in later))


def save(
    prices: Prices | History,
    *,
    fetched_at: datetime | None = None,
    splits: Splits = "auto",
    on_purpose: bool = True,
    former_names: tuple[str, ...] = (),
) -> Prices:
    """Write a symbol's history in one step, and return it cleaned. What won't clean is not stored.

    This keeps no earlier copy. What users ask for goes through `saving`, which does.
    """
    history = History.of(prices) if isinstance(prices, Prices) else prices
    if not can_hold(history.symbol):
        raise TickercastError(f"{history.symbol[:40]!r} cannot be a symbol. Give a short name with `symbol`.")
    cleaned = history.clean(ReadOptions(splits=splits))
    history = _without_future(history, cleaned).with_security(id=history.security.id or first_id(history))
    facts = vars(history.security)
    summary = {
        "symbol": history.symbol,
        **{"calendar" if fact == "exchange" else fact: value for fact, value in facts.items()},
        "source": history.source,
        "rows": len(cleaned),
        "first": cleaned.dates[0].date(),
        "last": cleaned.dates[-1].date(),
        "fetched_at": fetched_at.astimezone(UTC).isoformat(timespec="microseconds") if fetched_at else None,
        "splits": splits,
        "on_purpose": on_purpose,
        "last_closes": cleaned.last_closes,
        "former_names": former_names,
        "recognised_currency": cleaned.security.currency,
        "repairs": [repair for repair in history.repairs if repair.kind != "joined"],
    }
    columns: dict[str, NDArray[Any]] = {"date": history.rows.index.to_numpy("datetime64[us]")}
    columns |= {str(name): column.to_numpy(float) for name, column in history.rows.items()}
    sample = _sample_of(day_numbers(cleaned.dates), cleaned.column("close")).astype("<f4").tobytes().hex()
    table, footer = pa.table(columns), stored.encode(summary, FORMAT)
    with (
        writing(),
        atomically(path_of(history.symbol)) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, table.schema, use_dictionary=False, store_schema=False) as writer,
    ):
        writer.write_table(table)
        writer.add_key_value_metadata({_KEY: footer, _CHECKSUM: _checksum(footer, columns), _SAMPLE: sample})
    return cleaned.with_security(id=history.security.id)


def remove(symbol: str) -> None:
    if not has(symbol):
        raise _not_stored(symbol)
    with writing():
        path_of(symbol).unlink(missing_ok=True)


def set_aside(symbol: str) -> Path:
    """Move a damaged file out of the way. It is kept, since it may be the only copy of something."""
    with writing():
        return path_of(symbol).replace(path_of(symbol).with_suffix(".damaged"))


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
    with lock(folder() / ".lock", nested=True):
        yield


def _files() -> list[os.DirEntry[str]]:
    files = list(os.scandir(folder())) if folder().is_dir() else []
    return [file for file in files if file.name.endswith(_SUFFIX) and not file.name.startswith(".")]


def _symbol_of(file: os.DirEntry[str]) -> str:
    return symbol_of(file.name.removesuffix(_SUFFIX))


@lru_cache(maxsize=100_000)
def _listed(path: str, symbol: str, *_state: int) -> StoredSymbol:
    try:
        return _entry_in(pq.read_metadata(path), symbol)
    except FileNotFoundError:
        raise
    except (*_DAMAGE, TickercastError) as error:
        problem = error if isinstance(error, TickercastError) else DamagedError(symbol)
        return StoredSymbol(symbol, problem=str(problem))


def _sample_of(days: Ints, closes: Floats) -> Floats:
    rows = rows_to_sample(len(days))
    return np.array([days[rows], np.log(closes[rows] / closes[rows - 1])])


def _without_future(history: History, cleaned: Prices) -> History:
    """Drop the rows dated after today, which would pass for real ones once those days had come."""
    is_past = day_numbers(history.rows.index) <= time.time() // DAY_SECONDS
    if is_past.all():
        return history
    said = (repair for repair in cleaned.repairs if repair.kind == "future")
    return replace(
        history, rows=history.rows[is_past], repairs=tuple(dict.fromkeys([*history.repairs, *said]))
    )


_DAMAGE = (OSError, pa.ArrowException, ValueError, LookupError, TypeError)


@contextmanager
def _reading(symbol: str, file: Path | None) -> Iterator[Path]:
    if file is None and not has(symbol):
        raise _not_stored(symbol)
    try:
        yield file or path_of(symbol)
    except FileNotFoundError as error:
        raise _not_stored(symbol) from error
    except (PermissionError, MemoryError):  # Arrow's lack of memory is an ArrowException too
        raise
    except _DAMAGE as error:
        raise DamagedError(symbol) from error


def _entry_in(footer: pq.FileMetaData, symbol: str) -> StoredSymbol:
    found = stored.decode(footer.metadata[_KEY], StoredSymbol, FORMAT, symbol)
    if found.first is None or found.last is None:
        raise DamagedError(symbol)
    return found


def _checksum(summary: bytes, columns: dict[str, NDArray[Any]]) -> bytes:
    """Checksum the footer and the named columns. Parquet's own checksums leave out the footer and names."""
    parts = [summary, *(name.encode() + values.tobytes() for name, values in columns.items())]
    return b"%08x" % zlib.crc32(b"".join(parts))


def _not_stored(symbol: str) -> TickercastError:
    return TickercastError(f"{symbol} is not stored.")
