"""Lists of what the home folder holds, quick enough for every page view with thousands of symbols."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tickercast.prices import store
from tickercast.registry import owners
from tickercast.support.home import home, symbol_of


def symbols() -> list[store.StoredSymbol]:
    """Every stored symbol, as in `store.listing`, but a file is read again only when it has changed."""
    found = []
    for file in _files(store.folder()):
        if file.name.endswith(".parquet"):
            with suppress(FileNotFoundError):
                status = file.stat()
                found.append(_entry(file.path, status.st_ino, status.st_mtime_ns, status.st_size))
    return sorted(found, key=lambda entry: entry.symbol.upper())


def readable_symbols() -> list[store.StoredSymbol]:
    return [entry for entry in symbols() if not entry.problem]


def symbols_with_models() -> list[str]:
    return list(owners.all_folders(symbols()))


def promoted_families() -> list[str]:
    """The families that some symbol has a current model of."""
    seen: set[str] = set()
    for symbol in _files(home() / "models"):
        unseen = (family for family in _files(symbol) if family.name not in seen)
        seen |= {family.name for family in unseen if Path(family, "current.json").exists()}
    return sorted(map(symbol_of, seen))


def _files(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as files:
        return [file for file in files if not file.name.startswith(".")]
    return []


@lru_cache(maxsize=100_000)
def _entry(path: str, *state: int) -> store.StoredSymbol:
    return store.entry_or_problem(symbol_of(path.rpartition(os.sep)[2].removesuffix(".parquet")))
