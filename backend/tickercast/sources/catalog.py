"""The sources by name. Each is imported when it is opened: yfinance and Selenium would slow every command."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.sources.source import Clock, Source


@dataclass(frozen=True)
class SourceListing:
    place: str
    """Its module in this package, and its class."""
    label: str
    """What the admin calls it."""
    is_personal: bool = False
    """Whether its terms forbid passing its prices on. Publishing then says so."""


SOURCES = {
    "yahoo": SourceListing("yahoo:Yahoo", "Yahoo Finance", is_personal=True),
    "yahoo-page": SourceListing(
        "yahoo_page:YahooPage", "Yahoo’s history page, in a browser", is_personal=True
    ),
    "b3": SourceListing("b3:B3", "B3, the Brazilian exchange"),
    "ecb": SourceListing("ecb:Ecb", "The European Central Bank’s rates"),
}
DEFAULT_SOURCE = "yahoo"
PERSONAL_USE_ONLY = [name for name, listing in SOURCES.items() if listing.is_personal]


def open_source(name: str, now: "Clock") -> "Source":
    if name not in SOURCES:
        raise TickercastError(f"The source must be one of {', '.join(SOURCES)}. Received: {name}.")
    kind: type[Source] = resolve_name(f"{__package__}.{SOURCES[name].place}")
    return kind(now=now)
