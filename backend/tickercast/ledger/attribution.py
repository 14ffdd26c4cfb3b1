"""Find the recorded forecasts that were made from a stored symbol's prices. Only those are scored."""

import numpy as np
import pandas as pd

from tickercast.judge.baselines import walk_volatility
from tickercast.ledger import storage
from tickercast.ledger.storage import RecordedForecast
from tickercast.prices import store
from tickercast.prices.calendars import day_numbers
from tickercast.prices.fingerprint import Fingerprint
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

RETURNS_KEPT = 9
LARGEST_CORRECTION = 3
"""In daily volatilities. A last close that was further out than this made the forecast of another price."""
VOLATILITY_TOLERANCE = 0.005
"""The share by which another vendor's prices may move a year's volatility."""


def fingerprint_of(prices: Prices) -> Fingerprint:
    """What an entry keeps of the prices that it is made from."""
    return Fingerprint.of(prices, np.arange(len(prices))[-RETURNS_KEPT:])


def entries_of(prices: Prices) -> tuple[list[RecordedForecast], list[RecordedForecast]]:
    """A stored symbol's own entries, under any name that it has had, and the others under its name now."""
    entries = storage.entries(prices.symbol)
    named = len(entries)
    for name in {*map(str.upper, store.entry(prices.symbol).former_names)} - {prices.symbol.upper()}:
        entries += storage.entries(name)
    if not entries:
        return [], []
    days, log_closes = day_numbers(prices.dates), prices.log_closes
    rows = prices.dates.get_indexer(pd.DatetimeIndex([entry.origin for entry in entries]))
    volatilities = np.where(rows >= 0, walk_volatility(log_closes, np.maximum(rows, 0)), np.nan)
    is_own = [
        _is_own(entry, prices.security.id, days, log_closes, volatility)
        for entry, volatility in zip(entries, volatilities, strict=True)
    ]
    own = [entry for entry, is_so in zip(entries, is_own, strict=True) if is_so]
    # Under two names, a security may have been recorded twice on one day. The first stands.
    latest_first = sorted(own, key=lambda entry: entry.recorded_at, reverse=True)
    firsts = {(entry.family, entry.origin): entry for entry in latest_first}
    return list(firsts.values()), [
        entry for entry, is_so in zip(entries[:named], is_own, strict=False) if not is_so
    ]


def _is_own(
    entry: RecordedForecast, security: str, days: Ints, log_closes: Floats, volatility: float
) -> bool:
    if entry.fingerprint is None:  # The walk's volatility is all that formats 1 and 2 kept of the prices.
        return abs(volatility - entry.walk_sigma) <= VOLATILITY_TOLERANCE * entry.walk_sigma
    verdict = entry.fingerprint.matches(days, log_closes)
    if verdict is None:
        return entry.security in ("", security)
    last_error = entry.fingerprint.errors(days, log_closes)[-1]
    return verdict and not last_error > LARGEST_CORRECTION * volatility
