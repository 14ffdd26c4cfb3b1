"""Jobs wait in jobs.db, in two lanes. Each lane does one at a time, so a fetch never waits for a training."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Concatenate, ParamSpec

from tenacity import retry, retry_if_exception_type, wait_fixed

from tickercast.publishing.plan import load_plan
from tickercast.server.jobs import records, tasks
from tickercast.server.jobs.run import CancelledError, RunningJob
from tickercast.support import progress
from tickercast.support.database import DatabaseError
from tickercast.support.errors import TickercastError

Keywords = ParamSpec("Keywords")

LANES = ("quick", "slow")
QUICK_KINDS = ("fetch", "refresh", "upload")

log = logging.getLogger(__name__)

_until_saved = retry(retry=retry_if_exception_type(DatabaseError), wait=wait_fixed(1))
"""On a full disk a job waits for room, so that it neither vanishes nor shows as running for ever."""


def submit(
    title: str,
    task: Callable[Concatenate[RunningJob, Keywords], str],
    /,
    *_: Keywords.args,
    **keywords: Keywords.kwargs,
) -> int:
    """Queue a function of jobs/tasks.py, with its arguments as keywords, and return the job's number."""
    return records.create(task.__name__, title, keywords)


def submit_scheduled_update(now: datetime) -> None:
    """Queue the update once for each day's time, late if the machine was asleep or off."""
    due = load_plan().last_update_time(now)
    if due and not any(job.created >= due.timestamp() for job in records.recent("update", limit=1)):
        submit("Scheduled update", tasks.update)


def run_waiting(lane: str) -> None:
    """Run this lane's jobs, oldest first, until none waits."""
    while waiting := [job for job in records.unfinished() if job.state == "queued" and _lane(job) == lane]:
        # It may have been cancelled since it was listed.
        if _until_saved(records.change)(waiting[0].id, ("queued",), state="running", started=time.time()):
            _run(_until_saved(records.find)(waiting[0].id))


def _lane(job: records.JobOutline) -> str:
    return "quick" if job.kind in QUICK_KINDS else "slow"


def _run(job: records.Job) -> None:
    run = RunningJob(job)
    with _logging_to(run), progress.listening(run.step, run.stop_if_cancelled):
        state, message = _attempt(job, run)
    _until_saved(run.save)(state=state, message=message, finished=time.time())


def _attempt(job: records.Job, run: RunningJob) -> tuple[records.State, str]:
    try:
        message = tasks.TASKS[job.kind](run, **job.arguments)
    except CancelledError:
        return "cancelled", ""
    except TickercastError as error:
        return "failed", str(error)
    except OSError as error:
        file = error.filename or "A file"
        return "failed", f"{file} could not be read or written: {error.strerror or error}."
    except Exception:
        log.exception("An unexpected error stopped this job.")
        return "failed", "Something unexpected went wrong. The full log has the details."
    return "warned" if run.result.get("warnings") else "done", message


@contextmanager
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    logger = logging.getLogger("tickercast")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
