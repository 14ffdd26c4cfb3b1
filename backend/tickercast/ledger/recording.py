"""What publishing asks of the ledger."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import numpy as np

from tickercast.api.forecast import forecast
from tickercast.forecasts.contract import HORIZON, MIN_ROWS
from tickercast.judge.baselines import walk_spread
from tickercast.ledger import book, scores
from tickercast.prices import store
from tickercast.prices.calendars import close_time, dates_ahead
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry import ANY_SYMBOL, Version
from tickercast.sources.source import Clock
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)

_on_miss: ContextVar[Callable[[str], None]] = ContextVar("on_miss", default=log.warning)


@contextmanager
def misses_to(report: Callable[[str], None]) -> Iterator[None]:
    """Within this, a forecast that could not be recorded is told to `report`, and not just logged."""
    token = _on_miss.set(report)
    try:
        yield
    finally:
        _on_miss.reset(token)


def keep_score(
    prices: Prices, versions: Sequence[Version], extras: Sequence[ExtraSeries], now: Clock
) -> list[book.Json]:
    """Record what these models say from the last bar, and return the symbol's record so far."""
    if _is_stored(prices):
        book.add(_new_entries(prices, versions, extras, now))
    found = public_record(prices)
    book.save_standings(prices.symbol, found)
    return found


def public_record(prices: Prices) -> list[book.Json]:
    entries = book.entries(prices.symbol)
    return scores.standings(prices, entries) if entries and _is_stored(prices) else []


def _is_stored(prices: Prices) -> bool:
    """Only a stored symbol is followed from day to day. A file that shares its name is not."""
    with suppress(TickercastError):
        found = store.entry(prices.symbol)
        return (found.rows, found.last) == (len(prices), prices.dates[-1].date())
    return False


def _new_entries(
    prices: Prices, versions: Sequence[Version], extras: Sequence[ExtraSeries], now: Clock
) -> Iterator[book.Entry]:
    if len(prices) < MIN_ROWS or close_time(prices.calendar, dates_ahead(prices, HORIZON).dates[-1]) <= now():
        return
    origin = prices.dates[-1].date()
    spread = float(walk_spread(prices.log_closes, np.array([len(prices) - 1]))[0])
    recorded = book.families_at(prices.symbol, origin) | {"walk"}  # Each entry holds the walk's spread.
    for version in versions:
        if version.family in recorded or version.symbol not in (ANY_SYMBOL, prices.symbol):
            continue
        try:
            [made] = forecast(prices, str(version.folder), extras=extras).values()
        except TickercastError as error:
            _on_miss.get()(f"The forecast of {prices.symbol} by {version.family} was not recorded. {error}")
            continue
        yield book.Entry(
            prices.symbol, version.family, origin, version.number, now(), spread, made.outputs[0]
        )
