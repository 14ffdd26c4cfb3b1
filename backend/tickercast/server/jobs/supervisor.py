"""Keeps a worker running beside the server."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

LONGEST_PAUSE = 60
NICENESS = 10
"""Pages come first."""


class Supervisor(threading.Thread):
    """The thread that keeps a worker running.

    `start()` it once the server listens. The worker ends by itself when this process does.
    """

    def __init__(self) -> None:
        super().__init__(name="supervisor", daemon=True)

    def run(self) -> None:
        pause = 0.5
        while True:
            started = time.monotonic()
            _run_worker()
            pause = 0.5 if time.monotonic() - started > LONGEST_PAUSE else min(2 * pause, LONGEST_PAUSE)
            time.sleep(pause)


def _run_worker() -> None:
    # -P keeps files in the current folder from being imported. A group of its own hides Ctrl-C from it.
    command = [sys.executable, "-P", "-m", "tickercast.server.jobs.worker"]
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, start_new_session=True, creationflags=flags
    ) as worker:
        if sys.platform != "win32":
            with suppress(OSError):  # It has ended already, or the server is lower still.
                os.setpriority(os.PRIO_PGRP, worker.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
        worker.wait()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid, signal.SIGKILL)  # Whatever a killed worker had started.
