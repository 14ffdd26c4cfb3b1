"""Importing many files into the store, one failure apart from the next."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path

import pandas as pd

from tickercast.errors import TickercastError
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.progress import track
from tickercast.sources.files import read_histories
from tickercast.sources.saving import Outcome, save_imported


def import_each(paths: Sequence[Path], options: ReadOptions, replace: bool) -> Iterator[Outcome]:
    store.sweep()
    histories, failures = _read_the_readable(paths, options)
    yield from failures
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


def _read_the_readable(
    paths: Sequence[Path], options: ReadOptions
) -> tuple[Mapping[str, History], list[Outcome]]:
    """Files are read together, which is much the faster; only a failure has them tried one by one."""
    try:
        return read_histories(paths, options), []
    except TickercastError as error:
        if len(paths) == 1:
            return {}, [Outcome(paths[0].name, error)]
    failures = {path: _read_the_readable([path], options)[1] for path in paths}
    readable = [path for path in paths if not failures[path]]
    return read_histories(readable, options), [outcome for found in failures.values() for outcome in found]
