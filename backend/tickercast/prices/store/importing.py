"""Importing many files into the store, one failure apart from the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices import store
from tickercast.prices.calendars import calendar_of, day_numbers
from tickercast.prices.earnings import merged, note_on_year
from tickercast.prices.earnings_input import GivenEarnings, read_earnings
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.files import read_histories
from tickercast.prices.store.finding import SymbolFinder
from tickercast.prices.store.saving import Outcome, save_imported, set_earnings
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track

_FOUND = "The rows of {label} are those of the stored {name}. To store a file apart, name it with `symbol`."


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
    finder = SymbolFinder()
    for symbol in track(histories, "Importing", len(histories)):
        try:
            history = changed(histories[symbol], symbol=symbol.strip())
            history = changed(history, security=options.security.filled_from(history.security))
            given = earnings.of(symbol, _exchange_of(history)) if earnings.names(symbol) else ()
            history = _up_to(history.with_security(earnings=given), options)
            # A typed name is the user's choice, and a file of several symbols tells them apart itself.
            is_label = options.symbol is None and (len(histories) == 1 or not history.is_listed(options))
            name = (finder.symbol_for(history) if is_label else None) or history.symbol
            outcome = save_imported(changed(history, symbol=name), options, replace=replace)
            found = _FOUND.format(label=history.symbol, name=name) if name != history.symbol else ""
            notes = found, *outcome.notes, note_on_year(given, history.rows.index.max())
            yield changed(outcome, notes=tuple(filter(None, notes)))
        except TickercastError as error:
            yield Outcome(symbol, error)


def _exchange_of(history: History) -> str:
    return history.security.exchange or calendar_of(
        history.symbol, np.unique(day_numbers(history.rows.index))
    )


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
                history = store.read(symbol)[0]
                given = earnings.of(symbol, _exchange_of(history))
                outcome = set_earnings(symbol, merged(() if replace else history.security.earnings, given))
            yield changed(outcome, notes=(f"Earnings dates added: {len(given):,}.", *outcome.notes))
        except TickercastError as error:
            yield Outcome(symbol, error)
