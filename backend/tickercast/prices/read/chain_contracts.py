"""Parse the texts of a chain's rows into contracts. The twin of web/src/prices/read/chainContracts.ts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from tickercast.prices.chain import CHAINS, Chain, Contracts
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.chain_dates import days_of, last_day_in
from tickercast.prices.read.chain_entries import Entry
from tickercast.prices.read.chain_header import kind_of
from tickercast.prices.read.numbers import mark_votes, to_numbers
from tickercast.prices.read.tickers import symbol_in
from tickercast.support.arrays import Bools, Floats, Ints


def chains_of(entries: list[Entry], name: str, options: ReadOptions, has_decimal_points: bool) -> list[Chain]:
    """Read the entries' numbers and dates, and group them by security and day."""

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

    def numbers(role: str) -> Floats:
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

    quoted, spots, multipliers, chains = dates("day"), numbers("spot"), numbers("multiplier"), []
    contracts = replace(contracts, traded=np.where(np.isnan(contracts.traded), quoted, contracts.traded))
    for symbol, rows in _snapshots(texts_of("symbol"), quoted, contracts):
        own = contracts.take(rows)
        day = np.nanmax(quoted[rows], initial=0) or np.nanmax(own.traded, initial=0)
        spot = next((float(spot) for spot in spots[rows] if spot > 0), None)
        sizes = {float(size) for size in multipliers[rows] if size > 0}
        multiplier = sizes.pop() if len(sizes) == 1 else None
        chains.append(Chain(name, symbol, int(day) or None, spot, multiplier, last_day_in(name), own))
    return chains


def _snapshots(texts: list[str], days: Floats, contracts: Contracts) -> Iterator[tuple[str, Ints]]:
    """Each security's rows, a day at a time. If no contract comes twice, the days are of last trades.

    Of a monthly and a weekly with the same terms, as SPX and SPXW have, the weekly is kept: it settles at
    the close, which is what is forecast.
    """
    roots = pd.Series(texts).map({text: symbol_in(text).upper().rstrip(".") for text in {*texts}})
    keys = {"expiry": contracts.expiries, "call": contracts.calls, "strike": contracts.strikes}
    table = pd.DataFrame({"symbol": roots.replace(CHAINS["roots"]), **keys})
    is_weekly = roots.isin(CHAINS["roots"])
    has_weekly = is_weekly.groupby([table[key] for key in table], dropna=False).transform("any")
    table = table[is_weekly | ~has_weekly]
    table = table.assign(day=np.nan_to_num(days[table.index]) * table.duplicated().any())
    for _, own in table.groupby(["symbol", "day"], sort=False):
        yield own["symbol"].iloc[0], own.index.to_numpy()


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
