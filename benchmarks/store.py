"""The store's costs with 1,000 symbols of 5,000 rows: `python benchmarks/store.py`."""

import os
import tempfile
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.sources.saving import save_imported

SYMBOLS = [f"S{number}" for number in range(1000)]
ROWS = 5000
COLUMNS = ["open", "high", "low", "close", "volume"]


def report(label: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{label}: {1000 * (time.process_time() - start):,.0f} ms of CPU")


def measure() -> None:
    closes = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, ROWS).cumsum())
    rows = pd.DataFrame(dict.fromkeys(COLUMNS, closes), pd.bdate_range("2004-01-02", periods=ROWS))

    def bring(part: pd.DataFrame) -> None:
        for symbol in SYMBOLS:
            save_imported(History(symbol, part, calendar="XNYS"), "auto", replace=False)

    report("save all", lambda: bring(rows.iloc[:-1]))
    report("add one day to all", lambda: bring(rows.iloc[-1:]))
    report("list", store.listing)
    report("load all", lambda: sum(len(store.load(symbol)) for symbol in SYMBOLS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TICKERCAST_HOME"]:
        measure()
