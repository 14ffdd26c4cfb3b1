"""The symbols that some files hold, each put together and cleaned only when it is looked up."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from tickercast.prices.calendars import frame_of
from tickercast.prices.history import History
from tickercast.prices.messages import refusal, some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.read.facts import Facts, security_of
from tickercast.prices.read.intraday import Numbers, closes_in, is_intraday, to_daily_bars
from tickercast.prices.read.unfinished import without_unfinished
from tickercast.support.arrays import Floats
from tickercast.support.lazy import Lazy


@dataclass(frozen=True)
class Part:
    """What one table has of one symbol."""

    days: Floats
    numbers: Numbers
    source: str
    facts: Facts = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)
    times: Floats | None = None
    """Seconds since each day began."""


Parts = Iterable[tuple[str, Callable[[], Part]]]


class PricePanel(Lazy[Prices]):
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


def _raw(symbol: str, loaders: list[Callable[[], Part]], saved: float) -> History:
    daily: list[Part] = []
    within_days: list[Part] = []
    for part in (load() for load in loaders):
        (within_days if _has_intraday_rows(part) else daily).append(part)
    security = security_of([*(daily or within_days)[-1].facts, ("isin", symbol)])
    if within_days:  # together, since one day's rows may lie in two files
        rows, times = _joined(within_days), np.concatenate([np.asarray(part.times) for part in within_days])
        days, numbers, notes = to_daily_bars(rows.days, times, rows.numbers, symbol, security.exchange)
        daily.insert(0, replace(rows, days=days, numbers=numbers, repairs=rows.repairs + notes))
    whole = _joined(daily)
    frame, repairs = frame_of(whole.numbers, whole.days.astype(np.int64)), tuple(whole.repairs)
    history = History(symbol, frame, security, whole.source, repairs)
    return without_unfinished(history, saved)


def _has_intraday_rows(part: Part) -> bool:
    return part.times is not None and is_intraday(part.days, part.times, closes_in(part.numbers))


def _cleaned(raw: Callable[[], History], options: ReadOptions) -> Prices:
    return raw().clean(options)


def _joined(parts: list[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    roles = dict.fromkeys(role for part in parts for role in part.numbers)
    numbers = {
        role: np.concatenate([part.numbers.get(role, np.full(len(part.days), np.nan)) for part in parts])
        for role in roles
    }
    repairs = list(dict.fromkeys(repair for part in parts for repair in part.repairs))
    return replace(
        parts[-1], days=np.concatenate([part.days for part in parts]), numbers=numbers, repairs=repairs
    )
