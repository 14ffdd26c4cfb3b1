"""The home folder as the site sees it under `serve`: always current, and nothing is written out."""

import zlib
from typing import Any
from urllib.parse import quote

from tickercast import ledger, library, registry
from tickercast.prices import store
from tickercast.publishing.built import built_catalogue
from tickercast.publishing.catalogue import current_models, model_listing, public_bundle, symbol_listing
from tickercast.publishing.pack import pack_prices, pack_series
from tickercast.registry import Version
from tickercast.support.errors import TickercastError
from tickercast.support.home import file_name

EXTRAS_FILE = "extras"


def catalogue() -> dict[str, Any]:
    built = built_catalogue()
    symbols = [_listing(entry) for entry in store.listing() if not entry.problem] + built["symbols"]
    return built | {"live": True, "symbols": symbols, "models": list(map(_model, current_models()))}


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


def _listing(entry: store.Entry) -> dict[str, Any]:
    assert entry.last is not None
    file = f"stored/prices/{_in_url(entry.symbol)}?v={zlib.crc32(repr(entry).encode()):x}"
    return symbol_listing(entry.symbol, entry.name, entry.currency, entry.last, file)


def _model(version: Version) -> dict[str, Any]:
    if version.number == 0:
        return model_listing(version, f"models/{version.family}", None)
    folder = f"stored/models/{_in_url(version.symbol)}/{_in_url(version.family)}/{version.number}"
    return model_listing(version, folder, f"{folder}/{EXTRAS_FILE}" if version.card["extras"] else None)


def _in_url(name: str) -> str:
    return quote(file_name(name))
