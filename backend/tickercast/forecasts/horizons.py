"""How far ahead to forecast: a number of trading days or a date, up to a year."""

from dataclasses import dataclass
from datetime import date
from numbers import Real

import pandas as pd

from tickercast.forecasts.contract import DEFAULT_HORIZON, MIN_ROWS, YEAR, YEAR_OF_EVERY_DAY
from tickercast.prices.calendars import dates_ahead, day_numbers, weekdays
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Ints
from tickercast.support.errors import TickercastError
from tickercast.support.plurals import plural

LONGEST_YEAR = 366


def year_of(prices: Prices) -> int:
    """The trading days in a year of this symbol."""
    return year_of_days(day_numbers(prices.dates, MIN_ROWS))


def year_of_days(days: Ints) -> int:
    trades_every_day = len(set(weekdays(days[-MIN_ROWS:]).tolist())) == 7
    return YEAR_OF_EVERY_DAY if trades_every_day else YEAR


def trading_days(name: str, value: object, most: int = YEAR_OF_EVERY_DAY) -> int:
    """The option `name` as a whole number of days. 5.0 is one, and 1.5 and True are not."""
    if isinstance(value, Real) and not isinstance(value, bool) and value in range(1, most + 1):
        return int(float(value))
    raise TickercastError(
        f"`{name}` must be a whole number of trading days from 1 to {most:,}. Received: {value!r}."
    )


def require_year(name: str, prices: Prices, days: int) -> None:
    if days > YEAR and days > (year := year_of(prices)):
        raise TickercastError(
            f"`{name}` must be at most a year, which for {prices.symbol} is {year} trading days. "
            f"Received: {days}."
        )


def beyond_reach(model: str, reach: int) -> str:
    return f"{model} forecasts only {plural(reach, 'trading day')} ahead"


@dataclass(frozen=True)
class DaysAhead:
    """What the user asked for. With neither, it is the default horizon."""

    horizon: int | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.horizon is not None:
            object.__setattr__(self, "horizon", trading_days("horizon", self.horizon))
            if self.until is not None:
                raise TickercastError("Give `horizon` or `until`, not both.")

    def days_for(self, prices: Prices) -> int:
        """The trading days from the last bar. A date without trading stands for the session before it."""
        if self.until is None:
            require_year("horizon", prices, days := self.horizon or DEFAULT_HORIZON)
            return days
        last = prices.dates[-1].date()
        span = (self.until - last).days
        coming = dates_ahead(prices, min(max(span, 1), LONGEST_YEAR + 1)).dates
        days = int(coming.searchsorted(pd.Timestamp(self.until), side="right"))
        if span > LONGEST_YEAR and days > year_of(prices):  # 252 sessions may span over a year.
            raise TickercastError(
                f"`until` must be within a year of the last price of {prices.symbol}, which is from {last}. "
                f"Received: {self.until}."
            )
        if not days:
            raise TickercastError(
                f"`until` must be {coming[0].date()} or later: that is the first trading day after the "
                f"last price of {prices.symbol}. Received: {self.until}."
            )
        return min(days, YEAR_OF_EVERY_DAY)
