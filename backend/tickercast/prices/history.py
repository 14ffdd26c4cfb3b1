"""One symbol's rows as a file or a source gave them, before any cleaning."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tickercast.prices.clean import clean
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices, Repair
from tickercast.prices.security import Security

OTHER = "other:"
"""Before the header of a column that holds no price, so that it can't be taken for one."""


@dataclass(frozen=True, eq=False)
class History:
    """One symbol's raw rows.

    `rows` is indexed by date and has any of `COLUMNS`, `split`, and other columns under `OTHER`.
    """

    symbol: str
    rows: pd.DataFrame
    security: Security = Security()
    """Only what a source, a file or the user said. Cleaning adds what the symbol and the dates show."""
    source: str = ""
    repairs: tuple[Repair, ...] = ()
    """What reading the file did or noticed."""

    @classmethod
    def of(cls, prices: Prices) -> "History":
        others = prices.other_columns
        rows = prices.bars if others is None else prices.bars.join(others.add_prefix(OTHER))
        return cls(prices.symbol, rows, prices.security, prices.source)

    def with_security(self, **facts: Any) -> "History":
        """The same history, with these fields of its `Security` changed."""
        return replace(self, security=replace(self.security, **facts))

    def is_listed(self, options: ReadOptions) -> bool:
        """Whether its file gives its symbol, which is then more than a file's name or a typed label."""
        return options.symbol is None and not self.source.upper().startswith(self.symbol.upper())

    def clean(self, options: ReadOptions = ReadOptions()) -> Prices:
        prices = clean(self.symbol, self.rows, options, self.security, self.source)
        repairs, others = (*self.repairs, *prices.repairs), self._other_columns(prices.dates)
        return replace(prices, repairs=repairs, other_columns=others)

    def _other_columns(self, dates: pd.DatetimeIndex) -> pd.DataFrame | None:
        names = self.rows.columns.tolist()
        headers = {name: name.removeprefix(OTHER) for name in names if name.startswith(OTHER)}
        if not headers:
            return None
        rows = self.rows.loc[~self.rows.index.duplicated(keep="last"), list(headers)].reindex(dates)
        return rows.where(np.isfinite(rows)).dropna(axis=1, how="all").rename(columns=headers)
