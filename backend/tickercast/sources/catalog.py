"""The sources by name. Each is imported when it is opened: yfinance and Selenium would slow every command."""
# ruff: noqa: PLC0415

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.sources.source import Clock, Source


@dataclass(frozen=True)
class SourceListing:
    label: str
    """What the admin calls it."""
    is_personal: bool
    """Whether its terms forbid passing its prices on. Publishing then says so."""


SOURCES = {
    "yahoo": SourceListing("Yahoo Finance", is_personal=True),
    "yahoo-page": SourceListing("Yahoo’s history page, in a browser", is_personal=True),
    "b3": SourceListing("B3, the Brazilian exchange", is_personal=False),
    "ecb": SourceListing("The European Central Bank’s rates", is_personal=False),
}
DEFAULT_SOURCE = "yahoo"
PERSONAL_USE_ONLY = [name for name, listing in SOURCES.items() if listing.is_personal]


def open_source(name: str, now: Clock) -> Source:
    match name:
        case "yahoo":
            from tickercast.sources.yahoo import Yahoo

            return Yahoo(now=now)
        case "yahoo-page":
            from tickercast.sources.yahoo_page import YahooPage

            return YahooPage(now=now)
        case "b3":
            from tickercast.sources.b3 import B3

            return B3(now=now)
        case "ecb":
            from tickercast.sources.ecb import Ecb

            return Ecb(now=now)
    raise TickercastError(f"The source must be one of {', '.join(SOURCES)}. Received: {name}.")
