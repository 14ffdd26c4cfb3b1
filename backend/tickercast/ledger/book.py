"""ledger.db. Forecasts are only ever added; standings are worked out from them, and kept to list quickly."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np

from tickercast.support.arrays import Floats
from tickercast.support.database import transaction
from tickercast.support.home import home

Json = dict[str, Any]

_SCHEMA = """
CREATE TABLE IF NOT EXISTS forecasts (
    symbol TEXT NOT NULL COLLATE NOCASE, family TEXT NOT NULL, origin TEXT NOT NULL,
    version INTEGER NOT NULL, recorded_at TEXT NOT NULL, walk_spread REAL NOT NULL,
    days INTEGER NOT NULL, outputs BLOB NOT NULL,
    PRIMARY KEY (symbol, family, origin)
);
CREATE TRIGGER IF NOT EXISTS never_changed BEFORE UPDATE ON forecasts
    BEGIN SELECT RAISE(ABORT, 'A recorded forecast is never changed.'); END;
CREATE TRIGGER IF NOT EXISTS never_deleted BEFORE DELETE ON forecasts
    BEGIN SELECT RAISE(ABORT, 'A recorded forecast is never deleted.'); END;
CREATE TABLE IF NOT EXISTS standings (
    symbol TEXT NOT NULL COLLATE NOCASE, family TEXT NOT NULL, drift TEXT, scores TEXT NOT NULL,
    PRIMARY KEY (symbol, family)
)
"""


@dataclass(frozen=True, eq=False)
class Entry:
    symbol: str
    family: str
    origin: date
    version: int
    recorded_at: datetime
    walk_spread: float
    """The random walk's daily spread at the origin, which is the whole of its forecast."""
    outputs: Floats
    """(days ahead, levels) of log returns, or (1, 3) odds from a classifier."""


def add(new: Iterable[Entry]) -> None:
    """The first forecast of a symbol, family and origin stands."""
    rows = [
        (
            *(entry.symbol, entry.family, entry.origin.isoformat(), entry.version),
            *(entry.recorded_at.isoformat(), entry.walk_spread),
            *(len(entry.outputs), entry.outputs.astype("<f4").tobytes()),
        )
        for entry in new
    ]
    if rows:
        with _open() as database:
            database.executemany("INSERT OR IGNORE INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def entries(symbol: str) -> list[Entry]:
    """By family, oldest first."""
    return [
        Entry(
            row["symbol"],
            row["family"],
            date.fromisoformat(row["origin"]),
            row["version"],
            datetime.fromisoformat(row["recorded_at"]),
            row["walk_spread"],
            np.frombuffer(row["outputs"], "<f4").reshape(row["days"], -1).astype(float),
        )
        for row in _read("SELECT * FROM forecasts WHERE symbol = ? ORDER BY family, origin", symbol)
    ]


def families_at(symbol: str, origin: date) -> set[str]:
    rows = _read("SELECT family FROM forecasts WHERE symbol = ? AND origin = ?", symbol, origin.isoformat())
    return {row["family"] for row in rows}


def save_standings(symbol: str, found: list[Json]) -> None:
    if found:
        with _open() as database:
            database.executemany(
                "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?)",
                [(symbol, one["model"], one["drift"], json.dumps(one)) for one in found],
            )


def standings() -> list[Json]:
    """As of each symbol's last publishing, with the drifted ones first."""
    rows = _read("SELECT symbol, scores FROM standings ORDER BY drift IS NULL, symbol, family")
    return [{"symbol": row["symbol"], **json.loads(row["scores"])} for row in rows]


def drifted() -> dict[tuple[str, str], str]:
    """`too narrow` or `too wide`, by symbol and family."""
    rows = _read("SELECT symbol, family, drift FROM standings WHERE drift IS NOT NULL")
    return {(row["symbol"], row["family"]): row["drift"] for row in rows}


def _read(query: str, *values: str) -> list[sqlite3.Row]:
    if not _file().exists():
        return []
    with _open() as database:
        return database.execute(query, values).fetchall()


def _open() -> AbstractContextManager[sqlite3.Connection]:
    return transaction(_file(), _SCHEMA)


def _file() -> Path:
    return home() / "ledger.db"
