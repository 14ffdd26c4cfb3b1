"""The part of a symbol's forecast that a question about one horizon needs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import LEVELS, YEAR_OF_EVERY_DAY
from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.distribution import chance_below
from tickercast.forecasts.horizons import year_of
from tickercast.forecasts.options import DAYS_A_YEAR
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.forecasts.text import describe_origin, notes_on
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.dividends import ExpectedDividends
from tickercast.prices.security import Security
from tickercast.support.arrays import Bools, Floats
from tickercast.support.errors import TickercastError


@dataclass(frozen=True, eq=False)
class HorizonForecast:
    """One symbol's forecast up to one horizon. It holds no prices, so that a whole market's fit in memory."""

    symbol: str
    security: Security
    model: str
    origin: pd.Timestamp
    origin_close: float
    date: pd.Timestamp
    horizon: int
    daily: DailyQuantiles
    total_returns: Floats
    """(levels,): the last day's quantiles, with dividends put back."""
    dividends: ExpectedDividends
    trades_every_day: bool
    heading: str
    notes: tuple[str, ...]

    @property
    def years(self) -> float:
        return (self.date - self.origin).days / DAYS_A_YEAR

    @property
    def start(self) -> float:
        """The spot, or else the last close."""
        return float(self.daily.closes[0])

    def chance_under(self, prices: Floats) -> Floats:
        """The chance that the last day closes at or under each price, which may be zero or infinite."""
        with np.errstate(divide="ignore"):
            return chance_below(self.daily.quantiles[0, -1], np.log(prices / self.start))

    def is_far(self, strikes: Floats) -> Bools:
        """Which strikes lie past the outermost quantiles, where a premium pays for what no model foresees."""
        below = self.chance_under(strikes)
        far: Bools = np.minimum(below, 1 - below) < LEVELS[0]
        return far


def at_horizon(forecast: QuotedForecast, days: int) -> HorizonForecast:
    """Keep what the answers need of the next `days` trading days."""
    if not forecast.has_ranges:
        raise TickercastError(
            f"{forecast.model} gives only the odds of down, flat and up, not of a price. "
            "Choose another `model`, such as pretrained."
        )
    prices, daily, shortened = forecast.prices, forecast.daily(days), forecast.up_to(days)
    notes = notes_on(shortened)
    if daily.closes_only[0]:
        notes.append("The prices have no highs and lows, so only a day's close counts as a touch.")
    return HorizonForecast(
        symbol=prices.symbol,
        security=prices.security,
        model=forecast.model,
        origin=prices.dates[-1],
        origin_close=float(prices.column("close")[-1]),
        date=dates_ahead(prices, days).dates[-1],
        horizon=days,
        daily=daily,
        total_returns=shortened.total_returns[0, -1].copy(),
        dividends=shortened.dividends,
        trades_every_day=year_of(prices) == YEAR_OF_EVERY_DAY,
        heading=describe_origin(forecast),
        notes=tuple(notes),
    )
