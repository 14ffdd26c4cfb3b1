"""The same work for many symbols, on threads, on processes through joblib, or on a cluster."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from tickercast.support.errors import TickercastError
from tickercast.support.progress import listening, track

T = TypeVar("T")
R = TypeVar("R")

WORTH_WORKERS_SECONDS = 25
"""A worker takes seconds to start, so work that is nearly done stays in this process."""
QUICK_SECONDS = 0.25
"""A quicker item is a network's forecast, which uses every core without another 400 MB of TensorFlow each."""
TIMED_BEFORE_THREADS = 2
MOST_THREADS = 4
"""About a third of a network's backtest holds the interpreter's lock, so more would only wait."""

Task = Callable[[], Any]
Pool = Callable[[Iterator[Task]], Iterator[Any]]
"""Runs tasks elsewhere, taking only a few ahead, and gives their results in order."""

cluster_pool: ContextVar[Pool | None] = ContextVar("cluster_pool", default=None)
"""While this is set, it gets all the work."""
_one_task_at_a_time = threading.Lock()


def each(
    function: Callable[[T], R], items: Mapping[str, T], label: str, *, threads: bool = False
) -> Iterator[tuple[str, R | TickercastError]]:
    """Each item's result, in order. One that can't be read or done gives its error, and the rest go on.

    Items are looked up here and travel with their task, so workers need no shared disk. `threads`
    says that all items run one network and change nothing, so work too short for processes can use threads.
    """
    results = _results(function, items, threads)
    return zip(items, track(results, label, len(items)) if len(items) > 1 else results, strict=True)


def _results(function: Callable[[T], R], items: Mapping[str, T], threads: bool) -> Iterator[Any]:
    """Works here until the pace shows that a pool would pay, and then hands it the rest."""
    read, names, seconds = partial(_attempt, items.__getitem__), list(items), 0.0
    for done, name in enumerate(names):
        attempt, pool = _in_worker, cluster_pool.get()
        if not pool and done > 1 and _worth_processes(seconds / (done - 1), len(names) - done):
            pool = partial(_on_processes, len(names) - done)
        elif not pool and threads and done == TIMED_BEFORE_THREADS:
            attempt, pool = _attempt, _on_threads
        if pool:
            yield from pool(partial(attempt, function, read(later)) for later in names[done:])
            return
        item, started = read(name), time.perf_counter()
        result = _attempt(function, item)
        if done:  # The first item pays for imports and tracing, so it says little about the rest.
            seconds += time.perf_counter() - started
        yield result


def in_order(submit: Callable[[Task], Any], tasks: Iterator[Task], ahead: int) -> Iterator[Any]:
    """The results of the futures that `submit` gives, with only so many waiting."""
    pending = deque[Any]()
    for task in tasks:
        pending.append(submit(task))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _cores() -> int:
    import joblib  # noqa: PLC0415 (slow to import)

    return int(joblib.cpu_count())


def _on_threads(tasks: Iterator[Task]) -> Iterator[Any]:
    count = min(_cores(), MOST_THREADS)
    with ThreadPoolExecutor(count) as threads:
        yield from in_order(threads.submit, tasks, 2 * count)


def _on_processes(most: int, tasks: Iterator[Task]) -> Iterator[Any]:
    import joblib  # noqa: PLC0415 (slow to import)

    with joblib.parallel_config(backend="loky", inner_max_num_threads=1):
        workers = joblib.Parallel(min(_cores(), most), return_as="generator", max_nbytes=None)
    try:
        yield from workers(joblib.delayed(task)() for task in tasks)
    except BrokenExecutor as error:
        raise TickercastError(
            "A worker process was killed, probably for lack of memory. "
            "Set LOKY_MAX_CPU_COUNT=1, or take fewer symbols."
        ) from error


def _worth_processes(seconds_each: float, left: int) -> bool:
    if left < 2 or seconds_each * left < WORTH_WORKERS_SECONDS:
        return False
    return (seconds_each > QUICK_SECONDS or "tensorflow" not in sys.modules) and _cores() > 1


def _in_worker(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    """Do one item's work in a worker process.

    Each worker is one core's share, and its fits share one built network.
    """
    for pool in ("INTRAOP", "INTEROP"):
        os.environ.setdefault(f"TF_NUM_{pool}_THREADS", "1")
    with _one_task_at_a_time, listening(lambda *_: None):
        return _attempt(function, item)


def _attempt(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    try:
        return item if isinstance(item, TickercastError) else function(item)
    except TickercastError as error:
        return error.with_traceback(None)
