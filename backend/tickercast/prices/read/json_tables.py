"""Find the tables anywhere in JSON: lists of records or rows, records by date, lists side by side."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from tickercast.prices.messages import refusal
from tickercast.prices.read.dates import is_written_date
from tickercast.prices.read.facts import Facts, field_of
from tickercast.prices.read.header import Rows
from tickercast.prices.read.table import Sheet, blocks_of
from tickercast.prices.read.tickers import symbol_in
from tickercast.prices.read.vocabulary import TICKER, is_not_a_price, term_of

DEEPEST = 12
LONGEST_LIST_IN_A_RECORD = 8
Path = tuple[str, ...]


class Series(NamedTuple):
    """A list, or an object whose keys are dates or numbers."""

    path: Path
    items: list[Any]
    keys: list[str]
    """Empty for a list."""


def sheets_of_json(text: str, name: str) -> Iterator[Sheet]:
    series: list[Series] = []
    scalars: list[tuple[Path, str]] = []
    _gather(_parsed(text, name), (), series, scalars)
    symbols = [
        (path, symbol_in(text)) for path, text in scalars if re.search("(?i)symbol$|ticker$", path[-1])
    ]
    scopes = _facts_by_scope(scalars)
    tables = defaultdict(list)
    found = [(path, rows) for path, rows in _tables(series) if len(rows[0]) > 1]
    # As in {"AAPL": {"prices": ...}, "MSFT": ...}.
    are_keyed = len({_ticker_in(path) for path, _ in found} - {""}) > 1
    for path, rows in found:
        title = _last_name(path)
        if not is_not_a_price(title) and not ((term := term_of(title)) and term.role == "volume"):
            key = _ticker_in(path) if are_keyed or TICKER.fullmatch(title) else ""
            tables[key or _nearest(symbols, path) or ""].append((path, rows))
    for symbol, own in tables.items():
        longest = max(len(rows) for _, rows in own)
        for path, rows in own:
            if 2 * len(rows) > longest:  # shorter ones list such things as splits
                facts = [fact for depth in range(len(path), 0, -1) for fact in scopes.get(path[:depth], [])]
                yield Sheet(
                    name, blocks_of(rows), _last_name(path), symbol, has_decimal_points=True, facts=facts
                )


def _facts_by_scope(scalars: list[tuple[Path, str]]) -> dict[Path, Facts]:
    """The facts that hold for the tables under each path.

    A block such as "meta" also speaks for the tables beside it, unless another such block disagrees.
    """
    values: dict[tuple[Path, str], set[str]] = defaultdict(set)
    for path, value in scalars:
        if field_of(path[-1]):
            is_block = len(path) > 2 and not TICKER.fullmatch(path[-2])
            for scope in [path[:-1], path[:-2]] if is_block else [path[:-1]]:
                values[scope, path[-1]].add(value)
    scopes: dict[Path, Facts] = defaultdict(list)
    for (scope, key), stated in values.items():
        if len(stated) == 1:
            scopes[scope].append((field_of(key) or "", stated.pop()))
    return scopes


def _parsed(text: str, name: str) -> Any:
    """A list of the one value, or of the records on each line. A code fence or a comment is dropped."""
    bare = re.sub(r"(?m)^(?:```|//).*", "", text.lstrip("\ufeff"))
    values = re.sub(r"}\s*\n{", "},{", bare)
    try:
        return json.loads(f"[{values}]")
    except (ValueError, RecursionError) as error:
        raise refusal("damaged", name=name) from error


def _gather(node: Any, path: Path, series: list[Series], scalars: list[tuple[Path, str]]) -> None:
    if text := _text_of(node):
        scalars.append((path, text))
    if not isinstance(node, list | dict) or not node or len(path) > DEEPEST:
        return
    keys, items = ([], node) if isinstance(node, list) else (list(node), list(node.values()))
    if _is_series(node) and not _holds_a_table(items[0], min(len(items), LONGEST_LIST_IN_A_RECORD)):
        series.append(Series(path, items, keys))
        return
    for key, item in zip(keys or map(str, range(len(items))), items, strict=True):
        _gather(item, (*path, key), series, scalars)


def _is_series(node: list[Any] | dict[str, Any]) -> bool:
    return isinstance(node, list) or any(key.isdigit() or is_written_date(key) for key in list(node)[:1])


def _holds_a_table(item: Any, longest_list: int, depth: int = 0) -> bool:
    """Whether an item holds a table, as against being a row of one."""
    if not isinstance(item, list | dict) or depth > DEEPEST:
        return False
    if isinstance(item, list) and not depth:
        return any(isinstance(value, list | dict) for value in item[:1])
    if len(item) > longest_list and _is_series(item):
        return True
    values = item[:1] if isinstance(item, list) else item.values()
    return any(_holds_a_table(value, longest_list, depth + 1) for value in values)


def _tables(series: list[Series]) -> Iterator[tuple[Path, Rows]]:
    columns: dict[tuple[int, *Path], list[dict[str, Series]]] = {}
    for one in series:
        first = one.items[0]
        if isinstance(first, dict):
            records = [_flat(item) for item in one.items]
            names = list(dict.fromkeys(name for record in records for name in record))
            yield one.path, _rows(names, [list(map(record.get, names)) for record in records], one.keys)
        elif isinstance(first, list):
            headers = [(other.path, other.items) for other in series if _are_names(other.items, len(first))]
            rows = [item for item in one.items if isinstance(item, list)]
            yield one.path, _rows(_nearest(headers, one.path) or [], rows, one.keys)
        elif isinstance(first, str) and first.count(",") > 1 and is_written_date(first.split(",")[0]):
            yield one.path, [_text_of(item).split(",") for item in one.items]
        else:
            alike = columns.setdefault((len(one.items), *one.keys), [{}])
            if _last_name(one.path) in alike[-1]:  # the next symbol's begin
                alike.append({})
            alike[-1][_last_name(one.path)] = one
    for named in (named for alike in columns.values() for named in alike):
        leader, values = next(iter(named.values())), zip(*(one.items for one in named.values()), strict=True)
        names = [name or "value" for name in named]
        yield leader.path[:-1], _rows(names, list(map(list, values)), leader.keys)


def _rows(names: list[str], values: list[list[Any]], keys: list[str]) -> Rows:
    rows = [list(map(_text_of, row)) for row in values]
    if keys:
        names, rows = names and ["", *names], [[key, *row] for key, row in zip(keys, rows, strict=False)]
    return [names, *rows] if names else rows


def _flat(record: Any, depth: int = 0) -> dict[str, Any]:
    """The fields of a record and of those inside it. Of two with one name, the first is kept."""
    fields: dict[str, Any] = {}
    for name, value in record.items() if isinstance(record, dict) and depth < DEEPEST else ():
        for inner, one in (_flat(value, depth + 1) if isinstance(value, dict) else {name: value}).items():
            fields.setdefault(inner, one)
    return fields


def _are_names(items: list[Any], count: int) -> bool:
    return len(items) == count and all(isinstance(item, str) and not item[:1].isdigit() for item in items)


def _nearest(found: list[tuple[Path, Any]], path: Path) -> Any:
    def shared_keys(other: Path) -> int:
        return len(list(takewhile(bool, map(str.__eq__, path, other))))

    return max(found, key=lambda pair: shared_keys(pair[0]), default=((), None))[1]


def _ticker_in(path: Path) -> str:
    return next((key for key in reversed(path) if TICKER.fullmatch(key) and not key.isdigit()), "")


def _last_name(path: Path) -> str:
    return next((key for key in reversed(path) if not key.isdigit()), "")


def _text_of(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON may spell half of a character
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(value).removesuffix(".0") if is_number else ""
