"""A job as it runs, with its progress and its log written down as it goes."""

import logging
import time
from contextlib import suppress
from threading import get_ident

from tickercast.server.jobs import records
from tickercast.support.database import DatabaseError

SECONDS_BETWEEN_SAVES = 0.4
MOST_WARNINGS_KEPT = 20
"""The log holds the rest."""


class CancelledError(BaseException):
    """Ends a cancelled job. Like Ctrl-C, it passes the handlers that would go on to the next step."""


class RunningJob(logging.Handler):
    """What a task is handed. It puts whatever its page should show in `result`.

    Warnings that are logged meanwhile go there too, so a job that left something out says so.
    """

    def __init__(self, job: records.Job) -> None:
        super().__init__()
        self.number, self.result = job.id, job.result
        self._thread, self._saved_at = get_ident(), 0.0
        self._lines: list[tuple[float, str]] = []
        self._progress: records.Json = {}
        self._clocks: dict[str, tuple[int, float]] = {}
        """For each label, the step at which timing began, and when."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread != self._thread:  # The other lane has a log of its own.
            return
        self._lines.append((record.created, self.format(record)))
        if record.levelno >= logging.WARNING and not record.exc_info:
            self._keep_warning(record.getMessage())
        self._save_now_and_then()

    def step(self, label: str, done: int, total: int) -> None:
        self._progress = {"label": label, "done": done, "total": total}
        is_first = done == 0 or label not in self._clocks
        if is_first:  # The first step pays for starting up, so the clock starts after it.
            self._clocks[label] = done + 1, 0.0
        elif done == self._clocks[label][0]:
            self._clocks[label] = done, time.monotonic()
        else:
            first, started = self._clocks[label]
            self._progress["seconds_left"] = (time.monotonic() - started) / (done - first) * (total - done)
        # After its last step, a job may have done all that it was asked. Any later commit checks for itself.
        if self._save_now_and_then(at_once=is_first) and (done < total or is_first):
            self.stop_if_cancelled()

    def stop_if_cancelled(self) -> None:
        if records.find(self.number).cancelling:
            raise CancelledError

    def save(self, **values: object) -> None:
        records.add_lines(self.number, self._lines)
        self._lines.clear()
        records.change(self.number, ("running",), progress=self._progress, result=self.result, **values)

    def _keep_warning(self, text: str) -> None:
        warnings = self.result.setdefault("warnings", [])
        if text not in warnings and len(warnings) < MOST_WARNINGS_KEPT:
            warnings.append(text)

    def _save_now_and_then(self, *, at_once: bool = False) -> bool:
        if not at_once and time.monotonic() - self._saved_at < SECONDS_BETWEEN_SAVES:
            return False
        with suppress(DatabaseError):
            self.save()
        self._saved_at = time.monotonic()
        return True
