"""Read option chains from files and frames. The twin of web/src/prices/read/chains.ts.

A table has a row for each contract, or calls and puts on either side of the strike. Headings between its
rows, and contracts' names, may give what it has no column for.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tickercast.prices.chain import CHAINS, Chain
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.chain_contracts import chains_of
from tickercast.prices.read.chain_entries import Entry, entries_in
from tickercast.prices.read.frames import sheet_of_frame
from tickercast.prices.read.sheets import sheets_of_file
from tickercast.prices.read.table import Sheet
from tickercast.support.errors import TickercastError

MOST_ROWS: int = CHAINS["mostRows"]

_One = str | Path | pd.DataFrame
ChainLike = _One | Sequence[Any] | Mapping[Any, Any]
"""A file or a frame, several, or what yfinance's `option_chain` returns. A dict's keys are headings."""


def read_chains(source: ChainLike, options: ReadOptions = ReadOptions()) -> list[Chain]:
    """Read a chain for each security and day that the source holds."""
    name = Path(source).name if isinstance(source, str | Path) else "The chain"
    entries: list[Entry] = []
    has_decimal_points = False
    for number, sheet in enumerate(_sheets_of(source, name, "", options)):
        if sheet.is_fallback and entries:
            continue
        if len(rows := sheet.first_rows(MOST_ROWS + 1)) > MOST_ROWS:
            raise refusal("longChain", name=name)
        found, titles = entries_in(rows, sheet.title)
        titles = {"symbol": sheet.symbol} | titles
        for entry in found:
            entry |= {role: text for role, text in titles.items() if not entry.get(role)}
            entry["table"] += f" {number}"
        entries += found
        has_decimal_points |= sheet.has_decimal_points
    if not entries:
        raise refusal("noChain", name=name)
    return chains_of(entries, name, options, has_decimal_points)


def _sheets_of(source: Any, name: str, title: str, options: ReadOptions) -> Iterator[Sheet]:
    if isinstance(source, pd.DataFrame):
        yield sheet_of_frame(source.head(MOST_ROWS), name, title)
    elif isinstance(source, str | Path):
        yield from sheets_of_file(Path(source).expanduser(), options.encoding, MOST_ROWS)
    elif isinstance(source, Mapping):
        for key, part in source.items():
            yield from _sheets_of(part, name, f"{title} {key}", options)
    elif isinstance(quote := getattr(source, "underlying", None), Mapping):
        spot = quote.get("regularMarketPrice")
        yield from _sheets_of(source[:2], name, f"{title} Spot: {spot}", options)
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        for part in source:
            yield from _sheets_of(part, name, title, options)
    elif source is not None:
        raise TickercastError(f"`chain` must be a file or a pandas frame. Received: {type(source).__name__}.")
