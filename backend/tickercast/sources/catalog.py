"""The sources by name. Each is imported when it is opened: yfinance and Selenium would slow every command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from tickercast.sources.source import Clock, Source

SOURCES = ("yahoo", "yahoo-page", "b3", "ecb")
DEFAULT_SOURCE = "yahoo"
PERSONAL_USE_ONLY = ("yahoo", "yahoo-page")
"""Sources whose terms forbid passing their prices on."""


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
