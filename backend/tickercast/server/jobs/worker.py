"""The worker process. It lives for as long as its standard input, which the server holds, stays open."""

import logging
import os
import signal
import sqlite3
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime

from filelock import FileLock
from huey import crontab

from tickercast.server.jobs import admin_folder, files, queue, records
from tickercast.support.errors import TickercastError

NICENESS = 10


class _Complaints(logging.Handler):
    """On a full disk huey would print a traceback at every look at its queue."""

    last = ""

    def emit(self, record: logging.LogRecord) -> None:
        cause = str(record.exc_info[1] if record.exc_info else record.getMessage()).rstrip(".")
        if cause != self.last:
            self.last = cause
            print(f"The admin's jobs are held up: {cause}. If this lasts, restart.", file=sys.stderr)


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)  # Pages come first.
    logging.getLogger("huey").addHandler(_Complaints())
    for name in ("huey", "tickercast"):  # Loading the converter gives the root logger a terminal.
        logging.getLogger(name).propagate = False
    in_charge = threading.Event()
    watcher = threading.Thread(target=_end_with_the_server, args=[_take_the_pipe(), in_charge], daemon=True)
    watcher.start()
    with FileLock(admin_folder() / ".worker.lock"):  # A second server's worker waits here.
        records.interrupt(crashed=True)
        in_charge.set()
        quick, slow = queue.lanes()
        quick.huey.periodic_task(crontab())(_each_minute)
        for lane in (quick, slow):
            lane.huey.create_consumer(periodic=lane is quick, max_delay=0.25).start()
        for stop in (signal.SIGINT, signal.SIGTERM):  # Jobs survive a kill, so none is waited for.
            signal.signal(stop, signal.SIG_DFL)
        watcher.join()


def _each_minute() -> None:
    queue.requeue()
    files.forget_old_uploads()
    queue.submit_scheduled_update(datetime.now(UTC))


def _take_the_pipe() -> int:
    """Move it off standard input. On Windows, libraries hang as they load while a thread waits on that."""
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pipe


def _end_with_the_server(pipe: int, in_charge: threading.Event) -> None:
    """However the server ends, the system closes its end of the pipe."""
    os.read(pipe, 1)
    if in_charge.is_set():
        with suppress(TickercastError, OSError):
            records.interrupt(crashed=False)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # joblib's workers and Chromium too
    os._exit(0)


if __name__ == "__main__":
    try:
        main()
    except (TickercastError, OSError, sqlite3.Error) as error:
        sys.exit(f"The admin's jobs cannot run. {error}")
