"""The entries of catalogue.json, the site's index. web/src/store/catalogue.ts describes their fields."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from tickercast import registry
from tickercast.forecasts.feature_columns import unused_columns
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.prices.read.tickers import symbol_of_file
from tickercast.prices.security import Security
from tickercast.publishing.built import CATALOGUE
from tickercast.registry import Version, owners
from tickercast.support import stored
from tickercast.support.errors import TickercastError

PUBLIC_CARD_KEYS = (
    *("format", "family", "inputs", "outputs", "output", "horizons", "levels", "test_vectors"),
    *("window", "holidays", "extras", "lags", "features", "cutoff", "scorecard"),
    *("seed", "settings", "history", "layers", "parameters", "seconds", "trained_at", "continued"),
)
"""Any other key stays at home, such as the command and the symbols that a model was trained with."""


@dataclass
class Listings:
    """What a site holds."""

    symbols: list[dict[str, Any]] = field(default_factory=list)
    models: list[dict[str, Any]] = field(default_factory=list)

    @property
    def own(self) -> list[str]:
        """Its symbols, less the samples."""
        return [listing["symbol"] for listing in self.symbols if listing["from"] != "sample"]

    def model_names(self, symbols: Collection[str] | None = None) -> list[str]:
        """Of the models for any symbol, and of those for these symbols, or for all."""
        return [
            "/".join(filter(None, [model["symbol"], model["name"]]))
            for model in self.models
            if symbols is None or model["symbol"] in (None, *symbols)
        ]


def published_listings(folder: Path) -> Listings:
    """What is in a folder from an earlier publish. Nothing, if that can't be told."""
    try:
        found = stored.decode_part((folder / CATALOGUE).read_bytes(), Listings)
        _ = found.own, found.model_names()
    except (OSError, ValueError, KeyError, TypeError):
        return Listings()
    return found


def symbol_listing(
    symbol: str, security: Security, last: date, closes: Sequence[float], file: str
) -> dict[str, Any]:
    """A symbol's entry. By the last few `closes`, the site tells which symbol a nameless file continues."""
    return {
        "symbol": symbol,
        "from": "site",
        **{fact: getattr(security, fact) for fact in ("id", "isin", "name", "currency")},
        "last": f"{last:%Y-%m-%d}",
        "closes": [float(f"{close:.6g}") for close in closes],
        "file": file,
    }


def model_listing(version: Version, folder: str, extras: str | None) -> dict[str, Any]:
    symbol = None if version.symbol == registry.ANY_SYMBOL else version.symbol
    return {"name": version.family, "symbol": symbol, "folder": folder} | (
        {"extras": extras} if extras else {}
    )


def current_models(symbols: Mapping[str, Prices] | None = None) -> list[Version]:
    """The pretrained model, the walk, and the current exported models of these securities, or of all."""
    own = registry.versions() if symbols is None else []
    for name in filter(owners.may_have_models, symbols or ()):
        with suppress(TickercastError):  # Prices that can't be had are named when they are published.
            own += registry.versions((symbols or {})[name])
    own = [version for version in own if version.symbol != registry.ANY_SYMBOL]
    pooled = registry.pretrained()
    return [
        pooled if pooled.bundle_files() else registry.shipped_version(registry.PRETRAINED),
        registry.shipped_version("walk"),
        *(version for version in own if version.is_current and version.bundle_files()),
    ]


def public_bundle(version: Version) -> dict[str, bytes]:
    """A model's files, with only the public keys of its card. A shipped model's are public already."""
    files = {file.name: file.read_bytes() for file in version.bundle_files()}
    if files and version != registry.shipped_version(version.family):
        card = {key: value for key, value in version.card.items() if key in PUBLIC_CARD_KEYS}
        files["card.json"] = json.dumps(card).encode()
    return files


def public_prices(prices: Prices, versions: Sequence[Version]) -> Prices:
    """Strip prices of their file's name and of text quoted from it, which may tell of an account's owner."""
    is_file = symbol_of_file(prices.source) != prices.source
    repairs = tuple(
        replace(repair, message=re.sub(r', such as ".*" in row \d+', "", repair.message, flags=re.DOTALL))
        for repair in prices.repairs
        if repair.kind != "passedOver"
    )
    public = replace(prices, source="a file" if is_file else prices.source, repairs=repairs)
    public = public.with_security(id=prices.security.id or store.first_id(History.of(prices)))
    return _with_public_columns(public, versions)


def _with_public_columns(prices: Prices, versions: Sequence[Version]) -> Prices:
    """Of its file's other columns, only those that its published models take as features."""
    if prices.other_columns is None:
        return prices
    own = (version for version in versions if version.symbol == prices.symbol)
    features = [name for version in own for name in version.card.get("features", ())]
    return replace(prices, other_columns=prices.other_columns.drop(columns=unused_columns(prices, features)))


def require_chosen(series: ExtraSeries, given: Sequence[ExtraSeries], named: Collection[str]) -> None:
    """Refuse a stored series that was not chosen for publishing.

    A fetched index needs no choosing: nobody holds one, so it tells nothing of the site's owner.
    """
    if series.name in named or any(series is one for one in given):
        return
    entry = store.entry(series.name)
    if not (entry.is_chosen or (entry.fetched_at and series.name.startswith("^"))):
        origin = "only looked at" if entry.fetched_at else "imported"
        raise TickercastError(
            f"It needs {series.name}, which was {origin}. To publish it, add `extras={series.name}`."
        )
