"""One symbol's rows as a file or a source gave them, before any cleaning."""

from dataclasses import dataclass, replace

import pandas as pd

from tickercast.prices.clean import clean
from tickercast.prices.earnings import Report
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Prices, Repair


@dataclass(frozen=True, eq=False)
class History:
    """`rows` is indexed by date and has any of `COLUMNS`, and `split`."""

    symbol: str
    rows: pd.DataFrame
    name: str = ""
    currency: str = ""
    calendar: str = ""
    source: str = ""
    repairs: tuple[Repair, ...] = ()
    """What reading the file did or noticed."""
    earnings: tuple[Report, ...] = ()

    @classmethod
    def of(cls, prices: Prices) -> "History":
        about = prices.name, prices.currency, prices.calendar, prices.source
        return cls(prices.symbol, prices.bars, *about, earnings=prices.earnings)

    def clean(self, options: ReadOptions = ReadOptions()) -> Prices:
        prices = clean(
            self.symbol,
            self.rows,
            options,
            name=self.name,
            currency=self.currency,
            calendar=self.calendar,
            source=self.source,
        )
        return replace(prices, repairs=(*self.repairs, *prices.repairs), earnings=self.earnings)
