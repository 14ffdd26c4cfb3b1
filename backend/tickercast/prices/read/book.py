"""The symbols that some files hold, each put together and cleaned only when it is looked up."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from tickercast.prices.calendars import frame_of
from tickercast.prices.history import History
from tickercast.prices.messages import refusal, some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.read.unfinished import without_unfinished
from tickercast.support.arrays import Floats, Ints
from tickercast.support.lazy import Lazy


@dataclass(frozen=True)
class Part:
    """What one table has of one symbol."""

    days: Ints
    numbers: dict[str, Floats]
    source: str
    name: str = ""
    currency: str = ""
    repairs: list[Repair] = field(default_factory=list)


Parts = Iterable[tuple[str, Callable[[], Part]]]


class Book(Lazy[Prices]):
    def __init__(self, parts: Parts, name: str, options: ReadOptions, saved: float = 0) -> None:
        """`saved` is the Unix time at which the prices were taken, if that is known."""
        self._parts: dict[str, list[Callable[[], Part]]] = {}
        for symbol, part in parts:
            self._parts.setdefault(symbol, []).append(part)
        if not self._parts:
            raise refusal("noRows", name=name)
        if options.symbol:
            self._parts = self._only(options.symbol, name)
        self._raw = {symbol: partial(_raw, symbol, own, saved) for symbol, own in self._parts.items()}
        super().__init__({symbol: partial(_cleaned, raw, options) for symbol, raw in self._raw.items()})

    def raw(self, symbol: str) -> History:
        return self._raw[symbol]()

    def _only(self, wanted: str, name: str) -> dict[str, list[Callable[[], Part]]]:
        symbols = list(self._parts)
        if len(symbols) == 1:
            return {wanted: self._parts[symbols[0]]}
        for symbol in [wanted, *symbols]:
            if symbol in self._parts and symbol.upper() == wanted.upper():
                return {symbol: self._parts[symbol]}
        raise refusal("noSuchSymbol", name=name, symbol=wanted, symbols=some_of(symbols[:8], len(symbols)))


def _raw(symbol: str, parts: list[Callable[[], Part]], saved: float) -> History:
    return without_unfinished(_joined(symbol, [part() for part in parts]), saved)


def _cleaned(raw: Callable[[], History], options: ReadOptions) -> Prices:
    return raw().clean(options)


def _joined(symbol: str, parts: list[Part]) -> History:
    roles = dict.fromkeys(role for part in parts for role in part.numbers)
    columns = {
        role: np.concatenate([part.numbers.get(role, np.full(len(part.days), np.nan)) for part in parts])
        for role in roles
    }
    rows = frame_of(columns, np.concatenate([part.days for part in parts]))
    repairs, last = tuple(repair for part in parts for repair in part.repairs), parts[-1]
    return History(symbol, rows, last.name, last.currency, source=last.source, repairs=repairs)
