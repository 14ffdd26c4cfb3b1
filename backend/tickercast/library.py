"""Find and load the prices that a user names: files, frames, or symbols that are stored or fetched."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from tickercast.forecasts.extras import series_called
from tickercast.prices import store
from tickercast.prices.messages import some_of
from tickercast.prices.options import ReadKeywords, ReadOptions
from tickercast.prices.price_set import PriceSet, Reader
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.prices.read import read_frame, read_series
from tickercast.prices.read.files import is_table, read_histories
from tickercast.prices.read.vocabulary import term_of
from tickercast.prices.store.importing import import_each
from tickercast.prices.store.saving import Outcome
from tickercast.sources.fetching import fetch_all
from tickercast.sources.refreshing import open_symbols
from tickercast.sources.source import Clock, Source, utc_now
from tickercast.sources.symbol_syntax import is_symbol
from tickercast.support.errors import TickercastError

_One = str | Path | pd.DataFrame | pd.Series | Prices
PricesLike = _One | Mapping[str, _One]
"""A dict's keys are the symbols."""
Extra = PricesLike | ExtraSeries


def open_prices(
    wanted: Sequence[PricesLike],
    options: ReadOptions = ReadOptions(),
    *,
    now: Clock = utc_now,
    logs_repairs: bool = False,
) -> PriceSet:
    """Find the symbols in these inputs. One that cannot be had raises only when it is loaded.

    A symbol is fetched if it is missing or behind its last session. If that fails, its stored prices
    are used, and their age is logged.
    """
    paths = [Path(item).expanduser() for item in wanted if isinstance(item, str | Path) and _is_file(item)]
    names = [item.strip() for item in wanted if isinstance(item, str) and not _is_file(item)]
    files = read_histories(paths, options).loaders if paths else {}
    symbols = open_symbols(names, options, now)

    readers: dict[str, Reader] = {}
    for item in wanted:
        found: Mapping[str, Reader]
        if isinstance(item, Prices):
            found = {item.symbol: partial(_as_told, item, options)}
        elif isinstance(item, Mapping):
            found = {str(key): partial(_named, item, key, options) for key in item}
        elif isinstance(item, pd.DataFrame | pd.Series):
            found = read_frame(item if isinstance(item, pd.DataFrame) else _frame_of(item), options).loaders
        elif isinstance(item, str) and item.strip() in symbols:
            found = dict([symbols[item.strip()]])
        elif isinstance(item, str | Path):
            found, files = files, {}  # files were read together, and go where the first stood
        else:
            raise TickercastError(
                f"Give a symbol, a file or a pandas frame. Received: {type(item).__name__}."
            )
        for symbol, reader in found.items():
            if readers.setdefault(symbol, reader) is not reader:
                raise TickercastError(f"Two of the inputs are both {symbol}. Leave one out, or rename it.")
    return PriceSet(readers, options, logs_repairs)


def load(symbol_or_path: PricesLike, **reading: Unpack[ReadKeywords]) -> Prices:
    """Load one symbol's cleaned prices. `reading` is `as_of`, `symbol` and the like."""
    return only(open_prices([symbol_or_path], ReadOptions.of(reading), logs_repairs=True))


def load_symbol(name: str, options: ReadOptions = ReadOptions(), *, now: Clock = utc_now) -> Prices:
    """Load prices by a name from a web page or a form, which must never be taken for a file."""
    [(_, open_it)] = open_symbols([name.strip()], options, now).values()
    return open_it()


def only(found: Mapping[str, Prices]) -> Prices:
    if len(found) != 1:
        some = some_of(list(found)[:8], len(found))
        raise TickercastError(f"There are {len(found):,} symbols here ({some}). Choose one with `symbol`.")
    [prices] = found.values()
    return prices


def open_files(paths: Sequence[str | Path], options: ReadOptions = ReadOptions()) -> Mapping[str, Prices]:
    """Open tables, saved Yahoo pages and COTAHIST files, and join each symbol's rows across them."""
    return open_prices([Path(path) for path in paths], options)


def open_series(
    wanted: Sequence[Extra], options: ReadOptions = ReadOptions(), *, now: Clock = utc_now
) -> list[ExtraSeries]:
    """A model's extra series. Only `as_of` and `day_first` apply: the other options describe the prices."""
    options = ReadOptions(as_of=options.as_of, day_first=options.day_first)
    series: list[ExtraSeries] = []
    for item in wanted:
        if isinstance(item, ExtraSeries):
            last = pd.Timestamp(options.as_of or pd.Timestamp.max)
            series.append(replace(item, rows=item.rows[item.rows.index <= last]))
        elif isinstance(item, pd.Series):
            [one] = read_series(item.rename_axis("date").to_frame("close"), options)
            series.append(one if item.name is None else replace(one, name=str(item.name)))
        elif isinstance(item, Mapping):
            series += [replace(one, name=key) for key in item for one in open_series([item[key]], options)]
        elif isinstance(item, pd.DataFrame):
            series += read_series(item, options)
        elif isinstance(item, str | Path) and _is_file(item) and is_table(Path(item).expanduser()):
            series += read_series(Path(item).expanduser(), options)
        else:
            for prices in open_prices([item], options, now=now).values():
                rows = prices.bars[["adj_close", "volume"]].rename(columns={"adj_close": "value"})
                series.append(ExtraSeries(prices.symbol, rows, prices.security.exchange, is_prices=True))
    return series


