"""The store's costs, in CPU time."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from inputs import Inputs, made_up_bars
from measuring import Figure, cpu_seconds, duration
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.security import Security
from tickercast.prices.store.saving import save_imported

ROWS = 5000


def measure(inputs: Inputs) -> Iterator[Figure]:
    symbols = [f"S{number}" for number in range(inputs.size(1000, 10))]
    rows = made_up_bars(ROWS).drop(columns="Adj Close").rename(columns=str.lower)

    def bring(part: pd.DataFrame) -> None:
        for symbol in symbols:
            save_imported(History(symbol, part, Security(exchange="XNYS")))

    def load() -> None:
        for symbol in symbols:
            store.load(symbol)

    for work, task in (
        (f"Store {len(symbols):,} symbols of {ROWS:,} rows", partial(bring, rows.iloc[:-1])),
        ("Add one day to each", partial(bring, rows.iloc[-1:])),
        ("List them", store.listing),
        ("Load and clean them", load),
    ):
        yield Figure(work, duration(cpu_seconds(task)[0]))
