"""Import files into the store, joining each to the stored symbol whose rows it continues."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices import store
from tickercast.prices.agreement import RULES, same_security
from tickercast.prices.calendars import calendar_of, day_numbers
from tickercast.prices.earnings import merged, note_on_year
from tickercast.prices.earnings_input import GivenEarnings, read_earnings
from tickercast.prices.history import History
from tickercast.prices.joining import are_joinable, closes_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.files import read_histories
from tickercast.prices.store.saving import Outcome, save_imported, set_earnings
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track

CANDIDATES = 5
"""How many of the nearest stored symbols are compared in full."""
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


class SymbolFinder:
    """Finds the stored symbol that new rows belong to. It samples the store once for all the files."""

    def __init__(self) -> None:
        self._symbols = store.symbols()

    def symbol_for(self, history: History) -> str | None:
        """The stored symbol of this history's security: its namesake, or the one with most of its days."""
        if len(history.rows) < RULES["identity"]["days"] or not self._symbols:
            return None
        with suppress(TickercastError):
            if are_joinable(store.read(history.symbol)[0], history):
                return history.symbol
        closes, isin = closes_of(history), history.security.isin
        shared_days: dict[str, int] = {}
        for symbol in [
            *self._nearest(closes.days, closes.close),
            *(self._by_isin.get(isin, []) if isin else []),
        ]:
            with suppress(TickercastError):
                old = store.read(symbol)[0]
                has_its_isin = bool(isin) and old.security.isin == isin
                stored = closes_of(old)
                if same_security(stored, closes) or (has_its_isin and are_joinable(old, history)):
                    shared_days[old.symbol] = len(np.intersect1d(stored.days, closes.days))
        return max(shared_days, key=shared_days.__getitem__, default=None)

    def _nearest(self, days: Ints, closes: Floats) -> list[str]:
        owners, sampled_days, returns = self._samples
        rows = np.minimum(np.searchsorted(days, sampled_days), len(days) - 1)
        shared = (days[rows] == sampled_days) & (rows > 0)
        errors = np.abs(np.log(closes[rows] / closes[rows - 1]) - returns)[shared]
        # Errors are capped, so that one split can't outweigh every other day.
        totals = np.bincount(owners[shared], np.minimum(errors, 0.01), len(self._symbols))
        counts = np.bincount(owners[shared], minlength=len(self._symbols))
        means = (totals + 0.001) / np.maximum(counts, 1e-9)
        return [self._symbols[place] for place in np.argsort(means)[:CANDIDATES] if counts[place]]

    @cached_property
    def _samples(self) -> tuple[Ints, Ints, Floats]:
        """Sample the stored symbols' returns. The three arrays give each one's symbol, day and size."""
        samples = [np.zeros((2, 0))] * len(self._symbols)
        for place, symbol in enumerate(self._symbols):
            with suppress(TickercastError):
                samples[place] = store.sampled_returns(symbol)
        days, returns = np.concatenate(samples, axis=1)
        owners = np.repeat(np.arange(len(samples)), [one.shape[1] for one in samples])
        return owners, days.astype(np.int64), returns

    @cached_property
    def _by_isin(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in store.listing():
            found.setdefault(entry.isin, []).append(entry.symbol)
        return found
