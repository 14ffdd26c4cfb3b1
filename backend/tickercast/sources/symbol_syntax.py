"""Tell symbols from other text, so that a mistyped file name, which is private, never reaches a source."""

import re

from tickercast.sources.source import UnknownSymbolError
from tickercast.support.errors import TickercastError

_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&=-]{0,19}(?:\.(?P<suffix>[A-Z]{1,3}))?")
_LONG_EXCHANGE_SUFFIXES = {"CBT", "CME", "CMX", "NYB", "NYM", "SAU", "TWO"}
_SHORT_FILE_SUFFIXES = {"DB", "GZ", "JS", "MD", "PQ", "PY", "XZ"}


def is_symbol(name: str) -> bool:
    match = _SYMBOL.fullmatch(name.strip().upper())
    if match is None:
        return False
    suffix = match["suffix"] or ""
    return suffix in _LONG_EXCHANGE_SUFFIXES if len(suffix) == 3 else suffix not in _SHORT_FILE_SUFFIXES


def as_symbol(name: str) -> str:
    if not is_symbol(name):
        raise TickercastError(
            f"{name!r} is not a symbol, so it was not sent to any source. Symbols look like AAPL, "
            "PETR4.SA, ^GSPC or EURUSD=X. To store a file, import it."
        )
    return name.strip().upper()


def unknown_to_yahoo(symbol: str) -> UnknownSymbolError:
    return UnknownSymbolError(
        f"Yahoo has no prices for {symbol}: the symbol is unknown or delisted. Outside the US, add the "
        "exchange's suffix (PETR4.SA, VOD.L); a share class takes a dash (BRK-B)."
    )
