"""Fetching many symbols into the store: paced, retried a little, and one failure apart from the next."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace as changed
from functools import cache

from tickercast.prices import store
from tickercast.prices.earnings import EarningsDate, worth_taking
from tickercast.prices.history import History
from tickercast.prices.store.saving import Outcome, check_not_imported, save_fetched
from tickercast.sources.catalog import DEFAULT_SOURCE, SOURCES, open_source
from tickercast.sources.source import (
    Clock,
    NoNetworkError,
    OfflineError,
    OutageError,
    RateLimitError,
    Source,
    UnknownSymbolError,
    check_online,
    mirror_of,
)
from tickercast.sources.symbol_syntax import as_symbol
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track

log = logging.getLogger(__name__)

ATTEMPTS = 3
LONGEST_SILENCE = 10
"""Seconds. A network that has swallowed one request will swallow the next, and someone is waiting."""
OUTAGES_TO_GIVE_UP = 3
"""After so many symbols in a row have met an outage, the rest are not asked for."""


def fetch_all(
    names: Sequence[str],
    source: str | Source | None,
    now: Clock,
    *,
    replace: bool = False,
    on_purpose: bool = False,
) -> list[Outcome]:
    """Fetch symbols into the store.

    With no source given, each symbol goes to the one that it was last fetched from, or else to Yahoo.

    Only what is fetched `on_purpose`, now or before, is published without being named.
    """
    batches = defaultdict(list)
    for name in names:
        batches[source or _usual_source(name)].append(name)
    outcomes: dict[str, Outcome] = {}
    for chosen, batch in batches.items():
        outcomes.update(zip(batch, _fetch_each(batch, chosen, now, replace, on_purpose), strict=True))
    return [outcomes[name] for name in names]


def _usual_source(name: str) -> str:
    with suppress(TickercastError):
        found = store.entry(name)
        if found.fetched_at and found.source in SOURCES:
            return found.source
    return DEFAULT_SOURCE


def _fetch_each(
    names: Sequence[str], chosen: str | Source, now: Clock, replace: bool, on_purpose: bool
) -> Iterator[Outcome]:
    store.sweep()
    outages: list[OutageError] = []
    asked = False
    source_name = chosen if isinstance(chosen, str) else chosen.name
    with ExitStack() as stack:

        @cache
        def opened() -> Source:
            """Open the source once it is needed and allowed: importing one takes up to a second."""
            if not isinstance(chosen, str):
                return stack.enter_context(closing(chosen))
            check_online(mirror_of(chosen))
            return stack.enter_context(closing(open_source(chosen, now)))

        for name in track(names, "Fetching", len(names)):
            try:
                symbol = as_symbol(name)
                if not replace:
                    check_not_imported(symbol, source_name)
                if len(outages) >= OUTAGES_TO_GIVE_UP:
                    yield Outcome(symbol, outages[-1])
                    continue
                source = opened()
                if asked:
                    source.rest()
                asked = True
                history = _with_earnings(_ask(source, symbol, replace), source, replace)
                outcome = save_fetched(history, now(), replace=replace, on_purpose=on_purpose)
            except TickercastError as error:
                outcome = Outcome(name, error)
            asked = asked and not isinstance(outcome.error, OfflineError)
            outages = [*outages, outcome.error] if isinstance(outcome.error, OutageError) else []
            yield outcome


def _ask(source: Source, symbol: str, whole: bool) -> History:
    from tenacity import RetryCallState, Retrying, retry_if_exception_type  # noqa: PLC0415 (slow to import)

    def patience(state: RetryCallState) -> float:
        limited = state.outcome is not None and isinstance(state.outcome.exception(), RateLimitError)
        return source.pause * state.attempt_number * (8 if limited else 1)

    def is_enough(state: RetryCallState) -> bool:
        unanswered = state.outcome is not None and isinstance(state.outcome.exception(), NoNetworkError)
        timed_out = unanswered and (state.seconds_since_start or 0) > LONGEST_SILENCE
        return timed_out or state.attempt_number >= ATTEMPTS

    retrying = Retrying(
        retry=retry_if_exception_type(OutageError), stop=is_enough, wait=patience, reraise=True
    )
    history = retrying(source.whole_history if whole else source.history, symbol)
    if history.rows.filter(like="close").dropna(how="all").empty:
        raise UnknownSymbolError(f"{source.name} has no finished daily bars for {symbol}.")
    return changed(history, source=source.name)


def _with_earnings(history: History, source: Source, replace: bool) -> History:
    """Add the source's earnings dates, if they can be had. An estimate never replaces a known date."""
    known: tuple[EarningsDate, ...] = ()
    with suppress(TickercastError):
        known = () if replace else store.read(history.symbol)[0].security.earnings
    try:
        fetched = source.earnings(history.symbol, known)
    except TickercastError as error:
        log.warning("%s: its earnings dates could not be refreshed. %s", history.symbol, error)
        return history
    return history.with_security(earnings=worth_taking(known, fetched))
