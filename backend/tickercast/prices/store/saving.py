"""Putting new rows in the store without losing those that are there."""

import logging
from dataclasses import dataclass
from datetime import date, datetime

from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.joining import join
from tickercast.prices.options import Splits
from tickercast.prices.prices import Prices, Repair
from tickercast.sources.source import Source
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)

SHORTEST_SHARE = 0.9
"""A reply with fewer rows than this share of the stored ones is taken to be cut short."""


@dataclass(frozen=True)
class Outcome:
    """What became of one symbol, or of a file that gave none."""

    symbol: str
    error: TickercastError | None = None
    rows: int = 0
    first: date | None = None
    last: date | None = None
    repairs: tuple[Repair, ...] = ()

    @classmethod
    def of(cls, prices: Prices) -> "Outcome":
        first, last = prices.dates[0].date(), prices.dates[-1].date()
        return cls(prices.symbol, None, len(prices), first, last, prices.repairs)


class NotSavedError(TickercastError):
    """The disk is full or read-only. The rows themselves are good, and can still be used."""

    def __init__(self, history: History, cause: OSError) -> None:
        super().__init__(
            f"{history.symbol} could not be saved in {store.folder()}: {cause.strerror or cause}."
        )
        self.history = history


def check_not_imported(symbol: str, source: Source) -> None:
    """A fetch must not overwrite the user's own prices. Joining more of the same source's is no harm."""
    try:
        found = store.entry(symbol) if store.has(symbol) else None
    except store.DamagedError:
        return
    if found and not found.fetched_at and (source.rewrites_the_past or found.source != source.name):
        raise TickercastError(
            f"The stored {found.symbol} was imported from a file, so it was left alone. "
            "Fetch with --replace to overwrite it."
        )


def save_fetched(history: History, source: Source, now: datetime, replace: bool) -> Prices:
    try:
        with store.writing():
            if not replace:
                check_not_imported(history.symbol, source)
            stored = None if replace else _stored(history.symbol)
            if stored is None:
                return store.save(history, fetched_at=now)
            old, found = stored
            if not source.rewrites_the_past and found.source == source.name:
                return store.save(join(old, history), fetched_at=now, splits=found.splits)
            _check_not_worse(history.clean(), found)
            return store.save(history, fetched_at=now)
    except OSError as error:
        raise NotSavedError(history, error) from error


def save_imported(history: History, splits: Splits, replace: bool) -> Prices:
    try:
        with store.writing():
            stored = None if replace else _stored(history.symbol)
            if stored is None:
                return store.save(history, splits=splits)
            old, found = stored
            # More of an exchange's own files leave the symbol as refreshable as it was.
            fetched_at = found.fetched_at if history.source == found.source == "b3" else None
            prices = store.save(
                join(old, history), fetched_at=fetched_at, splits=found.splits if splits == "auto" else splits
            )
    except OSError as error:
        raise NotSavedError(history, error) from error
    if found.fetched_at and not fetched_at:
        log.warning(
            "%s now holds imported rows, so it is no longer refreshed from %s. Fetch with --replace to undo.",
            found.symbol,
            found.source,
        )
    return prices


def _stored(symbol: str) -> tuple[History, store.Entry] | None:
    try:
        return store.read(symbol) if store.has(symbol) else None
    except store.DamagedError:
        log.warning("The stored %s was damaged. It has been moved to %s.", symbol, store.set_aside(symbol))
        return None


def _check_not_worse(new: Prices, old: store.Entry) -> None:
    last = new.dates[-1].date()
    if len(new) < SHORTEST_SHARE * old.rows or (old.last and last < old.last):
        raise TickercastError(
            f"The reply for {old.symbol} has {len(new):,} rows to {last}, but {old.rows:,} rows to "
            f"{old.last} are stored, so those were kept. Fetch with --replace to take the shorter history."
        )
