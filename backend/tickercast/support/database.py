"""SQLite files in the home folder."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, lock
from tickercast.support.stored import check_format

PATIENCE_SECONDS = 30


class DatabaseError(TickercastError):
    """The file's disk is full or read-only, or the file is unusable."""


class DamagedDatabaseError(DatabaseError):
    pass


@contextmanager
def transaction(file: Path, *formats: str) -> Iterator[sqlite3.Connection]:
    """All of the block's writes or none. The rollback journal, unlike WAL, lets a full disk be read.

    `formats` are SQL scripts: the first makes format 1, and each later one moves a file on by a format.
    """
    with explained(file):
        if not file.exists():
            _create(file, formats)
        with closing(sqlite3.connect(file, timeout=PATIENCE_SECONDS)) as database:
            database.row_factory = sqlite3.Row
            found = _format_of(database)
            check_format(found, len(formats), file)
            if found == 0:  # A file is made whole, so this one was emptied.
                raise _damaged(file)
            if found < len(formats):
                with _lock(file):
                    _upgrade(database, formats)
            with database:
                yield database


def _create(file: Path, formats: Sequence[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with _lock(file):
        if not file.exists():
            with atomically(file) as draft, closing(sqlite3.connect(draft)) as database:
                _upgrade(database, formats)


def _upgrade(database: sqlite3.Connection, formats: Sequence[str]) -> None:
    if scripts := formats[_format_of(database) :]:
        database.executescript(
            f"BEGIN IMMEDIATE; {'; '.join(scripts)}; PRAGMA user_version = {len(formats)}; COMMIT"
        )


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _lock(file: Path) -> AbstractContextManager[object]:
    return lock(file.with_name(f".{file.name}.lock"))


def _damaged(file: Path) -> DamagedDatabaseError:
    return DamagedDatabaseError(
        f"{file} is damaged. Restore it from a backup, or move it away to start an empty one."
    )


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
        raise _damaged(file) from error
