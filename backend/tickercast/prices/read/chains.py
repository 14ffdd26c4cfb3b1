"""Files and frames in, option chains out. The twin of web/src/prices/read/chains.ts.

A table has a row for each contract, or calls and puts on either side of the strike. Headings between its
rows, and contracts' names, may give what it has no column for.
"""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tickercast.prices.chain import CHAINS, Chain, Contracts
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.archives import LIMIT, MOST_BYTES, unpacking
from tickercast.prices.read.chain_dates import days_of, last_day_in
from tickercast.prices.read.chain_entries import Entry, entries_in
from tickercast.prices.read.chain_header import kind_of
from tickercast.prices.read.numbers import mark_votes, to_numbers
from tickercast.prices.read.sheets import sheets_in
from tickercast.prices.read.table import Sheet, blocks_of, rows_of
from tickercast.prices.read.tickers import symbol_in
from tickercast.support.arrays import Bools, Floats
from tickercast.support.errors import TickercastError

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
        rows = list(islice(chain.from_iterable(map(rows_of, sheet.blocks)), CHAINS["mostRows"] + 1))
        if len(rows) > CHAINS["mostRows"]:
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
    return _chains_of(entries, name, options, has_decimal_points)


def _sheets_of(source: Any, name: str, title: str, options: ReadOptions) -> Iterator[Sheet]:
    if isinstance(source, pd.DataFrame):
        yield _sheet_of_frame(source, name, title)
    elif isinstance(source, str | Path):
        yield from _sheets_of_file(Path(source).expanduser(), options)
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


def _sheets_of_file(path: Path, options: ReadOptions) -> Iterator[Sheet]:
    if path.stat().st_size > MOST_BYTES:
        raise refusal("tooLarge", name=path.name, limit=LIMIT)
    with io.BufferedReader(io.FileIO(path)) as file, unpacking(path.name):
        if file.peek().startswith(b"PAR1"):
            yield _sheet_of_frame(pd.read_parquet(path), path.name, "")
        else:
            yield from sheets_in(file, path.name, options.encoding)


def _sheet_of_frame(frame: pd.DataFrame, name: str, title: str) -> Sheet:
    frame = frame.head(CHAINS["mostRows"]).reset_index(allow_duplicates=True)
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    rows = frame.astype(str).fillna("").to_numpy().tolist()
    return Sheet(name, blocks_of([names, *rows]), title, has_decimal_points=True)


def _chains_of(
    entries: list[Entry], name: str, options: ReadOptions, has_decimal_points: bool
) -> list[Chain]:
    def texts_of(*roles: str) -> list[str]:
        return [entry.get(role, "") for entry in entries for role in roles]

    def distinct(*roles: str) -> list[str]:
        return list(filter(None, dict.fromkeys(texts_of(*roles))))

    [(votes, example)] = mark_votes([pa.array(distinct("strike", "bid", "ask", "last"), pa.string())])
    if not (options.decimal or votes or has_decimal_points) and example:
        raise refusal("decimalMark", name=name, example=example)
    mark = options.decimal or ("," if votes < 0 else ".")
    days = days_of(distinct("expiry"), distinct("day", "traded"), name, options.day_first)
    if unread := next((text for text in distinct("expiry") if np.isnan(days[text])), ""):
        raise refusal("badExpiry", name=name, example=unread)

    def numbers(role: str, mark: str = mark) -> Floats:
        return to_numbers(pa.array(texts_of(role), pa.string()), mark)

    def dates(role: str) -> Floats:
        return np.array([days.get(text, np.nan) for text in texts_of(role)])

    named = np.array([float(text or "nan") for text in texts_of("namedStrike")])
    strikes = np.where(np.isnan(named), numbers("strike"), named)
    bids, asks, lasts = map(numbers, ("bid", "ask", "last"))
    if not (strikes > 0).all():
        raise refusal("badStrike", name=name, example=texts_of("strike")[(strikes > 0).argmin()])
    calls = _calls_in(entries, strikes, np.fmax.reduce([bids, asks, lasts]), name)
    volumes = np.where(["volume" in entry for entry in entries], np.nan_to_num(numbers("volume")), np.nan)
    contracts = Contracts(dates("expiry"), calls, strikes, bids, asks, lasts, volumes, dates("traded"))

    symbols = {text: symbol_in(text).upper() for text in {*texts_of("symbol")}}
    groups = defaultdict(list)
    for row, (text, day) in enumerate(zip(texts_of("symbol"), np.nan_to_num(dates("day")), strict=True)):
        groups[CHAINS["roots"].get(symbols[text], symbols[text]), day].append(row)
    spots, named_expiry, chains = numbers("spot"), last_day_in(name), []
    for (symbol, day), rows in groups.items():
        own = contracts.take(np.array(rows))
        spot = next((float(spot) for spot in spots[rows] if spot > 0), None)
        chains.append(
            Chain(name, symbol, int(day or np.nanmax(own.traded, initial=0)) or None, spot, named_expiry, own)
        )
    return chains


def _calls_in(entries: list[Entry], strikes: Floats, prices: Floats, name: str) -> Bools:
    """Tell calls from puts. Where no word does, a call costs less at a higher strike, and a put more."""
    kinds = np.array([kind_of(entry.get("kind", "")) for entry in entries])
    calls: Bools = kinds == "call"
    unnamed = defaultdict(list)
    for row in np.flatnonzero(kinds == ""):
        unnamed[entries[row]["table"], entries[row]["side"] == "1"].append(row)

    def slope_of(rows: list[int]) -> float:
        priced = [row for row in rows if prices[row] > 0]
        return float(np.sign(np.diff(strikes[priced]) * np.diff(prices[priced])).sum())

    for (table, is_right), rows in unnamed.items():
        beside = unnamed.get((table, not is_right), [])
        slope = slope_of(rows) - slope_of(beside)
        listed = {tuple(map(entries[row].get, ("symbol", "day", "expiry", "strike"))) for row in rows}
        if not beside and (not slope or len(listed) < len(rows)):
            raise refusal("noKinds", name=name)
        calls[rows] = slope < 0 if slope else not is_right
    return calls
