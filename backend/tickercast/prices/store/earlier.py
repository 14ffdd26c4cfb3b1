"""Copies of what a symbol held before it was joined to, replaced or removed, so that this can be undone."""

import filecmp
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from tickercast.prices import store
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, symbol_of
from tickercast.support.plurals import plural

Change = Literal["import", "fetch", "replace", "remove", "rename", "earnings", "undo"]

MOST_COPIES = 10
"""For each symbol and each kind of change, so that small edits never push out the only copy of some rows."""
_NAME = re.compile(r"(\d+)\.([a-z]+)\.parquet")


@dataclass(frozen=True)
class Copy:
    symbol: str
    number: int
    replaced_by: str
    """The `Change` that came after it."""
    file: Path

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime, UTC)

    @property
    def entry(self) -> store.StoredSymbol:
        return store.entry_or_problem(self.symbol, self.file)

    @property
    def id(self) -> str:
        """The id of the security that it holds. Empty if it is damaged."""
        with suppress(TickercastError):
            return store.id_of(store.entry(self.symbol, self.file), self.file)
        return ""

    @property
    def details(self) -> str:
        """What tells it from the other copies, besides its rows and dates."""
        try:
            history, held = store.read(self.symbol, self.file)
            last_close = history.clean().column("close")[-1]
        except TickercastError:
            return "unreadable"
        source, dates = f" from {held.source}" if held.source else "", history.security.earnings
        earnings = f", {plural(len(dates), 'earnings date')} up to {dates[-1]}" if dates else ""
        return f"{held.symbol}{source}, last close {last_close:,.6g}{earnings}"


def copies(symbol: str) -> list[Copy]:
    """List the copies that differ from what is stored now, newest first.

    A change that was killed leaves a copy of what is still there, and bringing that back would undo nothing.
    """
    return [copy for copy in _all_copies(symbol) if not _is_stored_now(symbol, copy.file)]


def removed() -> list[Copy]:
    """The newest copy of each symbol that is not stored now."""
    symbols = sorted(symbol_of(folder.name) for folder in _root().glob("*"))
    return [copy for symbol in symbols if not store.has(symbol) for copy in copies(symbol)[:1]]


@contextmanager
def keeping(symbol: str, change: Change) -> Iterator[None]:
    """Keep a copy of what the symbol holds now, if the block changes that."""
    with store.writing():
        if not store.has(symbol):
            yield
            return
        alike = [copy.file for copy in _all_copies(symbol) if copy.replaced_by == change]
        file = _next_file(symbol, change)
        with atomically(file) as draft:
            shutil.copyfile(store.path_of(symbol), draft)
        try:
            yield
        finally:
            spare = [file] if _is_stored_now(symbol, file) else alike[MOST_COPIES - 1 :]
            for path in [*spare, *file.parent.glob(".draft-*")]:
                path.unlink()


def move(symbol: str, name: str, security_id: str) -> None:
    """Take a renamed security's copies to its new name."""
    for copy in reversed(_all_copies(symbol)):
        if copy.id == security_id:
            _folder(name).mkdir(exist_ok=True)
            copy.file.replace(_next_file(name, copy.replaced_by))


def forget(symbol: str) -> None:
    with store.writing(), suppress(FileNotFoundError):
        shutil.rmtree(_folder(symbol))


def _all_copies(symbol: str) -> list[Copy]:
    files = _folder(symbol).glob("*.parquet") if store.can_hold(symbol) else []
    names = ((file, _NAME.fullmatch(file.name)) for file in files)
    found = [Copy(symbol.upper(), int(name[1]), name[2], file) for file, name in names if name]
    return sorted(found, key=lambda copy: -copy.number)


def _next_file(symbol: str, change: str) -> Path:
    number = 1 + max((copy.number for copy in _all_copies(symbol)), default=0)
    return _folder(symbol) / f"{number}.{change}.parquet"


def _is_stored_now(symbol: str, file: Path) -> bool:
    filecmp.clear_cache()
    return store.has(symbol) and filecmp.cmp(store.path_of(symbol), file, shallow=False)


def _root() -> Path:
    return store.folder() / "earlier"


def _folder(symbol: str) -> Path:
    return _root() / store.path_of(symbol).stem
