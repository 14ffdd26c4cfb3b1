"""The two huey queues. Each does one job at a time, so adding a symbol never waits for a training."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from huey import SqliteHuey
from huey.serializer import JSONSerializer

from tickercast.database import PATIENCE_SECONDS, explained
from tickercast.jobs import admin_folder, records
from tickercast.jobs.running import run_job
from tickercast.plan import load_plan

QUICK_KINDS = ("fetch", "upload")


class Lane(NamedTuple):
    huey: SqliteHuey
    enqueue: Callable[[int], object]


def lanes() -> tuple[Lane, Lane]:
    """The quick one and the slow one."""
    return _lane("quick", _file()), _lane("slow", _file())


def submit(kind: str, title: str, **arguments: object) -> int:
    """Queue the function called `kind` in jobs/tasks.py, and return the job's number."""
    job = records.create(kind, title, arguments)
    _enqueue(job)
    return job.id


def retry(number: int) -> None:
    """The job keeps its result so far, and so skips what it had finished."""
    fresh = {"state": "queued", "message": "", "cancelling": False, "interruptions": 0, "finished": None}
    if records.change(number, ("failed", "cancelled"), **fresh):
        _enqueue(records.find(number))


def requeue() -> None:
    """A kill can fall between the two databases, so the queues are made again from the jobs that wait."""
    for lane in lanes():
        lane.huey.storage.flush_queue()
    for job in records.unfinished():
        if job.state == "queued":
            _enqueue(job)


def submit_scheduled_update(now: datetime) -> None:
    """Once for each day's time, late if the machine was asleep or off."""
    due = load_plan().last_update_time(now)
    if due and not any(job.created >= due.timestamp() for job in records.recent("update", limit=1)):
        submit("update", "Scheduled update")


def _enqueue(job: records.Outline) -> None:
    with explained(_file()):
        quick, slow = lanes()
        (quick if job.kind in QUICK_KINDS else slow).enqueue(job.id)


@cache
def _lane(name: str, file: Path) -> Lane:
    # huey would pickle its messages by default, and so run whatever was put in the file.
    huey = SqliteHuey(
        name,
        filename=str(file),
        serializer=JSONSerializer(),
        results=False,
        journal_mode="delete",
        timeout=PATIENCE_SECONDS,
    )
    return Lane(huey, huey.task()(run_job))


def _file() -> Path:
    return admin_folder() / "queue.db"
