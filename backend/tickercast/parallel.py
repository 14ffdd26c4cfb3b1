"""The same work for many symbols: on all cores through joblib, or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import joblib

from tickercast.errors import TickercastError
from tickercast.progress import listening, track

T = TypeVar("T")
R = TypeVar("R")

WORTH_WORKERS_SECONDS = 25
"""A worker takes seconds to start TensorFlow, so work that is nearly done stays in this process."""

_on_cluster = ContextVar("on_cluster", default=False)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Within this, `each` runs on the Dask cluster at that address. With None it stays on this machine."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise TickercastError('A cluster needs Dask. Install it with: pip install ".[cluster]"') from None
    with Client(scheduler, timeout=10):  # type: ignore[no-untyped-call]
        token = _on_cluster.set(True)
        try:
            yield
        finally:
            _on_cluster.reset(token)


def each(
    function: Callable[[T], R], items: Mapping[str, T], label: str
) -> Iterator[tuple[str, R | TickercastError]]:
    """Each item's result, in order. One that can't be read or done gives its error, and the rest go on."""
    results = _on_dask(function, items) if _on_cluster.get() else _locally(function, items)
    return zip(items, track(results, label, len(items)) if len(items) > 1 else results, strict=True)


def _locally(function: Callable[[T], R], items: Mapping[str, T]) -> Iterator[R | TickercastError]:
    names, warm = list(items), 0.0
    for done, name in enumerate(names):
        if done == 1:  # The first item pays for imports and tracing, so it says little about the rest.
            warm = time.perf_counter()
        seconds_left = (time.perf_counter() - warm) / (done - 1) * (len(names) - done) if done > 1 else 0
        if seconds_left > WORTH_WORKERS_SECONDS and len(names) - done > 1 and joblib.cpu_count() > 1:
            yield from _on_cores(function, items, names[done:])
            return
        yield _attempt(function, _read(items, name))


def _on_cores(
    function: Callable[[T], R], items: Mapping[str, T], names: list[str]
) -> Iterator[R | TickercastError]:
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        workers = joblib.Parallel(min(joblib.cpu_count(), len(names)), return_as="generator", max_nbytes=None)
        yield from workers(joblib.delayed(_quietly)(function, _read(items, name)) for name in names)


def _on_dask(function: Callable[[T], R], items: Mapping[str, T]) -> Iterator[R | TickercastError]:
    """Prices travel inside each task, so the scheduler can give a lost worker's tasks to another."""
    from distributed import get_client

    client, pending = get_client(), []
    ahead = 4 * max(len(client.nthreads()), 1)  # type: ignore[no-untyped-call]
    for name in items:
        pending.append(client.submit(_quietly, function, _read(items, name), pure=False))  # type: ignore[no-untyped-call]
        if len(pending) > ahead:
            yield pending.pop(0).result()
    for future in pending:
        yield future.result()


def _read(items: Mapping[str, T], name: str) -> T | TickercastError:
    return _attempt(items.__getitem__, name)


def _attempt(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    try:
        return item if isinstance(item, TickercastError) else function(item)
    except TickercastError as error:
        return error.with_traceback(None)


def _quietly(function: Callable[[T], R], item: T | TickercastError) -> R | TickercastError:
    with listening(lambda *_: None):
        return _attempt(function, item)
