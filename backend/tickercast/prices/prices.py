"""One symbol's cleaned daily bars, and the other dated series that a model may see beside them."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from tickercast.prices.security import Security
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

COLUMNS = ("open", "high", "low", "close", "adj_close", "volume")
KNOWN_HEADER: str = load_spec("dividends")["knownHeader"]
"""A column of zeros under it says that the adjusted closes tell nothing of dividends."""


@dataclass(frozen=True)
class Repair:
    """One thing that cleaning did or noticed."""

    kind: str
    date: str
    message: str
    doubtful: bool = False
    """The evidence allowed another reading, so the message belongs beside the forecast."""
    ratio: float = 1.0
    """For a jump, the split that it was weighed as. The site switches readings with it."""


@dataclass(frozen=True, eq=False)
class Prices:
    """Daily bars, oldest first, indexed by `date`, with the 64-bit float `COLUMNS`.

    `close` is as quoted, and `open`, `high`, `low` and `volume` are on its scale; `adj_close` is what
    models see. Both closes are positive in every row. Any other value may be NaN, for unknown.
    """

    symbol: str
    bars: pd.DataFrame
    security: Security = Security()
    """`head` keeps all its earnings dates, since those are announced ahead."""
    source: str = ""
    repairs: tuple[Repair, ...] = ()
    other_columns: pd.DataFrame | None = None
    """The file's other columns of numbers by header, on the dates of `bars`. A model may take some."""

    def __len__(self) -> int:
        return len(self.bars)

    @property
    def dates(self) -> pd.DatetimeIndex:
        return cast(pd.DatetimeIndex, self.bars.index)

    @property
    def log_closes(self) -> Floats:
        return np.log(self.column("adj_close"))

    @property
    def last_closes(self) -> tuple[float, ...]:
        """The last three, as quoted."""
        return tuple(self.column("close")[-3:].tolist())

    def column(self, name: str) -> Floats:
        """One of `COLUMNS`, to read. It takes a tenth of the time of `bars[name]`."""
        return self.columns(name)[0]

    def columns(self, *names: str) -> list[Floats]:
        values, place_of = self.bars.to_numpy(), self.bars.columns.get_loc
        return [values[:, place_of(name)] for name in names]

    def rows_up_to(self, day: dt.date | str) -> int:
        """How many bars were known at the close of that day."""
        return int(self.dates.searchsorted(pd.Timestamp(day), side="right"))

    def head(self, rows: int) -> "Prices":
        """The first `rows` bars: all that was known at the close of the last of them."""
        return self if rows >= len(self) else self._with_each(lambda table: table.iloc[:rows])

    def tail(self, rows: int) -> "Prices":
        """The last `rows` bars and their dividends, copied so that the others can be freed."""
        recent = self._with_each(lambda table: table[-rows:].copy())
        if not (paid := self.security.dividends):
            return recent
        first = f"{recent.dates[0]:%Y-%m-%d}"
        return recent.with_security(dividends=tuple(one for one in paid if one.date >= first))

    def with_security(self, **facts: Any) -> "Prices":
        """The same prices, with these fields of their `Security` changed."""
        return replace(self, security=replace(self.security, **facts))

    def to_frame(self) -> pd.DataFrame:
        """The bars. Their `attrs` say whether two equal closes mean no dividends, for reading them back."""
        frame = self.bars.copy()
        frame.attrs[KNOWN_HEADER] = self.security.dividends == ()
        return frame

    def to_table(self) -> pd.DataFrame:
        """The dates and bars, and then the facts that answers in money need, so that it reads back whole."""
        table, security = self.bars.reset_index(), self.security
        if security.dividends:
            paid = np.array([one.date for one in security.dividends], "datetime64[D]")
            amounts = [one.amount for one in security.dividends]
            rows = np.where(paid >= self.dates.values[0], self.dates.values.searchsorted(paid), len(self))
            table["dividend"] = np.bincount(rows, amounts, len(self))[: len(self)]
        elif security.dividends is None:
            table[KNOWN_HEADER] = 0
        facts = {"currency": security.currency, "lot_size": security.lot}
        return table.assign(**{header: fact for header, fact in facts.items() if fact})

    def _with_each(self, cut: Callable[[pd.DataFrame], pd.DataFrame]) -> "Prices":
        others = None if self.other_columns is None else cut(self.other_columns)
        return replace(self, bars=cut(self.bars), other_columns=others)


@dataclass(frozen=True, eq=False)
class ExtraSeries:
    """An index, a rate or a score: `value` (any sign) and `volume` (NaN if none), indexed by date."""

    name: str
    rows: pd.DataFrame
    calendar: str = ""
    is_prices: bool = False
    """It is an exchange's prices, so each value was known at that day's close."""
    lag: int | None = None
    """The days by which a stored model delays it. None leaves that to the exchanges."""
