"""Fetch the symbols that are behind, and the series that their models need."""

import logging
from collections.abc import Sequence

from tickercast import library
from tickercast.api.update.outcome import Update
from tickercast.api.update.retraining import current_of
from tickercast.prices import store
from tickercast.prices.calendars import describe_age
from tickercast.sources.refreshing import is_behind
from tickercast.sources.source import Clock

LONGEST_HOLIDAY = 10
"""Days. Shanghai closes for that long."""

log = logging.getLogger(__name__)


def refresh(named: Sequence[str], now: Clock, done: Update) -> None:
    stored = {entry.symbol.upper(): entry for entry in store.listing()}
    wanted = [name.upper() for name in named or stored]
    for version in current_of(named) if named else []:
        with done.attempt(str(version)):
            wanted += [name.upper() for name in version.card["extras"] if name.upper() in stored]
    due = [name for name in wanted if name not in stored or is_behind(stored[name], now())]
    for outcome in library.fetch(due, now=now):
        if outcome.error is None:
            done.refreshed.append(outcome.symbol)
            _warn_if_silent(store.entry(outcome.symbol), now)
            continue
        last = stored[outcome.symbol].last if outcome.symbol in stored else None
        kept = (
            f" Its stored prices are kept; the last is from {last}, {describe_age(last, now())}."
            if last
            else ""
        )
        done.failures.append(f"{outcome.symbol}: {outcome.error}{kept}")


def _warn_if_silent(entry: store.Entry, now: Clock) -> None:
    if entry.last and (now().date() - entry.last).days > LONGEST_HOLIDAY:
        log.warning("%s has had no price since %s. It may be halted or delisted.", entry.symbol, entry.last)
