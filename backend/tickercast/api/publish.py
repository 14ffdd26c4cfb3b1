"""What goes into a published site."""

import hashlib
import html
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from tickercast import ledger, library
from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.publishing.built import CATALOGUE, File, built_catalogue, built_files, with_offline_list
from tickercast.publishing.catalogue import (
    current_models,
    model_listing,
    public_bundle,
    public_series,
    symbol_listing,
)
from tickercast.publishing.folder import update_folder
from tickercast.publishing.pack import pack_prices, pack_recent, pack_series
from tickercast.registry import KERAS_FILE, Version
from tickercast.sources.source import Clock, utc_now
from tickercast.support.errors import TickercastError
from tickercast.support.progress import track
from tickercast.support.words import plural

log = logging.getLogger(__name__)

_SYMBOLS_PER_PACK = 50

LiveRecord = Callable[[Prices], object]
"""A symbol's record of published forecasts as JSON data. The page gets it as `liveRecord`."""


@dataclass
class Published:
    """The site's folder, and the catalogue's entries for what is in it."""

    folder: Path
    symbols: list[dict[str, Any]] = field(default_factory=list)
    models: list[dict[str, Any]] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    """Why a forecast is not in the ledger."""

    @property
    def size(self) -> str:
        """Such as "3 symbols" or "8 samples"."""
        kind = "sample" if all(listing["from"] == "sample" for listing in self.symbols) else "symbol"
        return plural(len(self.symbols), kind)

    @property
    def families(self) -> str:
        return ", ".join(dict.fromkeys(model["name"] for model in self.models))


def publish(
    folder: str | Path,
    symbols: library.Wanted | Sequence[library.Wanted] = (),
    *,
    models: Sequence[str] = (),
    extras: Sequence[ExtraSeries] = (),
    title: str = "tickercast",
    opening: str | None = None,
    samples: bool = False,
    options: ReadOptions = ReadOptions(),
    record: bool = True,
    now: Clock = utc_now,
) -> Published:
    """Write the static site to `folder`, or bring it up to date. If this fails, the folder stays as it was.

    With no `symbols`, the site holds the stored symbols that were fetched, never imported ones; with none of
    those, the samples. `models` are families; by default, `pretrained` and each symbol's current models.
    Their forecasts for stored symbols go in the ledger, unless `record` is off, as for a preview.
    """
    if (Path(folder) / KERAS_FILE).exists():
        raise TickercastError(f"{folder} holds an exported model. Publish to another folder.")
    given = library.open_prices(library.several(symbols), options, now=now)
    names = list(given) or _fetched_symbols()
    load = given.__getitem__ if given else store.load
    built = built_catalogue()
    sampled = built["symbols"] if samples or not names else []
    opening = _opening(opening, names + [listing["symbol"] for listing in sampled])
    versions = _chosen_models(models, names)
    site = Published(Path(folder))
    drafts, needed_series = list[ledger.Draft](), _series_of(versions, extras) if record else []

    def live_record(prices: Prices) -> object:
        if not record:
            return ledger.public_record(prices)
        drafts.append(ledger.draft(prices, versions, needed_series, now))
        return drafts[-1].record

    def files() -> Iterator[File]:
        for path, content in built_files(without=("models/",) if sampled else ("models/", "samples/")):
            yield path, _titled(path, content, title)
        every = (load(name) for name in track(names, "Publishing", len(names)))
        yield from _price_files(every, versions[0].card["window"] + 2, live_record, site.symbols)
        series = partial(public_series, given=extras, named=names)
        yield from _model_files(versions, series, site.models, required=bool(models))
        site.symbols += sampled
        listed = {"title": title, "opening": opening, "symbols": site.symbols, "models": site.models}
        yield CATALOGUE, json.dumps(built | listed, separators=(",", ":")).encode()

    update_folder(site.folder, with_offline_list(files()))
    ledger.commit(drafts)
    site.misses = [miss for draft in drafts for miss in draft.misses]
    for miss in site.misses:
        log.warning(miss)
    return site


