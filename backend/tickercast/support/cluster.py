"""A connection to a Dask cluster. Dask is optional and slow to import, so only `--scheduler` loads this."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from tickercast.support.errors import TickercastError
from tickercast.support.parallel import Task, cluster_pool, in_order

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
    token = cluster_pool.set(partial(_on_cluster, client))
    try:
        with client:
            yield
    except (KilledWorker, CancelledError) as error:
        raise TickercastError(
            f"The cluster at {scheduler} lost a worker or its scheduler. See its logs, and run this again."
        ) from error
    finally:
        cluster_pool.reset(token)


def _on_cluster(client: Any, tasks: Iterator[Task]) -> Iterator[Any]:
    """Run tasks on the cluster, and give their results in order.

    This is not joblib's Dask back end, which waits for ever on a task that keeps killing its workers.
    """
    ahead = TASKS_AHEAD_PER_WORKER * max(len(client.nthreads()), 1)
    return in_order(partial(client.submit, pure=False), tasks, ahead)
