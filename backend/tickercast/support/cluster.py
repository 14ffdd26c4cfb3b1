"""A connection to a Dask cluster. Dask is optional and slow to import, so only `--scheduler` loads this."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from tickercast.support.errors import TickercastError
from tickercast.support.parallel import cluster_pool

try:
    from distributed import Client, KilledWorker
except ImportError:
    raise TickercastError('A cluster needs Dask. Install it with: pip install ".[cluster]"') from None

TASKS_AHEAD_PER_WORKER = 4


@contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """Within this, work for many symbols runs on the cluster at that address."""
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise TickercastError(f"No Dask scheduler answers at {scheduler}. Check the address.") from error
    token = cluster_pool.set(partial(_in_order, client))
    try:
        with client:
            yield
    except (KilledWorker, CancelledError) as error:
        raise TickercastError(
            f"The cluster at {scheduler} lost a worker or its scheduler. See its logs, and run this again."
        ) from error
    finally:
        cluster_pool.reset(token)


def _in_order(client: Any, tasks: Iterator[Callable[[], Any]]) -> Iterator[Any]:
    """Run tasks on the cluster, and yield their results in order.

    This is not joblib's Dask back end, which waits for ever on a task that keeps killing its workers.
    """
    pending, ahead = deque[Any](), TASKS_AHEAD_PER_WORKER * max(len(client.nthreads()), 1)
    for task in tasks:
        pending.append(client.submit(task, pure=False))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
