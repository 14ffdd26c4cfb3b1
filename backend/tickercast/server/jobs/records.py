"""Each job's request, progress, log and result."""

import json
import sqlite3
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from typing import Any, Literal

import msgspec

from tickercast.server.jobs import admin_folder
from tickercast.support.database import transaction
from tickercast.support.errors import TickercastError

Json = dict[str, Any]
State = Literal["queued", "running", "done", "warned", "failed", "cancelled"]
"""A job that is `warned` has finished, but left something out or has something else to tell."""

MOST_CRASHES = 3
"""A job that keeps killing its worker, as by using up the memory, must not block the queue for ever."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', message TEXT NOT NULL DEFAULT '',
    cancelling INTEGER NOT NULL DEFAULT 0, interruptions INTEGER NOT NULL DEFAULT 0,
    crashes INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL, started REAL, finished REAL,
    progress TEXT NOT NULL DEFAULT '{}', arguments TEXT NOT NULL, result TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX IF NOT EXISTS jobs_by_state ON jobs (state);
CREATE TABLE IF NOT EXISTS lines (job INTEGER NOT NULL, at REAL NOT NULL, text TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS lines_by_job ON lines (job)
"""
_JSON_COLUMNS = ("progress", "arguments", "result")


@dataclass(frozen=True)
class JobOutline:
    id: int
    kind: str
    title: str
    state: State
    message: str
    cancelling: bool
    interruptions: int
    crashes: int
    """The interruptions in which the worker died by itself, and not with the server."""
    created: float
    started: float | None
    finished: float | None
    progress: Json
    """`label`, `done`, `total` and, once it can be told, `seconds_left`."""

    @property
    def is_open(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def succeeded(self) -> bool:
        return self.state in ("done", "warned")


@dataclass(frozen=True)
class Job(JobOutline):
    arguments: Json
    result: Json
    """Saved as the job goes, so that it can be watched and can go on after an interruption."""


def create(kind: str, title: str, arguments: Json) -> int:
    """Queue a job, and return its number. A repeat of an open one, as from a double click, is that job."""
    request = kind, title, _encoded(arguments)
    with _open() as database:
        database.execute("BEGIN IMMEDIATE")
        # A job with no arguments follows the saved plan, which may have changed since the last one.
        same = database.execute(
            "SELECT id FROM jobs WHERE state IN ('queued', 'running') AND NOT cancelling "
            "AND kind = ? AND title = ? AND arguments = ? AND arguments != '{}'",
            request,
        ).fetchone()
        if same:
            return int(same["id"])
        query = "INSERT INTO jobs (kind, title, arguments, created) VALUES (?, ?, ?, ?)"
        return int(database.execute(query, (*request, time.time())).lastrowid or 0)


def find(number: int) -> Job:
    with _open() as database:
        # As text, since an address may hold a number too large for SQLite.
        row = database.execute("SELECT * FROM jobs WHERE id = ?", (str(number),)).fetchone()
    if row is None:
        raise TickercastError(f"There is no job {number}.")
    return Job(**_decoded(row))


def recent(*kinds: str, limit: int = 1000) -> list[JobOutline]:
    """The newest first: of these kinds, or of all."""
    where = f"WHERE kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
    return _outlines(f"{where} ORDER BY id DESC LIMIT ?", *kinds, limit)


def unfinished() -> list[JobOutline]:
    return _outlines("WHERE state IN ('queued', 'running') ORDER BY id")


def change(number: int, was: tuple[State, ...], **values: object) -> bool:
    """Set these columns if the job is in one of these states, and say whether it was."""
    columns = ", ".join(f"{name} = ?" for name in values)
    encoded = [_encoded(value) if name in _JSON_COLUMNS else value for name, value in values.items()]
    with _open() as database:
        query = f"UPDATE jobs SET {columns} WHERE id = ? AND state IN ({', '.join('?' * len(was))})"
        return database.execute(query, (*encoded, number, *was)).rowcount == 1


def cancel(number: int) -> None:
    """A queued job ends now, and a running one at its next step or before it commits."""
    if not change(number, ("queued",), state="cancelled", finished=time.time()):
        change(number, ("running",), cancelling=True)


def retry(number: int) -> None:
    """Queue a job again. It keeps its result so far, and so skips what it had finished."""
    result: Json = find(number).result | {"warnings": []}
    fresh = {"message": "", "cancelling": False, "progress": {}, "finished": None, "result": result}
    change(number, ("failed", "cancelled"), state="queued", interruptions=0, crashes=0, **fresh)


def interrupt(*, crashed: bool) -> None:
    """Queue again the jobs that were running when their worker stopped."""
    for job in unfinished():
        if job.state != "running":
            continue
        crashes = job.crashes + crashed
        if job.cancelling:
            change(job.id, ("running",), state="cancelled", finished=time.time())
        elif crashes > MOST_CRASHES:
            message = f"Its worker was killed {crashes} times. If memory ran out, ask for less at once."
            change(job.id, ("running",), state="failed", message=message, finished=time.time())
        else:
            change(job.id, ("running",), state="queued", interruptions=job.interruptions + 1, crashes=crashes)
            add_lines(job.id, [(time.time(), "Interrupted: the worker stopped. The job goes on from here.")])


def add_lines(number: int, new: list[tuple[float, str]]) -> None:
    if new:
        with _open() as database:
            database.executemany("INSERT INTO lines VALUES (?, ?, ?)", [(number, *line) for line in new])


def lines(number: int, limit: int = -1) -> list[tuple[float, str]]:
    """The last `limit` lines of the log, oldest first."""
    with _open() as database:
        query = "SELECT at, text FROM lines WHERE job = ? ORDER BY rowid DESC LIMIT ?"
        return [tuple(row) for row in database.execute(query, (number, limit))][::-1]


def _outlines(clauses: str, *values: object) -> list[JobOutline]:
    columns = ", ".join(field.name for field in fields(JobOutline))
    with _open() as database:
        rows = database.execute(f"SELECT {columns} FROM jobs {clauses}", values).fetchall()
    return [JobOutline(**_decoded(row)) for row in rows]


def _encoded(value: object) -> str:
    """Write a column's JSON with `json`, since msgspec can't hold the NaN of a loss that diverged."""
    return json.dumps(value, default=msgspec.to_builtins)


def _decoded(row: sqlite3.Row) -> Json:
    return {name: json.loads(value) if name in _JSON_COLUMNS else value for name, value in dict(row).items()}


def _open() -> AbstractContextManager[sqlite3.Connection]:
    return transaction(admin_folder() / "jobs.db", _SCHEMA)
