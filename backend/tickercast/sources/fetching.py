"""Fetching many symbols into the store: paced, retried a little, and one failure apart from the next."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from tickercast.errors import TickercastError
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.progress import track
from tickercast.sources.saving import Outcome, check_not_imported, save_fetched
from tickercast.sources.source import (
    Clock,
    OfflineError,
    OutageError,
    RateLimitError,
    Source,
    UnknownSymbolError,
)
from tickercast.sources.symbols import as_symbol

ATTEMPTS = 3
OUTAGES_TO_GIVE_UP = 3
"""After so many symbols in a row have met an outage, the rest are not asked for."""


def fetch_each(names: Sequence[str], source: Source, now: Clock, replace: bool) -> Iterator[Outcome]:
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

    retrying = Retrying(
        retry=retry_if_exception_type(OutageError),
        stop=stop_after_attempt(ATTEMPTS),
        wait=patience,
        reraise=True,
    )
    history = retrying(source.history, symbol)
    if history.rows.empty:
        raise UnknownSymbolError(f"{source.name} has no finished daily bars for {symbol}.")
    return history
