"""Load symbols from the store, and first fetch those that are missing or out of date."""

import logging
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from functools import partial

import pandas as pd

from tickercast.prices import store
from tickercast.prices.calendars import describe_age, last_session
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices
from tickercast.prices.store.saving import NotSavedError, Outcome
from tickercast.sources.fetching import fetch_all
from tickercast.sources.source import Clock, OfflineError
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)

ASK_AGAIN_AFTER = timedelta(minutes=30)
"""A source may lack the last session's bar for hours, or for good."""


def is_behind(found: store.StoredSymbol, now: datetime, as_of: str | date | None = None) -> bool:
    """Whether a fetched symbol lacks a finished session, up to `as_of`. Imported prices never do."""
    if found.fetched_at is None or found.last is None:
        return False
    wanted = last_session(found.calendar, now)
    return found.last < min(wanted, pd.Timestamp(as_of or wanted)).date()


def open_symbols(
    names: Sequence[str], options: ReadOptions, now: Clock
) -> dict[str, tuple[str, Callable[[], Prices]]]:
    """Fetch the symbols that are due. Returns, for each name as typed, its symbol and its loader."""
    # A file that cannot be read may have been imported, so it is not fetched over. Loading it says why.
    stored = {name.upper(): store.entry_or_problem(name) if store.has(name) else None for name in names}
    due = [symbol for symbol, found in stored.items() if found is None or _is_due(found, now(), options)]
    outcomes = fetch_all(due, None, now)
    log_notes(outcomes)
    errors = {outcome.symbol: outcome.error for outcome in outcomes}
    opened = {
        symbol: (found.symbol if found else symbol, partial(_open, symbol, errors.get(symbol), options, now))
        for symbol, found in stored.items()
    }
    return {name: opened[name.upper()] for name in names}


def log_notes(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        for note in outcome.notes:
            log.info("%s: %s", outcome.symbol, note)


def _open(symbol: str, error: TickercastError | None, options: ReadOptions, now: Clock) -> Prices:
    if isinstance(error, NotSavedError):
        log.warning("%s", error)
        return error.history.clean(options)
    if error and not store.has(symbol):
        raise TickercastError(f"{symbol} is not stored, and could not be fetched. {error}") from error
    prices = store.load(symbol, options)
    if error:
        last = prices.dates[-1].date()
        cause = "Fetching is off." if isinstance(error, OfflineError) else f"The refresh failed: {error}"
        log.warning(
            "%s: using stored prices, last price %s (%s). %s", symbol, describe_age(last, now()), last, cause
        )
    return prices


def _is_due(found: store.StoredSymbol, now: datetime, options: ReadOptions) -> bool:
    just_asked = found.fetched_at is not None and timedelta(0) <= now - found.fetched_at < ASK_AGAIN_AFTER
    return not just_asked and is_behind(found, now, options.as_of)
