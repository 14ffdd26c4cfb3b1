"""Fetching many symbols into the store: paced, retried a little, and one failure apart from the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from tickercast.prices import store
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
)
from tickercast.sources.symbols import as_symbol
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track

ATTEMPTS = 3
LONGEST_SILENCE = 10
"""Seconds. A network that has swallowed one request will swallow the next, and someone is waiting."""
OUTAGES_TO_GIVE_UP = 3
"""After so many symbols in a row have met an outage, the rest are not asked for."""


def fetch_all(names: Sequence[str], source: str | Source | None, now: Clock, replace: bool) -> list[Outcome]:
    """With no source given, each symbol goes to the one that it was last fetched from, or else to Yahoo."""
    batches = defaultdict(list)
    for name in names:
        batches[source or _usual_source(name)].append(name)
    outcomes: dict[str, Outcome] = {}
    for chosen, batch in batches.items():
        opened = open_source(chosen, now) if isinstance(chosen, str) else chosen
        outcomes.update(zip(batch, _fetch_each(batch, opened, now, replace), strict=True))
    return [outcomes[name] for name in names]


def _usual_source(name: str) -> str:
    with suppress(TickercastError):
        found = store.entry(name)
        if found.fetched_at and found.source in SOURCES:
            return found.source
    return DEFAULT_SOURCE


def _fetch_each(names: Sequence[str], source: Source, now: Clock, replace: bool) -> Iterator[Outcome]:
    store.sweep()
    outages: list[OutageError] = []
    asked = False
    with closing(source):
        for name in track(names, "Fetching", len(names)):
            try:
                symbol = as_symbol(name)
                if not replace:
                    check_not_imported(symbol, source)
                if len(outages) >= OUTAGES_TO_GIVE_UP:
                    yield Outcome(symbol, outages[-1])
                    continue
                if asked:
                    source.rest()
                asked = True
                outcome = Outcome.of(save_fetched(_ask(source, symbol), source, now(), replace))
            except TickercastError as error:
                outcome = Outcome(name, error)
            asked = asked and not isinstance(outcome.error, OfflineError)
            outages = [*outages, outcome.error] if isinstance(outcome.error, OutageError) else []
            yield outcome


def _ask(source: Source, symbol: str) -> History:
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
    history = retrying(source.history, symbol)
    if history.rows.empty:
        raise UnknownSymbolError(f"{source.name} has no finished daily bars for {symbol}.")
    return history