def _series_of(versions: Sequence[Version], given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """Those of the models' extra series that can be had. The ledger names a model that lacks one."""
    found = []
    for name in dict.fromkeys(name for version in versions for name in version.card["extras"]):
        with suppress(TickercastError):
            found += library.find_series([name], given)
    return found


def _fetched_symbols() -> list[str]:
    stored = store.listing()
    left_out = [entry.symbol for entry in stored if entry.fetched_at is None]
    if left_out:
        shown = ", ".join(left_out[:5]) + (" and others" if len(left_out) > 5 else "")
        log.info("Left out %s: imported prices are published only when they are named.", shown)
    return [entry.symbol for entry in stored if entry.fetched_at is not None]


def _opening(wanted: str | None, symbols: list[str]) -> str:
    matches = [symbol for symbol in symbols if not wanted or symbol.upper() == wanted.upper()]
    if not matches:
        raise TickercastError(
            f"The site can't open on {wanted}, which is not among its symbols. Name it too."
        )
    return matches[0]


def _chosen_models(families: Sequence[str], symbols: list[str]) -> list[Version]:
    """The random walk is always among them: it is the baseline, and forecasts any file."""
    available = current_models(set(symbols))
    known = dict.fromkeys(version.family for version in available)
    for family in families:
        if family not in known:
            raise TickercastError(
                f"None of these symbols has an exported model called {family!r}. Choose from "
                f"{', '.join(known)}, or make one with `tickercast train`."
            )
    return [version for version in available if not families or version.family in (*families, "walk")]


def _titled(path: str, content: bytes, title: str) -> bytes:
    if path == "index.html":
        return content.replace(b"<title>tickercast<", f"<title>{html.escape(title)}<".encode())
    if path == "manifest.webmanifest":
        return json.dumps(json.loads(content) | {"name": title}).encode()
    return content


def _named(content: bytes) -> File:
    return f"data/{_name_for([content])}.bin", content


def _name_for(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def _price_files(
    every: Iterable[Prices], recent_rows: int, live_record: LiveRecord, listings: list[dict[str, Any]]
) -> Iterator[File]:
    """Each symbol's history and, for every so many symbols, a pack of their recent rows."""
    group: list[Prices] = []

    def close_group() -> Iterator[File]:
        if len(group) > 1:
            path, content = _named(pack_recent(group, recent_rows))
            for listing in listings[-len(group) :]:
                listing["recent"] = path
            yield path, content
        group.clear()

    for prices in every:
        path, content = _named(pack_prices(prices, live_record(prices)))
        listings.append(symbol_listing(prices.symbol, prices.name, prices.currency, prices.dates[-1], path))
        yield path, content
        group.append(prices)
        if len(group) == _SYMBOLS_PER_PACK:
            yield from close_group()
    yield from close_group()


def _model_files(
    versions: list[Version],
    series: Callable[[Sequence[str]], list[ExtraSeries]],
    listings: list[dict[str, Any]],
    *,
    required: bool,
) -> Iterator[File]:
    """Each model's bundle, with the extra series that it needs."""
    series_files: dict[tuple[str, ...], str | None] = {(): None}
    for version in versions:
        needed = tuple(version.card["extras"])
        if needed not in series_files:
            try:
                path, content = _named(pack_series(series(needed)))
            except TickercastError as error:
                if required:
                    raise
                log.warning("Left out %s. %s", version, error)
                continue
            log.info("Added %s, which %s needs.", ", ".join(needed), version)
            series_files[needed] = path
            yield path, content
        bundle = public_bundle(version)
        folder = f"models/{_name_for(bundle.values())}"
        listings.append(model_listing(version, folder, series_files[needed]))
        yield from ((f"{folder}/{name}", content) for name, content in bundle.items())
