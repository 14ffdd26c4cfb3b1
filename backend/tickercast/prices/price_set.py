"""The symbols that a user's inputs hold. Each is read and cleaned when it is wanted, to spare memory."""

import logging
from collections.abc import Callable, Iterator, Mapping

from tickercast.prices.earnings import merged, note_on_year
from tickercast.prices.earnings_input import GivenEarnings, read_earnings
from tickercast.prices.history import History
from tickercast.prices.messages import some_of
from tickercast.prices.notes import log_repairs
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices

log = logging.getLogger(__name__)

Reader = Callable[[], History | Prices]
"""Gives one symbol's rows: as they came, or already cleaned."""


class PriceSet(Mapping[str, Prices]):
    def __init__(self, readers: Mapping[str, Reader], options: ReadOptions, logs_repairs: bool) -> None:
        self._readers, self._options = readers, options
        self._unlogged = set(readers) if logs_repairs else set()
        given = None if options.earnings is None else read_earnings(options.earnings, options.day_first)
        if given and given.by_symbol is not None and not any(map(given.names, readers)):
            symbols = some_of(list(readers)[:8], len(readers))
            log.warning("The earnings dates name none of these symbols: %s.", symbols)
        self._earnings = given

    def load(self, symbol: str) -> Prices:
        """Read one symbol, clean it, and add the user's earnings dates."""
        rows = self._readers[symbol]()
        prices = rows.clean(self._options) if isinstance(rows, History) else rows
        if self._earnings:
            prices = _with_earnings(prices, symbol, self._earnings)
        if symbol in self._unlogged:
            self._unlogged.discard(symbol)
            log_repairs(prices)
        return prices

    def __getitem__(self, symbol: str) -> Prices:
        return self.load(symbol)

    def __contains__(self, symbol: object) -> bool:
        return symbol in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def _with_earnings(prices: Prices, symbol: str, given: GivenEarnings) -> Prices:
    earnings = given.of(symbol, prices.security.exchange)
    if note := note_on_year(earnings, prices.dates[-1]):
        log.warning("%s: %s", symbol, note)
    # A date adds to what is known. A table is the whole truth, even where it is silent.
    known = prices.security.earnings if given.by_symbol is None else ()
    return prices.with_security(earnings=merged(known, earnings))
