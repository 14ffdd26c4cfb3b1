"""The days that holdings share, and their prices on any day. The twin of web/src/risk/series.ts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats, Ints

RULES = load_spec("risk")
OLDEST_PRICE_DAYS: int = RULES["oldestPriceDays"]
"""A holiday week leaves a price this old. An older one says nothing of the day."""
_LEAST_SPLIT: float = load_spec("dividends")["leastSplit"]


@dataclass(frozen=True, eq=False)
class PriceSeries:
    days: Ints
    closes: Floats
    """Adjusted for splits and dividends."""
    exchange: str = ""

    @classmethod
    def of(cls, prices: Prices) -> "PriceSeries":
        # A copy, so that the other columns can be freed.
        return cls(day_numbers(prices.dates), prices.column("adj_close").copy(), prices.security.exchange)

    def close_on(self, days: Ints | int, oldest: int = OLDEST_PRICE_DAYS) -> Floats:
        """The last close by each day. NaN if there is none, or it is more than `oldest` days old."""
        if not len(self.days):
            return np.full(np.shape(days), np.nan)
        rows = np.searchsorted(self.days, days, side="right") - 1
        return np.where((rows >= 0) & (days - self.days[rows] <= oldest), self.closes[rows], np.nan)

    def rows_up_to(self, day: int) -> int:
        return int(np.searchsorted(self.days, day, side="right"))


def overlapping(days: Mapping[int, Ints]) -> tuple[list[int], int]:
    """Choose as many histories as share enough days, and return their keys and their last common day.

    They are those that reach the busiest end, the longest first. Each has at least `MIN_ROWS` days.
    """
    ends = sorted({own[-1] for own in days.values()}, reverse=True)
    reaching = ([key for key, own in days.items() if own[MIN_ROWS - 1] <= end <= own[-1]] for end in ends)
    most = max(reaching, key=len)
    longest_first = sorted(most, key=lambda key: -len(days[key]))
    chosen, common = [], days[longest_first[0]]
    for key in longest_first:
        if len(narrowed := common[np.isin(common, days[key])]) >= MIN_ROWS:
            chosen.append(key)
            common = narrowed
    return chosen, int(common[-1])


def close_of_todays_share(prices: Prices, row: int) -> float:
    """The quoted close of a row, for a share as it is today: later splits apply, but not dividends."""
    close, adjusted = (column[row:] for column in prices.columns("close", "adj_close"))
    steps = np.diff(np.log(close / adjusted))
    return float(close[0] * np.exp(steps[np.abs(steps) > np.log(_LEAST_SPLIT)].sum()))
