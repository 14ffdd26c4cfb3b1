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
from tickercast.support.home import atomically, symbol_of

Change = Literal["import", "fetch", "remove", "rename", "earnings", "undo"]

MOST_COPIES = 10
"""For each symbol. A market that is imported daily then takes at most eleven times its own room."""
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


def copies(symbol: str) -> list[Copy]:
    """Newest first."""
    files = _folder(symbol).glob("*.parquet") if store.can_hold(symbol) else []
    names = ((file, _NAME.fullmatch(file.name)) for file in files)
    found = [Copy(symbol.upper(), int(name[1]), name[2], file) for file, name in names if name]
    return sorted(found, key=lambda copy: -copy.number)


def removed() -> list[Copy]:
    """The newest copy of each symbol that is not stored now."""
    symbols = sorted(symbol_of(folder.name) for folder in _root().glob("*"))
    return [copy for symbol in symbols if not store.has(symbol) for copy in copies(symbol)[:1]]


@contextmanager
def keeping(symbol: str, change: Change) -> Iterator[list[Copy]]:
    """Keep a copy of what the symbol holds now, if the block changes that. Yields the copies before it."""
    with store.writing():
        before = copies(symbol)
        if not store.has(symbol):
            yield before
            return
        current = store.path_of(symbol)
        file = _folder(symbol) / f"{before[0].number + 1 if before else 1}.{change}.parquet"
        with atomically(file) as draft:
            shutil.copyfile(current, draft)
        try:
            yield before
        finally:
            filecmp.clear_cache()
            is_needless = current.is_file() and filecmp.cmp(current, file, shallow=False)
            spare = [file] if is_needless else [copy.file for copy in before[MOST_COPIES - 1 :]]
            for path in [*spare, *file.parent.glob(".draft-*")]:
                path.unlink()


def forget(symbol: str) -> None:
    with store.writing(), suppress(FileNotFoundError):
        shutil.rmtree(_folder(symbol))


def _root() -> Path:
    return store.folder() / "earlier"


def _folder(symbol: str) -> Path:
    return _root() / store.path_of(symbol).stem
