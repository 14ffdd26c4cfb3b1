"""Turn a model's forecast of total return into one of the quoted price, starting at the price now.

The twin of web/src/forecasts/quoted.ts. Dividends come off here and nowhere else.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tickercast.forecasts.daily_quantiles import LEAST_DAYS, DailyQuantiles, daily_quantiles
from tickercast.forecasts.forecast import Forecast
from tickercast.prices.dividends import ExpectedDividends, expected_dividends
from tickercast.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Overrides:
    """What the user says in place of what the prices show."""

    spot: float | None = None
    """The price now, in the unit of the quoted close."""
    dividend_yield: float | None = None


NO_OVERRIDES = Overrides()


@dataclass(frozen=True, eq=False, kw_only=True)
class QuotedForecast(Forecast):
    """A forecast from the last bar, with a row a day. Its quantiles are the quoted price's, from `start`."""

    spot: float | None
    dividends: ExpectedDividends

    @property
    def starts(self) -> Floats:
        return super().starts if self.spot is None else np.array([self.spot])

    @property
    def start(self) -> float:
        """The price that answers and percentages start from: the spot, or else the last close."""
        return float(self.starts[0])

    @property
    def total_returns(self) -> Floats:
        """(1, days, levels): the log returns with dividends put back, for volatilities and fair values."""
        return self.quantiles + dividend_drops(self.dividends.amounts.cumsum(), self.start)

    def up_to(self, days: int) -> Self:
        dividends = replace(self.dividends, amounts=self.dividends.amounts[:days])
        return replace(super().up_to(days), dividends=dividends)

    def daily(self, horizon: int) -> DailyQuantiles:
        """The quoted price's quantiles for each of the next `horizon` days, with their dividends."""
        return replace(daily_quantiles(self, horizon), dividends=self.dividends.amounts[None, :horizon])

    def last_columns(self, ahead: Ints) -> dict[str, NDArray[Any]]:
        return {
            "spot": np.full(len(ahead), self.start),
            "dividends": self.dividends.amounts.cumsum()[ahead - 1],
        }


def quoted(forecast: Forecast, days: int, overrides: Overrides = NO_OVERRIDES) -> QuotedForecast:
    """Take the expected dividends off a forecast from the last bar, for `days` or as far as it reaches.

    It keeps a few days more where `days` is too few for `daily`. With a spot, give it `spot.from_spot`'s.
    """
    daily = forecast.up_to(min(max(days, LEAST_DAYS), forecast.days))
    start = overrides.spot or float(forecast.starts[0])
    dividends = expected_dividends(forecast.prices, daily.days, overrides.spot, overrides.dividend_yield)
    parts: dict[str, Any] = vars(daily) | {
        "quantiles": daily.quantiles - dividend_drops(dividends.amounts.cumsum(), start)
    }
    return QuotedForecast(**parts, spot=overrides.spot, dividends=dividends)


def dividend_drops(paid: Floats, start: Floats | float) -> Floats:
    """(days,) -> (days, 1): how far the dividends that are paid by each day lower the log price."""
    drops: Floats = (paid / start)[:, None]
    return drops
