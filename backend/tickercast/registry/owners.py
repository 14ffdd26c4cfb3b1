"""Match each folder of `models/` to the security whose models it holds.

A folder is named after a symbol, but belongs to a security. It is never moved: a renamed symbol finds it
under its former name, and another security that takes the name gets `NAME+2`.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices import store
from tickercast.prices.calendars import day_numbers
from tickercast.prices.fingerprint import Fingerprint, rows_to_sample
from tickercast.prices.prices import Prices
from tickercast.registry.card import Card, read_card
from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import file_name, home, symbol_of

ANY_SYMBOL = "*"
"""Where pooled models are kept. Their version 0 is the shipped one."""
FILE, FORMAT = "security.json", 1
SCORE_TOLERANCE = 0.03
"""Another vendor's prices, or closes without their dividends, move a mean error by less than this share."""

Owner = str | Prices
"""Prices, or the name of a stored symbol or of a folder."""


@dataclass(frozen=True)
class _Claim:
    ids: tuple[str, ...] = ()
    """Of the stored securities that are known to be the folder's."""
    fingerprint: Fingerprint | None = None
    """None in a folder of formats 1 and 2, whose cards are the evidence."""


def folder_of(owner: Owner) -> tuple[str, Path]:
    """The owner's symbol, and the folder that holds its models or that its first will go in."""
    symbol = owner if isinstance(owner, str) else owner.symbol
    if symbol == ANY_SYMBOL:
        return symbol, _folder(symbol)
    entry = _stored_entry(owner)
    if entry is None and isinstance(owner, str):
        return symbol, _by_label(symbol)
    symbol = entry.symbol if entry else symbol
    folders = _folders_called([symbol, *(entry.former_names if entry else ())])
    found = _stored_symbols_folder(entry, folders) if entry else None
    if entry is None and isinstance(owner, Prices):
        # A file may hold other years than those trained on, so its name counts unless its rows say no.
        verdicts = {folder: _verdict(folder, owner) for folder in reversed(folders)}
        found = next((one for wanted in (True, None) for one in verdicts if verdicts[one] is wanted), None)
    return symbol, found or _folder(symbol, len(list(_numbered(symbol))) + 1)


def all_folders(entries: Iterable[store.StoredSymbol] | None = None) -> dict[str, Path]:
    """Every folder, by its stored symbol or else by a label. `entries` is the store's listing, if at hand."""
    folders = {path for path in (home() / "models").glob("[!.]*") if path.is_dir()}
    found = {ANY_SYMBOL: _folder(ANY_SYMBOL)} if _folder(ANY_SYMBOL) in folders else {}
    if len(folders) > len(found):
        for entry in store.listing() if entries is None else entries:
            if folder := _stored_symbols_folder(entry, _folders_called([entry.symbol, *entry.former_names])):
                found[entry.symbol] = folder
    for folder in folders - set(found.values()):
        name, _, number = folder.name.partition("+")
        is_plain = not store.has(symbol_of(name)) and _by_label(symbol_of(name)) == folder
        found[symbol_of(name) + ("" if is_plain else f"+{number or 1}")] = folder
    return dict(sorted(found.items()))


def may_have_models(symbol: str) -> bool:
    """Whether any folder has its name or a former one. This reads no prices."""
    entry = _stored_entry(symbol)
    return bool(_folders_called([symbol, *(entry.former_names if entry else ())]))


def claim(folder: Path, owner: Owner) -> None:
    """Note that a folder holds this owner's models."""
    entry = _stored_entry(owner)
    prices = owner if isinstance(owner, Prices) else store.load(owner) if entry else None
    if prices is not None:
        ids = dict.fromkeys([*_claim_on(folder).ids, *([store.id_of(entry)] if entry else [])])
        fingerprint = Fingerprint.of(prices, rows_to_sample(len(prices)))
        stored.write(folder / FILE, _Claim(tuple(ids), fingerprint), FORMAT)


def _stored_entry(owner: Owner) -> store.StoredSymbol | None:
    with suppress(TickercastError):
        return store.entry(owner) if isinstance(owner, str) else store.entry_holding(owner)
    return None


def _stored_symbols_folder(entry: store.StoredSymbol, folders: list[Path]) -> Path | None:
    """Find the folder with the security's id, or else one that its rows match, which is then given the id."""
    if not folders:
        return None
    with suppress(TickercastError):
        claims, wanted = {folder: _claim_on(folder) for folder in folders}, store.id_of(entry)
        for folder, known in claims.items():
            if wanted in known.ids:
                return folder
        prices = store.load(entry.symbol)
        for folder, known in claims.items():
            if _verdict(folder, prices):
                with suppress(OSError):
                    stored.write(folder / FILE, replace(known, ids=(*known.ids, wanted)), FORMAT)
                return folder
    return None


def _verdict(folder: Path, prices: Prices) -> bool | None:
    """Whether a folder's models were trained on this security, or None if these prices can't tell."""
    known = _claim_on(folder)
    if known.fingerprint is not None:
        return known.fingerprint.matches(day_numbers(prices.dates), prices.log_closes)
    cards = []
    for version in folder.glob("*/[0-9]*"):
        with suppress(TickercastError):
            cards.append(read_card(version))
    scored = [card for card in cards if card["scorecard"] and card["scorecard"]["symbols"] == 1]
    if not scored:  # Its name is all the evidence there is, so the first to hold that keeps it.
        return None if known.ids else True
    return _has_its_scores(max(scored, key=lambda card: card.get("trained_at", "")), prices)


def _has_its_scores(card: Card, prices: Prices) -> bool | None:
    """Whether these prices give the errors that a card records for the last price as a forecast."""
    scorecard, closes, verdicts = card["scorecard"] or {}, prices.column("adj_close"), []
    first = prices.dates.get_indexer(pd.DatetimeIndex([scorecard.get("from")]))[0]
    for scores in scorecard["horizons"] if first >= 0 else ():
        origins, ahead = first + np.arange(scores["forecasts"]), scores["horizon"]
        recorded = (scores.get("median") or {}).get("last_mape")
        if recorded is not None and len(origins) and origins[-1] + ahead < len(closes):
            error = 100 * np.abs(closes[origins] / closes[origins + ahead] - 1).mean()
            verdicts.append(abs(error - recorded) <= SCORE_TOLERANCE * recorded)
    return all(verdicts) if verdicts else None


def _claim_on(folder: Path) -> _Claim:
    try:
        return stored.read(folder / FILE, _Claim, FORMAT)
    except (OSError, ValueError):
        return _Claim()


def _by_label(label: str) -> Path:
    """Find the folder for a name that is not stored: `NAME+2` itself, or the newest of that name."""
    if (numbered := re.fullmatch(r"(.+)\+(\d{1,6})", label)) and not _folders_called([label]):
        return _folder(numbered[1], int(numbered[2]))
    return [_folder(label), *_numbered(label)][-1]


def _folders_called(names: Iterable[str]) -> list[Path]:
    spellings = dict.fromkeys(one for name in names for one in (name, name.upper(), name.lower()))
    return [folder for spelling in spellings for folder in _numbered(spelling)]


def _numbered(name: str) -> Iterator[Path]:
    # Unlike pathlib, os.path does not raise on a very long name.
    return takewhile(os.path.isdir, (_folder(name, number) for number in count(1)))


def _folder(name: str, number: int = 1) -> Path:
    return home() / "models" / (file_name(name) + (f"+{number}" if number > 1 else ""))
