"""Importing many files into the store, one failure apart from the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path

import pandas as pd

from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.files import read_histories
from tickercast.prices.store.saving import Outcome, save_imported
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track


def import_each(paths: Sequence[Path], options: ReadOptions, replace: bool) -> Iterator[Outcome]:
    store.sweep()
    failures: dict[Path, TickercastError] = {}
    histories = read_histories(paths, options, failures)
    yield from (Outcome(path.name, error) for path, error in failures.items())
    for symbol in track(histories, "Importing", len(histories)):
        try:
            history = histories[symbol]
            if options.as_of:
                history = changed(
                    history, rows=history.rows[history.rows.index <= pd.Timestamp(options.as_of)]
                )
            yield Outcome.of(save_imported(history, options.splits, replace))
        except TickercastError as error:
            yield Outcome(symbol, error)
