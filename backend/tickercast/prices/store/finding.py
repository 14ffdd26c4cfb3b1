"""Find the stored symbol that new rows belong to, by their contents."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from tickercast.prices import store
from tickercast.prices.agreement import RULES, same_security
from tickercast.prices.history import History
from tickercast.prices.joining import are_joinable, closes_of
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

CANDIDATES = 5
"""How many of the nearest stored symbols are compared in full."""


class SymbolFinder:
    """Reads a sample of every stored symbol's returns once, however many files are then looked up."""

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
