"""Work on threads, on processes, and on a real Dask cluster whose workers have a home folder of their own."""

import os
import signal

import joblib
import pytest
from distributed import Client, LocalCluster

import tickercast
from support import made_up_prices
from tickercast import TickercastError
from tickercast.support import parallel
from tickercast.support.cluster import cluster as connected
from tickercast.support.progress import listening

pytestmark = pytest.mark.slow
SMALL = {"units": (8,), "window": 5, "epochs": 2}


def run_on(symbols, work, n_jobs=None):
    return dict(parallel.map_symbols(str, work, list(symbols), "Working", parallel.TRAINERS, n_jobs))


def test_n_jobs_overrules_the_rule_and_is_checked():
    assert set(run_on("ABCDEF", lambda _: os.getpid(), n_jobs=1).values()) == {os.getpid()}
    assert os.getpid() not in run_on("AB", lambda _: os.getpid(), n_jobs=2).values()
    with pytest.raises(TickercastError, match="`n_jobs`"):
        run_on("A", str, n_jobs=0)


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(tmp_path):
    symbols = [made_up_prices(symbol=f"S{seed}", seed=seed, momentum=0.4) for seed in range(3)]
    elsewhere = {"TICKERCAST_HOME": str(tmp_path / "workers")}
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "env": elsewhere}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster, set_as_default=False) as client:
        workers = client.run(os.getpid)

        def kill_a_worker(label, done, total):
            if (label, done) == ("Training", 1):
                tasks = client.processing()
                os.kill(workers.pop(max(tasks, key=lambda worker: len(tasks[worker]))), signal.SIGKILL)

        with connected(cluster.scheduler_address), listening(kill_a_worker):
            trained = tickercast.train("gru", symbols, **SMALL)
            remote = tickercast.backtest(symbols, "gru", refit=0).to_frame()
    assert len(workers) == 1
    assert all(version.bundle_files() for version in trained.values())
    assert remote.equals(tickercast.backtest(symbols, "gru", refit=0).to_frame())
    local = tickercast.train("gru", symbols[2], **SMALL)["S2"].card
    assert local["scorecard"] == trained["S2"].card["scorecard"]


def test_threads_give_the_same_scorecard_and_file_as_one_core(monkeypatch, tmp_path):
    market = [made_up_prices(rows, f"S{rows}", rows) for rows in (20, 300, 900, 25, 200, 400)]
    cards = {}
    for cores in (1, 3):
        monkeypatch.setattr(joblib, "cpu_count", lambda cores=cores: cores)
        cards[cores] = tickercast.backtest(market, start="1990-01-01", forecasts=tmp_path / f"{cores}.csv")
    assert list(cards[3].skipped) == ["S20", "S25"]
    assert cards[3].to_dict() == cards[1].to_dict()
    assert (tmp_path / "3.csv").read_text() == (tmp_path / "1.csv").read_text()


def test_each_worker_process_keeps_tensorflow_and_blas_to_one_thread(monkeypatch):
    pools = ["TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OPENBLAS_NUM_THREADS"]
    for pool in pools:
        monkeypatch.delenv(pool, raising=False)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    assert run_on("ABC", lambda _: list(map(os.getenv, pools)))["A"] == [None] * 3
    assert run_on("ABCD", lambda _: list(map(os.getenv, pools)))["A"] == ["1"] * 3


def test_a_worker_process_that_dies_gets_a_message(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    here = os.getpid()
    with pytest.raises(TickercastError, match="lack of memory"):
        run_on("ABCD", lambda _: os.getpid() == here or os._exit(1))


def test_a_task_that_keeps_killing_cluster_workers_gets_a_message():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with (
        LocalCluster(n_workers=1, **options) as cluster,
        pytest.raises(TickercastError, match="lost a worker"),
        connected(cluster.scheduler_address),
    ):
        run_on("1", lambda code: os._exit(int(code)))


def test_a_wrong_address_gets_a_message():
    with pytest.raises(TickercastError, match="No Dask scheduler"), connected("nonsense://"):
        pass
