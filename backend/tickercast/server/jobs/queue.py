"""The two huey queues. Each does one job at a time, so adding a symbol never waits for a training."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from huey import SqliteHuey
from huey.serializer import JSONSerializer

from tickercast.publishing.plan import load_plan
from tickercast.server.jobs import admin_folder, records
from tickercast.server.jobs.running import run_job
from tickercast.support.database import PATIENCE_SECONDS, DamagedDatabaseError, DatabaseError, explained

QUICK_KINDS = ("fetch", "upload")


class Lane(NamedTuple):
    huey: SqliteHuey
    enqueue: Callable[[int], object]


def lanes() -> tuple[Lane, Lane]:
    """The quick one and the slow one, filled from jobs.db. That holds all, so a damaged file is made anew."""
    try:
        requeue()
    except DamagedDatabaseError:
        _file().unlink(missing_ok=True)
        requeue()
    return _lane("quick"), _lane("slow")


def submit(kind: str, title: str, **arguments: object) -> int:
    """Queue the function called `kind` in jobs/tasks.py, and return the job's number."""
    job = records.create(kind, title, arguments)
    _enqueue(job)
    return job.id


def retry(number: int) -> None:
    """The job keeps its result so far, and so skips what it had finished."""
    fresh = {"state": "queued", "message": "", "cancelling": False, "progress": {}, "finished": None}
    if records.change(number, ("failed", "cancelled"), interruptions=0, crashes=0, **fresh):
        _enqueue(records.find(number))


def requeue() -> None:
    """A kill can fall between the two databases, so the queues are made again from the jobs that wait."""
    for name in ("quick", "slow"):
        with _opened(name) as lane:
            lane.huey.storage.flush_queue()
            for job in records.unfinished():
                if job.state == "queued" and _lane_name(job) == name:
                    lane.enqueue(job.id)


def submit_scheduled_update(now: datetime) -> None:
    """Once for each day's time, late if the machine was asleep or off."""
    due = load_plan().last_update_time(now)
    if due and not any(job.created >= due.timestamp() for job in records.recent("update", limit=1)):
        submit("update", "Scheduled update")


def _enqueue(job: records.Outline) -> None:
    """The job is already saved, so if this fails, the worker's next `requeue` finds it."""
    with suppress(DatabaseError), _opened(_lane_name(job)) as lane:
        lane.enqueue(job.id)


def _lane_name(job: records.Outline) -> str:
    return "quick" if job.kind in QUICK_KINDS else "slow"


@contextmanager
def _opened(name: str) -> Iterator[Lane]:
    with explained(_file()):
        lane = _lane(name)
        with closing(lane.huey.storage):
            yield lane


def _lane(name: str) -> Lane:
    # huey would pickle its messages by default, and so run whatever was put in the file.
    huey = SqliteHuey(
        name,
        filename=str(_file()),
        serializer=JSONSerializer(),
        results=False,
        journal_mode="delete",
        timeout=PATIENCE_SECONDS,
    )
    return Lane(huey, huey.task()(run_job))


def _file() -> Path:
    return admin_folder() / "queue.db"
