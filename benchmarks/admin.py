"""How quickly the admin's pages answer while a model trains, with 1,000 symbols stored.

python benchmarks/admin.py [--symbols 1000] [--rounds 40]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
import requests

from tickercast import ledger, registry
from tickercast.families import HORIZON
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.ledger import storage
from tickercast.prices import store
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.security import Security
from tickercast.server.jobs import queue, records, tasks
from tickercast.sources.source import utc_now

ROWS = 5000
RECORDED_DAYS = 60
PAGES = [
    *("", "?page=7", "?q=S09", "symbol?symbol=S0001", "training", "models", "models/compare?symbol=S0001"),
    *("publishing", "ledger", "ledger/symbol?symbol=S0001", "jobs", "jobs/1"),
    *("symbol/chart.svg?symbol=S0001", "jobs/1/chart.svg"),
]


def fill_home(count: int) -> list[str]:
    """Each symbol has 20 years of prices, a model and a live record."""
    random, dates = np.random.default_rng(0), pd.bdate_range(end="2025-12-31", periods=ROWS, name="date")
    days = tuple(range(1, HORIZON + 1))
    quantiles = 0.01 * np.sqrt(days)[:, None] * NORMAL_SCORES
    symbols, shipped = [f"S{number:04}" for number in range(count)], registry.shipped_version("walk")
    for symbol in symbols:
        closes = 100 * np.exp(0.01 * random.normal(size=ROWS).cumsum())
        bars = pd.DataFrame(dict.fromkeys(COLUMNS, closes), dates).assign(volume=1e6)
        prices = store.save(
            Prices(symbol, bars, Security(exchange="XNYS"), source="yahoo"), fetched_at=utc_now()
        )
        shutil.copytree(shipped.folder, registry.family_folder(symbol, "lstm") / "1")
        registry.promote(registry.versions(symbol)[0])
        storage.add(
            storage.RecordedForecast(
                symbol, "lstm", day.date(), 1, day.tz_localize("UTC"), 0.01, quantiles, days
            )
            for day in dates[-RECORDED_DAYS:]
        )
        ledger.commit([ledger.draft(prices, [], [], utc_now)])
    return symbols


def time_pages(symbols: list[str], rounds: int) -> None:
    command = [sys.executable, "-c", "from tickercast.cli import main; main()", "serve", "--no-browser"]
    started = time.perf_counter()
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address, link = (re.findall(r"http\S+", server.stdout.readline())[0] for _ in range(2))
            print(f"Listening after {time.perf_counter() - started:.2f} s")
            visitor = requests.Session()
            visitor.trust_env = False
            visitor.get(link).raise_for_status()
            asked: records.Json = {
                "family": "conv-lstm",
                "extras": [],
                "resume": False,
                "promote": True,
                "settings": {},
            }
            job = queue.submit("Train", tasks.train, symbols=symbols, **asked)
            while not records.find(job).result.get("curve"):
                assert records.find(job).is_open, records.find(job).message
                time.sleep(0.5)
            seconds: dict[str, list[float]] = {page: [] for page in PAGES}
            for page in PAGES * rounds:
                started = time.perf_counter()
                reply = visitor.get(f"{address}admin/{page}", allow_redirects=False)
                seconds[page].append(time.perf_counter() - started)
                assert reply.status_code == 200, (page, reply.status_code)
            assert records.find(job).state == "running"
        finally:
            server.kill()
    for name, taken in [*seconds.items(), ("(all)", np.concatenate(list(seconds.values())).tolist())]:
        median, slow = np.percentile(taken, [50, 95]) * 1000
        print(f"/admin/{name:30} median {median:4.0f} ms   95th percentile {slow:4.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ |= {"TICKERCAST_HOME": home, "TICKERCAST_OFFLINE": "1"}
        time_pages(fill_home(arguments.symbols), arguments.rounds)
