"""Read and write ledger.db: forecasts, which are only ever added, and their cached scores (standings)."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from tickercast.prices.fingerprint import Fingerprint
from tickercast.support import stored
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
_FORMAT_2 = "ALTER TABLE forecasts ADD COLUMN horizons TEXT; ALTER TABLE forecasts ADD COLUMN output TEXT"
"""Both are null in the rows of format 1, which hold 20 days of quantiles or the next day's odds."""
_FORMAT_3 = f"""
CREATE TABLE wider (
    symbol TEXT NOT NULL COLLATE NOCASE, family TEXT NOT NULL, origin TEXT NOT NULL,
    version INTEGER NOT NULL, recorded_at TEXT NOT NULL, walk_spread REAL NOT NULL,
    days INTEGER NOT NULL, outputs BLOB NOT NULL, horizons TEXT, output TEXT,
    security TEXT NOT NULL, fingerprint TEXT,
    PRIMARY KEY (symbol, family, origin, security)
);
INSERT INTO wider SELECT *, '', NULL FROM forecasts;
DROP TABLE forecasts;
ALTER TABLE wider RENAME TO forecasts;
{_SCHEMA}
"""
"""Two securities may have one name on one day. A key is widened by copying, which drops the triggers."""


class Standing(TypedDict):
    """How one family's recorded forecasts of a symbol have done."""

    symbol: NotRequired[str]
    model: str
    since: str
    recorded: int
    drift: Literal["too narrow", "too wide"] | None
    horizons: list[Json]


@dataclass(frozen=True, eq=False)
class RecordedForecast:
    symbol: str
    family: str
    origin: date
    version: int
    recorded_at: datetime
    walk_sigma: float
    """The random walk's daily volatility at the origin. Its forecast follows from that alone."""
    outputs: Floats
    """(horizons, levels) of log returns, or (horizons, 3) odds from a classifier."""
    horizons: tuple[int, ...]
    has_ranges: bool = True
    security: str = ""
    """The id of the security that it was made for."""
    fingerprint: Fingerprint | None = field(default_factory=Fingerprint)
    """The last returns that it was made from. Formats 1 and 2 have none."""

    def at(self, horizon: int) -> Floats:
        said: Floats = self.outputs[self.horizons.index(horizon)]
        return said


def add(new: Iterable[RecordedForecast], standings: Mapping[str, list[Standing]] | None = None) -> None:
    """Add entries and replace standings. The first forecast of a security, family and origin stands."""
    rows = [
        (
            *(entry.symbol, entry.family, entry.origin.isoformat(), entry.version),
            *(entry.recorded_at.isoformat(), entry.walk_sigma),
            *(len(entry.outputs), entry.outputs.astype("<f4").tobytes()),
            *(",".join(map(str, entry.horizons)), "quantiles" if entry.has_ranges else "odds"),
            *(entry.security, entry.fingerprint and stored.encode_part(entry.fingerprint).decode()),
        )
        for entry in new
    ]
    scores = [
        (symbol, one["model"], one["drift"], stored.encode_part(one).decode())
        for symbol, own in (standings or {}).items()
        for one in own
    ]
    if rows or scores or (standings and _file().exists()):
        with _open() as database:
            database.executemany(
                "INSERT OR IGNORE INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
            )
            database.executemany(
                "DELETE FROM standings WHERE symbol = ?", [(one,) for one in standings or ()]
            )
            database.executemany("INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?)", scores)


def entries(symbol: str) -> list[RecordedForecast]:
    """The forecasts recorded under a name, whoever had it, by family and oldest first."""
    return list(
        map(_entry, _read("SELECT * FROM forecasts WHERE symbol = ? ORDER BY family, origin", symbol))
    )


def standings() -> list[Standing]:
    """Every standing as of its symbol's last publishing, with the drifted ones first."""
    rows = _read("SELECT symbol, scores FROM standings ORDER BY drift IS NULL, symbol, family")
    return [stored.decode_part(row["scores"], Standing) | {"symbol": row["symbol"]} for row in rows]


def drifted() -> dict[tuple[str, str], str]:
    """The models whose ranges have become `too narrow` or `too wide`, by symbol and family."""
    rows = _read("SELECT symbol, family, drift FROM standings WHERE drift IS NOT NULL")
    return {(row["symbol"], row["family"]): row["drift"] for row in rows}


def _entry(row: sqlite3.Row) -> RecordedForecast:
    return RecordedForecast(
        row["symbol"],
        row["family"],
        date.fromisoformat(row["origin"]),
        row["version"],
        datetime.fromisoformat(row["recorded_at"]),
        row["walk_spread"],
        np.frombuffer(row["outputs"], "<f4").reshape(row["days"], -1).astype(float),
        _horizons(row["horizons"], row["days"]),
        row["output"] == "quantiles" if row["output"] else row["days"] > 1,
        row["security"],
        stored.decode_part(row["fingerprint"], Fingerprint) if row["fingerprint"] else None,
    )


@cache
def _horizons(listed: str | None, days: int) -> tuple[int, ...]:
    return tuple(map(int, listed.split(",")) if listed else range(1, days + 1))


def _read(query: str, *values: str) -> list[sqlite3.Row]:
    if not _file().exists():
        return []
    with _open() as database:
        return database.execute(query, values).fetchall()


def _open() -> AbstractContextManager[sqlite3.Connection]:
    return transaction(_file(), _SCHEMA, _FORMAT_2, _FORMAT_3)


def _file() -> Path:
    return home() / "ledger.db"
