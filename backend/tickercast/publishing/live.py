"""Serve the home folder's symbols and models to the site as they are now, with no files written."""

import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tickercast import ledger, library, registry
from tickercast.prices import store
from tickercast.prices.security import Security
from tickercast.prices.store import earlier
from tickercast.publishing.built import built_catalogue
from tickercast.publishing.catalogue import current_models, model_listing, public_bundle, symbol_listing
from tickercast.publishing.pack import pack_prices, pack_series
from tickercast.registry import Version
from tickercast.sources.catalog import DEFAULT_SOURCE, open_source
from tickercast.sources.fetching import fetch_all
from tickercast.sources.source import check_online, mirror_of, utc_now
from tickercast.support.errors import TickercastError
from tickercast.support.home import file_name, home

EXTRAS_FILE = "extras"
OPENING_SECONDS = 6
"""The longest that a first visit waits for a current price before it opens on a sample."""

_starting = threading.Lock()


def fetch_opening() -> tuple[threading.Thread, float]:
    """Start, once, to fetch a symbol to open on. Returns the work, and the time at which to give up on it."""
    with _starting:
        return _started(home())


def catalogue() -> dict[str, Any]:
    fetching, deadline = fetch_opening()
    fetching.join(max(0, deadline - time.monotonic()))
    built, stored = built_catalogue(), store.readable()
    fetched = [entry for entry in stored if entry.fetched_at]
    # The page refreshes whichever fetched symbol it opens on.
    best = min(
        fetched, key=lambda entry: (entry.symbol != built["opening"], not entry.is_chosen), default=None
    )
    return built | {
        "live": True,
        "opening": best.symbol if best else built["opening"],
        "symbols": [*map(_listing, stored), *built["symbols"]],
        "models": list(map(_model, current_models())),
    }


def refresh(symbol: str) -> dict[str, Any]:
    """Fetch a symbol that is missing or behind. A name from the page is never taken for a file."""
    return _listing(store.entry(library.load_symbol(symbol).symbol))


def prices_file(symbol: str) -> bytes:
    prices = store.load(symbol)
    return pack_prices(prices, ledger.public_record(prices))


def model_file(symbol: str, family: str, number: int, name: str) -> bytes:
    for version in registry.versions(symbol, family):
        if version.number == number:
            if name == EXTRAS_FILE:
                return pack_series(library.find_series(version.card["extras"], ()))
            if content := public_bundle(version).get(name):
                return content
    raise TickercastError("That model is no longer stored. Reload the page.")


@cache
def _started(_home: Path) -> tuple[threading.Thread, float]:
    fetching = threading.Thread(target=_fetch_if_none, daemon=True)
    fetching.start()
    return fetching, time.monotonic() + OPENING_SECONDS


def _fetch_if_none() -> None:
    """Fetch the opening symbol quietly if nothing is fetched yet, unless the user removed it.

    It is not fetched on purpose, so it is never published.
    """
    symbol = built_catalogue()["opening"]
    with suppress(OSError, TickercastError):
        if earlier.copies(symbol) or store.has(symbol) or any(entry.fetched_at for entry in store.listing()):
            return
        check_online(mirror_of(DEFAULT_SOURCE))
        source = open_source(DEFAULT_SOURCE, utc_now)
        source.pause = 0  # With no network, the visitor should not wait out the retries.
        fetch_all([symbol], source, utc_now)


def _listing(entry: store.StoredSymbol) -> dict[str, Any]:
    assert entry.last is not None
    file = f"stored/prices/{_in_url(entry.symbol)}?v={zlib.crc32(repr(entry).encode()):x}"
    security = Security(id=entry.id, isin=entry.isin, name=entry.name, currency=entry.unit)
    return symbol_listing(entry.symbol, security, entry.last, entry.last_closes, file)


def _model(version: Version) -> dict[str, Any]:
    if version.number == 0:
        return model_listing(version, f"models/{version.family}", None)
    folder = f"stored/models/{_in_url(version.symbol)}/{_in_url(version.family)}/{version.number}"
    return model_listing(version, folder, f"{folder}/{EXTRAS_FILE}" if version.card["extras"] else None)


def _in_url(name: str) -> str:
    return quote(file_name(name))
