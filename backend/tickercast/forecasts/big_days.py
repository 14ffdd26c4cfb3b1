"""The coming days on which a model expects unusually large moves, and why."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tickercast.forecasts.contract import BIG_DAY
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats


@dataclass(frozen=True)
class BigDay:
    """One big day, or the biggest of a run of them."""

    horizon: int
    date: dt.date
    size: float
    """Its volatility, as a multiple of an ordinary day's."""
    first: dt.date
    last: dt.date
    """The run's ends."""
    earnings: EarningsDate | None
    """The earnings date that explains it. With none, only the rhythm of past big days suggests it."""

    @property
    def kind(self) -> Literal["known", "likely"]:
        return "known" if self.earnings and self.earnings.is_exact else "likely"


def find_big_days(prices: Prices, multipliers: Floats) -> list[BigDay]:
    """The coming days that are likely to be big, from each one's volatility multiplier.

    A day without a date is a guess at earnings, so what is known to be no stock gets none.
    """
    big = np.flatnonzero(multipliers >= BIG_DAY)
    if not len(big):
        return []
    known_and_coming = prices.dates.values[-1:], dates_ahead(prices, len(multipliers)).dates.values
    dates: list[dt.date] = np.concatenate(known_and_coming).astype("datetime64[D]").tolist()
    found = []
    for run in np.split(big + 1, np.flatnonzero(np.diff(big) > 1) + 1):
        peak = int(run[multipliers[run - 1].argmax()])
        # Earnings after the close move the next day, so the day before the run counts too.
        since, until = str(dates[run[0] - 1]), str(dates[run[-1]])
        earnings = next(
            (one for one in prices.security.earnings if one.first <= until and one.last >= since), None
        )
        found.append(
            BigDay(peak, dates[peak], float(multipliers[peak - 1]), dates[run[0]], dates[run[-1]], earnings)
        )
    may_have_earnings = prices.security.kind in ("stock", "")
    return [day for day in found if day.earnings or may_have_earnings]
