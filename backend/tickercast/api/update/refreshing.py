"""Fetch the symbols that are behind, and the series that their models need."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tickercast import library
from tickercast.api.update.outcome import Update
from tickercast.api.update.retraining import current_of
from tickercast.prices import store
from tickercast.prices.calendars import describe_age
from tickercast.prices.store.saving import Outcome
from tickercast.sources.refreshing import is_behind, log_notes
from tickercast.sources.source import Clock

LONGEST_HOLIDAY = 10
"""Days. Shanghai closes for that long."""

log = logging.getLogger(__name__)


def refresh(named: Mapping[str, str | None], now: Clock, done: Update) -> None:
    """Fetch newer rows, and note each failure in `done`.

    `named` gives each symbol's source, or None for its usual one. What is named is fetched on purpose.
    """
    stored = {entry.symbol.upper(): entry for entry in store.listing()}
    wanted = [name.upper() for name in named or stored]
    for version in current_of(list(named)) if named else []:
        with done.attempt(str(version)):
            wanted += [name.upper() for name in version.card["extras"]]
    new = {
        name.upper(): source for name, source in named.items() if _is_new(stored.get(name.upper()), source)
    }
    due = [name for name in wanted if name in stored and name not in new and is_behind(stored[name], now())]
    outcomes = [*_fetched(new, now), *library.refresh(due, now=now)]
    log_notes(outcomes)
    for outcome in outcomes:
        if outcome.error is None:
            done.refreshed.append(outcome.symbol)
            _warn_if_silent(store.entry(outcome.symbol), now)
            continue
        last = stored[outcome.symbol].last if outcome.symbol in stored else None
        kept = last and f" Its stored prices are kept; the last is from {last}, {describe_age(last, now())}."
        done.failures.append(f"{outcome.symbol}: {outcome.error}{kept or ''}")


def _is_new(found: store.StoredSymbol | None, source: str | None) -> bool:
    if found is None or (source and not found.problem and source != found.source):
        return True
    return found.fetched_at is not None and not found.on_purpose


def _fetched(sources: Mapping[str, str | None], now: Clock) -> Iterator[Outcome]:
    batches = defaultdict(list)
    for symbol, source in sources.items():
        batches[source].append(symbol)
    for source, symbols in batches.items():
        yield from library.fetch(symbols, source, now=now)


def _warn_if_silent(entry: store.StoredSymbol, now: Clock) -> None:
    if entry.last and (now().date() - entry.last).days > LONGEST_HOLIDAY:
        log.warning("%s has had no price since %s. It may be halted or delisted.", entry.symbol, entry.last)
