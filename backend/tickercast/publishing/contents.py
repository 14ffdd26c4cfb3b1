"""The files that publishing adds to the built site, each named by its content."""

import hashlib
import html
import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.publishing.built import File
from tickercast.publishing.catalogue import model_listing, public_bundle, symbol_listing
from tickercast.publishing.pack import pack_prices, pack_recent, pack_series
from tickercast.registry import Version
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)

_SYMBOLS_PER_PACK = 50
_FOLDER_ADDRESS = re.compile(
    r"(https://[\w.-]+(:\d+)?|http://(127\.0\.0\.1|localhost)(:\d+)?)(/[^\s?#]*)?", re.ASCII
)
_FILE_HOSTS = b" https://*.hf.co "
"""Where Hugging Face redirects to. In the page's policy, the stock data set's own origin follows it."""


def customised(path: str, content: bytes, title: str, live_services: bool, stock_data: str) -> bytes:
    """Give a built file the site's title, and let its policy name only the services that the site offers."""
    if path == "manifest.webmanifest":
        return json.dumps(json.loads(content) | {"name": title}).encode()
    if path != "index.html":
        return content
    page = content.replace(b"<title>tickercast<", f"<title>{html.escape(title)}<".encode())
    if not live_services:
        return re.sub(rb"connect-src [^;]*; ", b"", page)
    if not stock_data:
        return page
    origin = stock_data_origin(stock_data).encode()
    allowed = _FILE_HOSTS + origin if origin else b""
    return re.sub(rb"connect-src [^;]*", lambda found: found[0].partition(_FILE_HOSTS)[0] + allowed, page)


def stock_data_origin(stock_data: str) -> str:
    """The origin of a `stock_data` setting, which is empty if the setting names no address."""
    if stock_data in ("", "off"):
        return ""
    if address := _FOLDER_ADDRESS.fullmatch(stock_data):
        return address[1]
    raise TickercastError(
        "`stock_data` must be off, or the https address of the folder that holds stock_prices.parquet. "
        f"Received: {stock_data}."
    )


def _named(content: bytes) -> File:
    return f"data/{_name_for([content])}.bin", content


def _name_for(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def price_files(
    every: Iterable[tuple[Prices, object]], recent_rows: int, listings: list[dict[str, Any]]
) -> Iterator[File]:
    """Each symbol's whole history with its live record and, for every so many, a pack of recent rows."""
    group: list[Prices] = []

    def close_group() -> Iterator[File]:
        if len(group) > 1:
            path, content = _named(pack_recent(group, recent_rows))
            for listing in listings[-len(group) :]:
                listing["recent"] = path
            yield path, content
        group.clear()

    for prices, live_record in every:
        path, content = _named(pack_prices(prices, live_record))
        listings.append(
            symbol_listing(prices.symbol, prices.security, prices.dates[-1], prices.last_closes, path)
        )
        yield path, content
        group.append(prices)
        if len(group) == _SYMBOLS_PER_PACK:
            yield from close_group()
    yield from close_group()


def model_files(needs: Mapping[Version, list[ExtraSeries]], listings: list[dict[str, Any]]) -> Iterator[File]:
    """Each model's bundle, with the extra series that it needs."""
    series_files: dict[tuple[str, ...], str | None] = {(): None}
    for version, series in needs.items():
        needed = tuple(version.card["extras"])
        if needed not in series_files:
            path, content = _named(pack_series(series))
            log.info("Added %s, which %s needs.", ", ".join(needed), version)
            series_files[needed] = path
            yield path, content
        bundle = public_bundle(version)
        folder = f"models/{_name_for(bundle.values())}"
        listings.append(model_listing(version, folder, series_files[needed]))
        yield from ((f"{folder}/{name}", content) for name, content in bundle.items())
