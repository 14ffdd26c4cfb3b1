"""A real Dask cluster of separate processes, whose workers have a home folder of their own."""

import os
import signal

import pytest
from distributed import Client, LocalCluster

import tickercast
from support import made_up_prices
from tickercast import TickercastError, parallel
from tickercast.progress import listening

SMALL = {"units": (8,), "window": 5, "epochs": 2}


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(tmp_path):
    symbols = [made_up_prices(symbol=f"S{seed}", seed=seed, momentum=0.4) for seed in range(4)]
    elsewhere = {"TICKERCAST_HOME": str(tmp_path / "workers")}
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "env": elsewhere}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster, set_as_default=False) as client:
        workers = list(client.run(os.getpid).values())

        def kill_a_worker(label, done, total):
            if (label, done) == ("Training", 1):
                os.kill(workers.pop(), signal.SIGKILL)

        with parallel.cluster(cluster.scheduler_address), listening(kill_a_worker):
            trained = tickercast.train("gru", symbols, **SMALL)
            remote = tickercast.backtest(symbols, "gru", refit=0).to_frame()
    assert len(workers) == 1
    assert all(version.bundle_files() for version in trained.values())
    assert remote.equals(tickercast.backtest(symbols, "gru", refit=0).to_frame())
    assert (
        tickercast.train("gru", symbols[3], **SMALL)["S3"].card["scorecard"]
        == trained["S3"].card["scorecard"]
    )


def test_a_wrong_address_gets_a_message():
    with pytest.raises(TickercastError, match="No Dask scheduler"), parallel.cluster("nonsense://"):
        pass
