"""The entries of catalogue.json, the site's index. web/src/store/catalogue.ts describes their fields."""

import json
from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

from tickercast import library, registry
from tickercast.prices import store
from tickercast.prices.prices import ExtraSeries
from tickercast.registry import Version
from tickercast.support.errors import TickercastError


def symbol_listing(symbol: str, name: str, currency: str, last: date, file: str) -> dict[str, Any]:
    about = {"symbol": symbol, "from": "site", "name": name, "currency": currency}
    return about | {"last": f"{last:%Y-%m-%d}", "file": file}


def model_listing(version: Version, folder: str, extras: str | None) -> dict[str, Any]:
    symbol = None if version.symbol == registry.ANY_SYMBOL else version.symbol
    return {"name": version.family, "symbol": symbol, "folder": folder} | (
        {"extras": extras} if extras else {}
    )


def current_models(symbols: Collection[str] | None = None) -> list[Version]:
    """The pretrained model, the random walk, and the current exported models of these symbols, or of all."""
    own = [
        version
        for version in registry.versions()
        if version.symbol != registry.ANY_SYMBOL and (symbols is None or version.symbol in symbols)
    ]
    pooled = registry.pretrained()
    return [
        pooled if pooled.bundle_files() else registry.shipped_version(registry.PRETRAINED),
        registry.shipped_version("walk"),
        *(version for version in own if version.is_current and version.bundle_files()),
    ]


def public_bundle(version: Version) -> dict[str, bytes]:
    """A model's files. The command that trained it may name private paths, so it stays at home."""
    files = {file.name: file.read_bytes() for file in version.bundle_files()}
    if version.number:
        files["card.json"] = json.dumps(version.card | {"command": ""}).encode()
    return files


def public_series(
    needed: Sequence[str], given: Sequence[ExtraSeries], named: Collection[str]
) -> list[ExtraSeries]:
    """A model's extra series. One from the store was fetched, or is among the site's own symbols."""
    found = library.find_series(needed, given)
    for series in found:
        is_chosen = series.name in named or any(series is one for one in given)
        if not is_chosen and store.entry(series.name).fetched_at is None:
            raise TickercastError(
                f"It needs {series.name}, which was imported. To publish that too, add --with {series.name}."
            )
    return found
