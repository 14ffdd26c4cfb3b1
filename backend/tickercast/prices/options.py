"""The options for reading prices.

It is free of heavy imports, since the command line loads it for `--help`.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from numbers import Integral
from typing import Any, Literal, TypedDict, get_args

from tickercast.prices.security import Security
from tickercast.prices.units import unit_of
from tickercast.support.errors import TickercastError

Splits = Literal["auto", "undo", "keep"]
Join = Literal["ask", "split", "as-is"]
_CHOICES = {
    "day_first": (None, True, False),
    "decimal": (None, ".", ","),
    "splits": get_args(Splits),
    "join": get_args(Join),
}
_YEAR_FIRST = re.compile(r"(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d))(?:[T ]\d\d.*)?")


class ReadKeywords(TypedDict, total=False):
    """`ReadOptions` as the public functions take them."""

    symbol: str | None
    as_of: str | date | None
    day_first: bool | None
    decimal: Literal[".", ","] | None
    columns: Mapping[str, str | int] | None
    splits: Splits
    join: Join
    earnings: Any
    encoding: str | None
    currency: str | None
    lot: int | None


@dataclass(frozen=True)
class ReadOptions:
    symbol: str | None = None
    """The one to take from a file of many, or the name for a file that gives none."""
    as_of: str | date | None = None
    """Later rows are cut before anything is cleaned. However it is given, it is kept as yyyy-mm-dd."""
    day_first: bool | None = None
    """How to read 01/02/2024, for a file that doesn't show it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file that doesn't show it."""
    columns: Mapping[str, str | int] | None = None
    """Headers, or positions from 1, by what they hold: `{"date": "When", "close": 3}`."""
    splits: Splits = "auto"
    """A jump that could be a split or a real move: go by the evidence, `undo` it, or `keep` it."""
    join: Join = "ask"
    """Two histories of a symbol that don't clearly agree: refuse, or join them at a `split`, or `as-is`."""
    earnings: Any = None
    """A date, a range such as `2025-04-28..2025-05-02`, several of those, a file or a frame."""
    encoding: str | None = None
    """Of a text file, such as `shift_jis`, where the guess garbles its words."""
    currency: str | None = None
    """The unit that the prices are in, such as USD or GBp. It overrules the source, file and suffix."""
    lot: int | None = None
    """The number of shares that trade together. It overrules the exchange's usual lot."""

    def __post_init__(self) -> None:
        if self.as_of is not None:
            object.__setattr__(self, "as_of", str(parse_day("as_of", self.as_of)))
        if isinstance(self.symbol, Integral) and not isinstance(self.symbol, bool):
            object.__setattr__(self, "symbol", str(self.symbol))  # as in Mumbai and Tokyo
        if self.symbol is not None and not (isinstance(self.symbol, str) and self.symbol.strip()):
            raise _wrong("symbol", "a name such as AAPL", self.symbol)
        if self.columns is not None and not _names_columns(self.columns):
            raise _wrong("columns", 'headers or positions from 1, like {"close": "Last"}', self.columns)
        if self.currency is not None:
            if not (unit := unit_of(str(self.currency).strip())):
                raise _wrong("currency", "a code such as USD, or GBp for pence", self.currency)
            object.__setattr__(self, "currency", unit)
        if self.lot is not None and not (isinstance(self.lot, Integral) and self.lot >= 1):
            raise _wrong("lot", "a whole number of shares, such as 100", self.lot)
        for name, choices in _CHOICES.items():
            if not isinstance(value := getattr(self, name), Hashable) or value not in choices:
                raise _wrong(name, " or ".join(repr(one) for one in choices if one is not None), value)

    @property
    def security(self) -> Security:
        """What the user said of the security."""
        return Security(currency=self.currency or "", lot=self.lot and int(self.lot))

    @classmethod
    def of(cls, keywords: Mapping[str, Any], others: Iterable[str] = ()) -> "ReadOptions":
        """The options among a function's spare keywords, of which it takes the `others` itself."""
        known = [*others, *cls.__dataclass_fields__]
        for name in keywords.keys() - known:
            raise TickercastError(f"There is no option `{name}`. The options are {', '.join(known)}.")
        return cls(**{name: keywords[name] for name in keywords.keys() & cls.__dataclass_fields__})


def parse_day(option: str, given: object) -> date | None:
    """The day of a date or a time of any type, or of one written year first. 01/02/2024 could be two days."""
    if given is None:
        return None
    if match := _YEAR_FIRST.fullmatch(str(given).strip()):
        with suppress(ValueError):
            return date(*(int(part) for part in match.groups() if part))
    raise _wrong(option, "a date such as 2024-01-31", given)


def _names_columns(columns: object) -> bool:
    return isinstance(columns, Mapping) and all(
        isinstance(role, str) and isinstance(column, str | Integral) and not isinstance(column, bool)
        for role, column in columns.items()
    )


def _wrong(option: str, need: str, given: object) -> TickercastError:
    return TickercastError(f"`{option}` must be {need}. Received: {given!r}.")
