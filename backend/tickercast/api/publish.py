"""Publish a site: choose its symbols and models, record their forecasts, and write its files."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Unpack

from tickercast import ledger, library
from tickercast.prices import store
from tickercast.prices.messages import some_of
from tickercast.prices.options import ReadKeywords, ReadOptions
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.publishing.built import CATALOGUE, File, built_catalogue, built_files, with_offline_list
from tickercast.publishing.catalogue import (
    Listings,
    current_models,
    public_prices,
    published_listings,
    require_chosen,
)
from tickercast.publishing.contents import customised, model_files, price_files, stock_data_origin
from tickercast.publishing.folder import site_folder, update_folder
from tickercast.registry import Version
from tickercast.sources.catalog import PERSONAL_USE_ONLY
from tickercast.sources.source import Clock, utc_now
from tickercast.support.errors import TickercastError
from tickercast.support.lazy import Lazy
from tickercast.support.plurals import plural
from tickercast.support.progress import track

log = logging.getLogger(__name__)

_MOST_NAMED = 5
_KEYWORDS = ("models", "extras", "title", "opening", "samples", "live_services", "stock_data")


@dataclass
class Published(Listings):
    """The site's folder, and the catalogue's entries for what is in it."""

    folder: Path = field(kw_only=True)
    recorded: int = 0
    """How many forecasts are new in the ledger."""
    misses: list[str] = field(default_factory=list)
    """Why a model can't be run, or its forecast is not in the ledger."""
    passed_over: list[str] = field(default_factory=list)
    """The symbols whose prices are too old or too few for a forecast to be recorded."""

    @property
    def size(self) -> str:
        """What the site holds, such as "3 symbols" or "8 samples"."""
        return plural(len(self.own), "symbol") if self.own else plural(len(self.symbols), "sample")

    @property
    def families(self) -> str:
        return ", ".join(dict.fromkeys(model["name"] for model in self.models))


def publish(
    folder: str | Path,
    symbols: library.PricesLike | Sequence[library.PricesLike] = (),
    *,
    models: str | Sequence[str] = (),
    extras: library.Extra | Sequence[library.Extra] = (),
    title: str = "tickercast",
    opening: str | None = None,
    samples: bool = False,
    live_services: bool = True,
    stock_data: str = "",
    record: bool = True,
    now: Clock = utc_now,
    **reading: Unpack[ReadKeywords],
) -> Published:
    """Write the static site to `folder`, or bring it up to date. If this fails, the folder stays as it was.

    With no `symbols`, the site holds the stored symbols that were fetched on purpose; with none of those, the
    samples. `models` are families; by default, `pretrained` and each symbol's current models. Their forecasts
    for stored symbols go in the ledger once the site is out, unless `record` is off, as for a preview.
    Without `live_services`, visitors are not offered prices from outside services. `stock_data` is another
    address for the keyless data set of US stocks, or "off". `reading` is `as_of`, `earnings` and the like.
    """
    options, families = ReadOptions.of(reading, _KEYWORDS), library.several(models)
    stock_data_origin(stock_data)
    site = Published(folder=site_folder(folder))
    before = published_listings(site.folder)
    wanted = library.several(symbols)
    given_series = library.open_series(library.several(extras), options, now=now)
    opened = library.open_prices(wanted, options, now=now) if wanted else _chosen_prices(options)
    names = list(opened)
    if before.own and not names and not samples:
        raise TickercastError(
            f"No symbol is chosen, so the site in {site.folder} was left as it is. Name some, or add "
            "`samples=True` to put the samples in its place."
        )
    built = built_catalogue()
    sampled = built["symbols"] if samples or not names else []
    _opening(opening, names + [listing["symbol"] for listing in sampled])
    needs = _with_series(_chosen_models(families, opened), given_series, names, site, required=bool(families))
    versions, drafts = list(needs), list[ledger.Draft]()
    series = list({one.name: one for own in needs.values() for one in own}.values())
    personal: list[str] = []

    def with_records() -> Iterator[tuple[Prices, object]]:
        for prices in _each(opened, are_named=bool(wanted)):
            personal.extend([prices.symbol] if prices.source in PERSONAL_USE_ONLY else [])
            if record:
                drafts.append(ledger.draft(prices, versions, series, now))
            standings = drafts[-1].record if record else ledger.public_record(prices)
            yield public_prices(prices, versions), standings

    def files() -> Iterator[File]:
        for path, content in built_files(without=("models/",) if sampled else ("models/", "samples/")):
            yield path, customised(path, content, title, live_services, stock_data)
        yield from price_files(with_records(), versions[0].card["window"] + 2, site.symbols)
        yield from model_files(needs, site.models)
        site.symbols += sampled
        listed: dict[str, Any] = {"title": title, "symbols": site.symbols, "models": site.models}
        listed["opening"] = _opening(opening, [listing["symbol"] for listing in site.symbols])
        listed |= {} if live_services else {"liveServices": False}
        listed |= {"stockData": stock_data} if stock_data else {}
        yield CATALOGUE, json.dumps(built | listed, separators=(",", ":")).encode()

    update_folder(site.folder, with_offline_list(files()))
    ledger.commit(drafts)
    site.recorded = sum(len(draft.entries) for draft in drafts)
    site.misses += [miss for draft in drafts for miss in draft.misses]
    site.passed_over = [draft.symbol for draft in drafts if draft.is_passed_over]
    _report(site, before, personal)
    return site


