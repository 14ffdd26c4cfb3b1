"""The sources by name. Free of heavy imports, since the command line loads it for `--help`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.sources.source import Clock, Source

SOURCES = {"yahoo": "Yahoo", "yahoo-page": "YahooPage", "b3": "B3"}
"""Each source's class, in the module of the source's name."""
DEFAULT_SOURCE = "yahoo"


def open_source(name: str, now: Clock) -> Source:
    if name not in SOURCES:
        raise TickercastError(f"The source must be one of {', '.join(SOURCES)}. Received: {name}.")
    source: Source = getattr(import_module(f"{__package__}.{name.replace('-', '_')}"), SOURCES[name])(now=now)
    return source
