"""The same work for many symbols: in this thread, on threads, on processes or on a cluster."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

from tickercast.support.errors import TickercastError
from tickercast.support.progress import listening, track

T = TypeVar("T")
R = TypeVar("R")

Task = Callable[[], Any]
Pool = Callable[[Iterator[Task]], Iterator[Any]]
"""Runs tasks elsewhere, taking only a few ahead, and gives their results in order."""

MOST_THREADS = 4
"""Reading, cleaning and scoring hold the interpreter's lock, so more would only wait."""
SYMBOLS_FOR_PROCESSES = 300
"""From here on, a backtest loses more to that lock than processes take to start."""

cluster_pool: ContextVar[Pool | None] = ContextVar("cluster_pool", default=None)
"""While this is set, it gets all the work."""
_one_task_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """The kind of worker that suits some work, and how many symbols make one worth starting."""

    are_processes: bool
    symbols_each: int
    most: int = sys.maxsize


ONE_THREAD = Workers(are_processes=False, symbols_each=2, most=1)
"""For one quick forecast a symbol. Most of that work holds the interpreter's lock, so threads slow it."""
THREADS = Workers(are_processes=False, symbols_each=2, most=MOST_THREADS)
"""For many days' forecasts by the pretrained model, which releases that lock."""
PROCESSES = Workers(are_processes=True, symbols_each=20)
"""For the other models. A process takes seconds to start."""
TRAINERS = Workers(are_processes=True, symbols_each=2)
"""For fitting networks, which takes longer than that start."""


def map_symbols(
    load: Callable[[str], T],
    work: Callable[[T], R],
    symbols: Collection[str],
    label: str,
    workers: Workers,
    n_jobs: int | None = None,
) -> Iterator[tuple[str, R | TickercastError]]:
    """Yield each symbol with `work(load(symbol))`, in order, or with the error that stopped it.

    `load` runs here, so that workers need no shared disk. `n_jobs` is the number of workers, as in
    scikit-learn: -1 is one for each core. By default, `workers` says how many are worth it.
    """
    count = _count_workers(n_jobs, len(symbols), workers)
    loaded = (attempt(load, symbol) for symbol in symbols)
    if cluster := cluster_pool.get():
        results = cluster(partial(_in_worker, work, item) for item in loaded)
    elif count == 1:
        results = (attempt(work, item) for item in loaded)
    elif workers.are_processes:
        results = _on_processes((partial(_in_worker, work, item) for item in loaded), count)
    else:
        results = on_threads(partial(attempt, work), loaded, count)
    return zip(symbols, track(results, label, len(symbols)) if len(symbols) > 1 else results, strict=True)


def attempt(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    """Call the function, and return the error if the input is bad. An earlier step's error passes through."""
    try:
        return item if isinstance(item, TickercastError) else function(item)
    except TickercastError as error:
        return error.with_traceback(None)


def on_threads(function: Callable[[T], R], items: Iterable[T], count: int = MOST_THREADS) -> Iterator[R]:
    """Map the function over the items on threads, in order."""
    with ThreadPoolExecutor(count) as threads:
        yield from in_order(threads.submit, (partial(function, item) for item in items), 2 * count)


def in_background(work: Callable[[], R]) -> Future[R]:
    """Start the work on a thread that ends with it. A lasting one would be missing from a forked process."""
    thread = ThreadPoolExecutor(1)
    result = thread.submit(work)
    thread.shutdown(wait=False)
    return result


def in_order(submit: Callable[[Task], Any], tasks: Iterator[Task], ahead: int) -> Iterator[Any]:
    """Submit the tasks and yield their results, with only so many waiting."""
    pending = deque[Any]()
    for task in tasks:
        pending.append(submit(task))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _count_workers(n_jobs: int | None, symbols: int, workers: Workers) -> int:
    if n_jobs is not None and not (isinstance(n_jobs, Integral) and n_jobs):
        raise TickercastError(
            f"`n_jobs` must be a number of workers, or -1 for every core. Received: {n_jobs}."
        )
    most = min(symbols // workers.symbols_each, workers.most) if n_jobs is None else symbols
    if most < 2 or n_jobs == 1:
        return 1
    import joblib  # noqa: PLC0415 (slow to import)

    wanted = n_jobs or -1
    return min(most, wanted if wanted > 0 else max(joblib.cpu_count() + 1 + wanted, 1))


def _on_processes(tasks: Iterator[Task], count: int) -> Iterator[Any]:
    import joblib  # noqa: PLC0415 (slow to import)

    with joblib.parallel_config(backend="loky", inner_max_num_threads=1):
        processes = joblib.Parallel(count, return_as="generator", max_nbytes=None)
    try:
        yield from processes(joblib.delayed(task)() for task in tasks)
    except BrokenExecutor as error:
        raise TickercastError(
            "A worker process was killed, probably for lack of memory. Add `n_jobs=1`, or take fewer symbols."
        ) from error


def _in_worker(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    """Do one item's work in a worker process, on one core and one task at a time."""
    for pool in ("INTRAOP", "INTEROP"):
        os.environ.setdefault(f"TF_NUM_{pool}_THREADS", "1")
    with _one_task_at_a_time, listening(lambda *_: None):
        return attempt(function, item)