def find_series(needed: Sequence[str], given: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series that a model names: those given, by name, and otherwise stored symbols or indices."""
    found = []
    for name in needed:
        try:
            found.append(series_called(name, given) or _stored_series(name))
        except TickercastError as error:
            others = f", not {', '.join(series.name for series in given)}" if given else ""
            raise TickercastError(
                f"This model needs the series {name}{others}. Give its file or symbol with `extras`. {error}"
            ) from error
    return found


def _stored_series(name: str) -> ExtraSeries:
    """Load a stored series or an index. Other names are not fetched, as one may be a private file's."""
    if not store.has(name) and not name.startswith("^"):
        raise TickercastError(f"{name} is not stored.")
    return open_series([load_symbol(name)])[0]


def open_inputs(
    prices: PricesLike | Iterable[PricesLike],
    extras: Extra | Iterable[Extra],
    options: ReadOptions = ReadOptions(),
) -> tuple[PriceSet, list[ExtraSeries]]:
    """Open what a model is given. Either argument is one item or several."""
    return open_prices(several(prices), options, logs_repairs=True), open_series(several(extras), options)


def fetch(
    symbols: Iterable[str],
    source: str | Source | None = None,
    *,
    replace: bool = False,
    now: Clock = utc_now,
) -> list[Outcome]:
    """Put symbols in the store. A failure is in its symbol's outcome, and doesn't stop the others.

    Unless `replace` is set, imported prices stay, and a reply is joined to the stored rows. What is fetched
    here is on purpose, so `publish` takes it without being told to.
    """
    return fetch_all(_distinct(symbols), source, now, replace=replace, on_purpose=True)


def refresh(symbols: Iterable[str], *, now: Clock = utc_now) -> list[Outcome]:
    """Fetch newer rows, without changing which symbols are published."""
    return fetch_all(_distinct(symbols), None, now)


def import_files(
    paths: Sequence[str | Path], options: ReadOptions = ReadOptions(), *, replace: bool = False
) -> list[Outcome]:
    """Put every symbol in the files in the store, joined to its stored rows unless `replace` is set."""
    return list(import_each([Path(path).expanduser() for path in several(paths)], options, replace))


def several(items: Any) -> list[Any]:
    """One input or many, as a list."""
    is_one = isinstance(items, str | pd.DataFrame | pd.Series | Mapping) or not isinstance(items, Iterable)
    return [items] if is_one else list(items)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name.strip().upper() if is_symbol(name) else name for name in several(names)))


def _named(items: Mapping[str, _One], key: str, options: ReadOptions) -> Prices:
    if not isinstance(item := items[key], Prices):
        item = only(open_prices([item], replace(options, symbol=str(key), earnings=None)))
    return replace(_as_told(item, options), symbol=str(key))


def _frame_of(closes: pd.Series) -> pd.DataFrame:
    """A series of closes as a frame. A series is named for its symbol, or for the column that it was."""
    frame = closes.rename_axis("date").to_frame("close")
    return (
        frame if closes.name is None or term_of(str(closes.name)) else frame.assign(symbol=str(closes.name))
    )


def _is_file(item: str | Path) -> bool:
    """Whether an input names a file, even a missing one: it is neither stored nor like a symbol."""
    if isinstance(item, Path) or os.path.isfile(item):  # noqa: PTH113 (pathlib raises on a very long name)
        return True
    if store.has(item.strip()):
        return False
    # A folder named AAPL may be an exported model, but one named data was meant as a path.
    return not is_symbol(item) or (not item.isupper() and Path(item).is_dir())


def _as_told(prices: Prices, options: ReadOptions) -> Prices:
    """Apply the options that need no second cleaning to prices that are already clean."""
    prices = replace(prices, security=options.security.filled_from(prices.security))
    if options.as_of is None:
        return prices
    rows = prices.rows_up_to(options.as_of)
    if rows == 0:
        raise TickercastError(f"{prices.symbol} starts on {prices.dates[0]:%Y-%m-%d}, after the as-of date.")
    known = tuple(repair for repair in prices.repairs if repair.date <= str(options.as_of))
    return replace(prices.head(rows), repairs=known)
