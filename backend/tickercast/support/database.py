"""SQLite files in the home folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tickercast.support.errors import TickercastError

FORMAT = 1
PATIENCE_SECONDS = 30


class DatabaseError(TickercastError):
    """The file's disk is full or read-only, or the file is unusable."""


class DamagedDatabaseError(DatabaseError):
    pass


@contextmanager
def transaction(file: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """All of the block's writes or none. The rollback journal, unlike WAL, lets a full disk be read."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with explained(file), closing(sqlite3.connect(file, timeout=PATIENCE_SECONDS)) as database:
        database.row_factory = sqlite3.Row
        [found] = database.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise DatabaseError(f"{file} was written by a newer tickercast. Upgrade to use it.")
        if found == 0:
            database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {FORMAT}; COMMIT")
        with database:
            yield database


@contextmanager
def explained(file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise DatabaseError(
            f"{file} could not be used: {error}. Check that its disk has room and can be written to."
        ) from error
    except sqlite3.DatabaseError as error:
        if not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise
        raise DamagedDatabaseError(
            f"{file} is damaged. Restore it from a backup, or move it away to start an empty one."
        ) from error
