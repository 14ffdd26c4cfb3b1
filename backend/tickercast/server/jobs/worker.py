"""The worker process. It lives for as long as its standard input, which the server holds, stays open."""

import logging
import os
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from tickercast.server.jobs import admin_folder, files, queue, records
from tickercast.support.errors import TickercastError
from tickercast.support.home import lock

SECONDS_BETWEEN_LOOKS = 0.2
"""How long a job may wait unseen in an idle lane."""
SECONDS_BETWEEN_CHORES = 30


def main() -> None:
    logging.getLogger("tickercast").propagate = False  # The converter gives the root logger a terminal.
    in_charge = threading.Event()
    watcher = threading.Thread(target=_end_with_the_server, args=[_take_the_pipe(), in_charge], daemon=True)
    watcher.start()
    with lock(admin_folder() / ".worker.lock"):  # A second server's worker waits here.
        records.interrupt(crashed=True)
        in_charge.set()
        rounds = [(partial(queue.run_waiting, lane), SECONDS_BETWEEN_LOOKS) for lane in queue.LANES]
        for work, pause in [*rounds, (_chores, SECONDS_BETWEEN_CHORES)]:
            threading.Thread(target=_repeat, args=[work, pause], daemon=True).start()
        watcher.join()


def _repeat(work: Callable[[], None], pause: float) -> None:
    """Do this for ever. A lasting trouble, such as a full disk, is told once."""
    told = ""
    while True:
        try:
            work()
            told = ""
        except Exception as error:
            if (cause := str(error).rstrip(".")) != told:
                print(f"The admin's jobs are held up: {cause}.", file=sys.stderr)
            told = cause
        time.sleep(pause)


def _chores() -> None:
    files.move_shared_zip()
    files.forget_old_uploads()
    queue.submit_scheduled_update(datetime.now(UTC))


def _take_the_pipe() -> int:
    """Move it off standard input. On Windows, libraries hang as they load while a thread waits on that."""
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pipe


def _end_with_the_server(pipe: int, in_charge: threading.Event) -> None:
    """Wait for the server's end of the pipe to close, as it does however the server ends, and exit."""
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