def _chosen_prices(options: ReadOptions) -> Mapping[str, Prices]:
    """The stored symbols that are published without being named, as they stand: none is fetched.

    Those that can't be read are among them, so that each is named when it is left out.
    """
    stored = store.listing()
    if unchosen := [entry.symbol for entry in stored if not entry.is_chosen and not entry.problem]:
        log.info(
            "Left out %s: what was imported or only looked at is published only if named.", _some(unchosen)
        )
    names = [entry.symbol for entry in stored if entry.is_chosen or entry.problem]
    return library.open_prices([Lazy({name: partial(store.load, name, options) for name in names})], options)


def _each(opened: Mapping[str, Prices], *, are_named: bool) -> Iterator[Prices]:
    """Load each symbol. A failure stops the publish if the symbols were named, or if all of them fail."""
    left_out = 0
    for name in track(opened, "Publishing", len(opened)):
        try:
            yield opened[name]
        except TickercastError as error:
            left_out += 1
            if are_named or left_out == len(opened):
                raise
            log.warning("%s is left out of the site. %s", name, error)


def _with_series(
    versions: list[Version], given: list[ExtraSeries], named: list[str], site: Published, *, required: bool
) -> dict[Version, list[ExtraSeries]]:
    """The models that can go out, each with its extra series. Nothing is published or recorded of others.

    A model that is `required` is never left out, and stops the publish.
    """
    needs, find = {}, cache(lambda names: library.find_series(names, given))
    for version in versions:
        found = None
        try:
            found = find(tuple(version.card["extras"]))
            for series in found:
                require_chosen(series, given, named)
            needs[version] = found
        except TickercastError as error:
            if required:
                raise
            if found is None:
                site.misses.append(f"Left out {version}. {error}")
            else:  # Keeping a series private is no failure.
                log.warning("Left out %s. %s", version, error)
    return needs


def _opening(wanted: str | None, symbols: list[str]) -> str:
    matches = [symbol for symbol in symbols if not wanted or symbol.upper() == wanted.upper()]
    if not matches:
        raise TickercastError(
            f"The site can't open on {wanted}, which is not among its symbols. Name it too."
        )
    return matches[0]


def _chosen_models(families: Sequence[str], symbols: Mapping[str, Prices]) -> list[Version]:
    """The versions to publish.

    The random walk is always among them: it is the baseline, and forecasts any file.
    """
    available = current_models(symbols)
    known = dict.fromkeys(version.family for version in available)
    for family in families:
        if family not in known:
            raise TickercastError(
                f"None of these symbols has an exported model called {family!r}. Choose from "
                f"{', '.join(known)}, or train one."
            )
    return [version for version in available if not families or version.family in (*families, "walk")]


def _report(site: Published, before: Listings, personal: list[str]) -> None:
    """Warn of what the user may not have expected. Only changes are told, so a nightly run stays quiet."""
    for miss in site.misses:
        log.warning("%s", miss)
    held = {*site.own, *site.model_names()}
    if gone := [name for name in [*before.own, *before.model_names(site.own)] if name not in held]:
        log.warning("No longer on the site: %s.", _some(gone))
    if added := sorted({*personal} - {*before.own}):
        log.warning(
            "The site now holds Yahoo's prices of %s. Its terms allow personal use only, so keep the site "
            "private, and out of any public repository.",
            _some(added),
        )


def _some(names: list[str]) -> str:
    return some_of(names[:_MOST_NAMED], len(names))
