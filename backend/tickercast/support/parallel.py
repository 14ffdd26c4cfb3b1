"""The same work for many symbols: on all cores through joblib, or on a Dask cluster."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import joblib

from tickercast.support.errors import TickercastError
from tickercast.support.progress import listening, track

T = TypeVar("T")
R = TypeVar("R")

WORTH_WORKERS_SECONDS = 25
"""A worker takes seconds to start, so work that is nearly done stays in this process."""
QUICK_SECONDS = 0.25
"""A quicker item is a network's forecast, which uses every core without another 400 MB of TensorFlow each."""
TIMED_BEFORE_THREADS = 3
MOST_THREADS = 4
"""About half of a network's backtest holds the interpreter's lock, so more would only wait."""

_client: ContextVar[Any] = ContextVar("client", default=None)
_one_task_at_a_time = threading.Lock()


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Within this, `each` runs on the Dask cluster at that address. With None it stays on this machine."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise TickercastError('A cluster needs Dask. Install it with: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise TickercastError(f"No Dask scheduler answers at {scheduler}. Check the address.") from error
    token = _client.set(client)
    try:
        with client:
            yield
    except (KilledWorker, CancelledError) as error:
        raise TickercastError(
            f"The cluster at {scheduler} lost a worker or its scheduler. See its logs, and run this again."
        ) from error
    finally:
        _client.reset(token)


def each(
    function: Callable[[T], R], items: Mapping[str, T], label: str, *, threads: bool = False
) -> Iterator[tuple[str, R | TickercastError]]:
    """Each item's result, in order. One that can't be read or done gives its error, and the rest go on.

    Items are looked up here and travel with their task, so workers need no shared disk. `threads`
    says that all items run one network and change nothing, so work too short for processes can use threads.
    """
    results = _on_dask(function, items) if _client.get() else _locally(function, items, threads)
    return zip(items, track(results, label, len(items)) if len(items) > 1 else results, strict=True)


def _locally(
    function: Callable[[T], R], items: Mapping[str, T], threads: bool
) -> Iterator[R | TickercastError]:
    names, seconds = list(items), 0.0
    for done, name in enumerate(names):
        if done > 1 and _worth_workers(seconds / (done - 1), len(names) - done):
            yield from _on_cores(function, items, names[done:])
            return
        if threads and done == TIMED_BEFORE_THREADS:
            yield from _on_threads(function, items, names[done:])
            return
        item, started = _read(items, name), time.perf_counter()
        result = _attempt(function, item)
        if done:  # The first item pays for imports and tracing, so it says little about the rest.
            seconds += time.perf_counter() - started
        yield result


def _worth_workers(seconds_each: float, left: int) -> bool:
    if left < 2 or seconds_each * left < WORTH_WORKERS_SECONDS:
        return False
    return (seconds_each > QUICK_SECONDS or "tensorflow" not in sys.modules) and joblib.cpu_count() > 1


def _on_threads(
    function: Callable[[T], R], items: Mapping[str, T], names: list[str]
) -> Iterator[R | TickercastError]:
    """One symbol is scored while another is in the network, which frees the interpreter's lock."""
    workers = joblib.Parallel(min(joblib.cpu_count(), MOST_THREADS), "threading", return_as="generator")
    yield from workers(joblib.delayed(_attempt)(function, _read(items, name)) for name in names)


def _on_cores(
    function: Callable[[T], R], items: Mapping[str, T], names: list[str]
) -> Iterator[R | TickercastError]:
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        workers = joblib.Parallel(min(joblib.cpu_count(), len(names)), return_as="generator", max_nbytes=None)
    try:
        yield from workers(joblib.delayed(_in_worker)(function, _read(items, name)) for name in names)
    except BrokenExecutor as error:
        raise TickercastError(
            "A worker process was killed, probably for lack of memory. "
            "Set LOKY_MAX_CPU_COUNT=1, or take fewer symbols."
        ) from error


def _on_dask(function: Callable[[T], R], items: Mapping[str, T]) -> Iterator[R | TickercastError]:
    client, pending = _client.get(), deque[Any]()
    ahead = 4 * max(len(client.nthreads()), 1)
    for name in items:
        pending.append(client.submit(_in_worker, function, _read(items, name), pure=False))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _in_worker(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    """Each worker is one core's share, and its fits share one built network."""
    for pool in ("INTRAOP", "INTEROP"):
        os.environ.setdefault(f"TF_NUM_{pool}_THREADS", "1")
    with _one_task_at_a_time, listening(lambda *_: None):
        return _attempt(function, item)


def _read(items: Mapping[str, T], name: str) -> T | TickercastError:
    return _attempt(items.__getitem__, name)


def _attempt(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    try:
        return item if isinstance(item, TickercastError) else function(item)
    except TickercastError as error:
        return error.with_traceback(None)
