"""Importing many files into the store, one failure apart from the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path

import pandas as pd

from tickercast.prices import store
from tickercast.prices.earnings import merged
from tickercast.prices.earnings_input import GivenEarnings, read_earnings
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.files import read_histories
from tickercast.prices.store.saving import Outcome, save_imported, set_earnings
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track


def import_each(paths: Sequence[Path], options: ReadOptions, replace: bool) -> Iterator[Outcome]:
    """Store each symbol in these files.

    With no files, only the earnings dates in `options` are imported, for symbols that are stored.
    """
    store.sweep()
    earnings = (
        GivenEarnings() if options.earnings is None else read_earnings(options.earnings, options.day_first)
    )
    if not paths:
        yield from _import_earnings(earnings, options.symbol, replace)
        return
    failures: dict[Path, TickercastError] = {}
    histories = read_histories(paths, options, failures)
    yield from (Outcome(path.name, error) for path, error in failures.items())
    for symbol in track(histories, "Importing", len(histories)):
        try:
            history = changed(histories[symbol], symbol=symbol.strip())
            history = changed(history, security=options.security.filled_from(history.security))
            history = history.with_security(earnings=earnings.of(symbol))
            yield save_imported(_up_to(history, options), options, replace=replace)
        except TickercastError as error:
            yield Outcome(symbol, error)


def _up_to(history: History, options: ReadOptions) -> History:
    if options.as_of is None:
        return history
    history.clean(options)  # It says so if there is no row by then.
    return changed(history, rows=history.rows[history.rows.index <= pd.Timestamp(options.as_of)])


def _import_earnings(earnings: GivenEarnings, only: str | None, replace: bool) -> Iterator[Outcome]:
    symbols = [only] if only else [symbol for symbol in earnings.by_symbol or () if store.has(symbol)]
    if not symbols:
        raise TickercastError("These earnings dates name no stored symbol. Say whose they are with `symbol`.")
    for symbol in symbols:
        try:
            with store.writing():
                known = () if replace else store.read(symbol)[0].security.earnings
                outcome = set_earnings(symbol, merged(known, earnings.of(symbol)))
            yield changed(
                outcome, notes=(f"Earnings dates added: {len(earnings.of(symbol)):,}.", *outcome.notes)
            )
        except TickercastError as error:
            yield Outcome(symbol, error)
