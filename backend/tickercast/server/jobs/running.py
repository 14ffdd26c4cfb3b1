"""One job from start to end, with its progress and its log written down as it goes."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import get_ident

from tenacity import retry, retry_if_exception_type, wait_fixed

from tickercast.server.jobs import records
from tickercast.support import progress
from tickercast.support.database import DatabaseError
from tickercast.support.errors import TickercastError

SECONDS_BETWEEN_SAVES = 0.4

log = logging.getLogger(__name__)

_until_saved = retry(retry=retry_if_exception_type(DatabaseError), wait=wait_fixed(1))
"""On a full disk a job waits for room, so that it neither vanishes nor shows as running for ever."""


class CancelledError(BaseException):
    """Like Ctrl-C, it passes the handlers that would fail one step and go on to the next."""


class Run(logging.Handler):
    """What a task is handed. It puts whatever its page should show in `result`."""

    def __init__(self, job: records.Job) -> None:
        super().__init__()
        self.number, self.result = job.id, job.result
        self._thread, self._saved_at = get_ident(), 0.0
        self._lines: list[tuple[float, str]] = []
        self._progress: records.Json = {}
        self._first_step_at: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:  # The other lane has a log of its own.
            self._lines.append((record.created, self.format(record)))
            self._save_now_and_then()

    def step(self, label: str, done: int, total: int) -> None:
        self._progress = {"label": label, "done": done, "total": total}
        if done <= 1:  # The first step pays for starting up, so the clock starts after it.
            self._first_step_at[label] = time.monotonic()
        else:
            pace = (time.monotonic() - self._first_step_at[label]) / (done - 1)
            self._progress["seconds_left"] = pace * (total - done)
        if (self._save_now_and_then(at_once=done == 0) or done == 0) and records.find(self.number).cancelling:
            raise CancelledError

    def save(self, **values: object) -> None:
        records.add_lines(self.number, self._lines)
        self._lines.clear()
        records.change(self.number, ("running",), progress=self._progress, result=self.result, **values)

    def _save_now_and_then(self, *, at_once: bool = False) -> bool:
        if not at_once and time.monotonic() - self._saved_at < SECONDS_BETWEEN_SAVES:
            return False
        with suppress(DatabaseError):
            self.save()
        self._saved_at = time.monotonic()
        return True


def run_job(number: int) -> None:
    """Claiming is atomic, so a number that was queued twice runs once."""
    if not _until_saved(records.change)(number, ("queued",), state="running", started=time.time()):
        return
    job = records.find(number)
    run = Run(job)
    with _logging_to(run):
        state, message = _attempt(job, run)
    _until_saved(run.save)(state=state, message=message, finished=time.time())


def _attempt(job: records.Job, run: Run) -> tuple[records.State, str]:
    try:
        with progress.listening(run.step):
            task = getattr(import_module("tickercast.server.jobs.tasks"), job.kind)  # It imports pandas.
            return "done", task(run, **job.arguments)
    except CancelledError:
        return "cancelled", ""
    except (TickercastError, OSError) as error:
        return "failed", str(error)
    except Exception:
        log.exception("An unexpected error stopped this job.")
        return "failed", "Something unexpected went wrong. The log has the details."


@contextmanager
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    logger = logging.getLogger("tickercast")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
