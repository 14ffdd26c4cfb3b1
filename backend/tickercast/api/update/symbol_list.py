"""Read a host's list of symbols: one on each line, with its source after it."""

import io
import re
from pathlib import Path

from tickercast.prices.read.text import SAMPLE_BYTES, decoded
from tickercast.sources.catalog import SOURCES
from tickercast.sources.ecb import PAIR, Ecb
from tickercast.sources.symbol_syntax import is_symbol
from tickercast.support.errors import TickercastError


def read_symbol_list(file: Path) -> dict[str, str]:
    """Read each symbol's source. Only the ECB may go unnamed, as only its prices are free to republish."""
    sources, content = {}, file.read_bytes()
    for number, line in enumerate(decoded(io.BytesIO(content), content[:SAMPLE_BYTES]), 1):
        where = f"{file.name}, line {number}"
        match re.sub(r'#.*|[,;"\ufeff]', " ", line).upper().split():
            case [] | ["SYMBOL" | "TICKER", *_]:
                continue
            case [symbol] if PAIR.fullmatch(symbol):
                sources[symbol] = Ecb.name
            case [symbol, source] if is_symbol(symbol) and source.lower() in SOURCES:
                sources[symbol] = source.lower()
            case [symbol] if is_symbol(symbol):
                raise TickercastError(
                    f"{where}: {symbol} has no source that is free to republish. Take it out, and visitors "
                    f'can bring its prices themselves. Or, if its terms allow you, write "{symbol} yahoo".'
                )
            case _:
                raise TickercastError(
                    f"{where}: write one symbol, such as EURUSD, and then perhaps its source: "
                    f"{', '.join(SOURCES)}."
                )
    if not sources:  # To `update`, no symbols would mean all of them.
        raise TickercastError(f"{file.name} lists no symbol. Write one on each line, such as EURUSD.")
    return sources
