"""The assets and positions that risk is worked out from. The twin of web/src/risk/assets.ts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tickercast.forecasts.contract import YEAR, YEAR_OF_EVERY_DAY
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.horizons import year_of_days
from tickercast.risk.series import PriceSeries
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError


@dataclass(frozen=True, eq=False, kw_only=True)
class Asset(PriceSeries):
    """Something whose price moves: a security in its own currency, or a currency in the total's."""

    quantiles: Floats
    """(days, levels): the forecast of its total log return, for each day that is within reach."""
    is_currency: bool = False

    @classmethod
    def from_forecast(cls, forecast: Forecast, prices: PriceSeries, days: int) -> "Asset":
        """Keep the first `days` of a forecast from one origin."""
        require_ranges(forecast)
        quantiles = forecast.quantiles_at(np.arange(1, min(days, forecast.days) + 1))[0]
        return cls(prices.days, prices.closes, prices.exchange, quantiles=quantiles)

    @cached_property
    def year(self) -> int:
        """Its trading days in a year."""
        return year_of_days(self.days)

    def quantiles_after(self, horizon: int, year: int) -> Floats:
        """Its forecast after `horizon` of a `year`'s days. Past the model's reach, it widens as √time."""
        days = max(int(horizon * self.year / year + 0.5), 1)
        known = min(days, len(self.quantiles))
        quantiles: Floats = self.quantiles[known - 1] * np.sqrt(days / known)
        return quantiles


@dataclass(frozen=True)
class Position:
    """Money that follows a security, a currency, both or neither. Each is a place among the assets."""

    value: float
    """In the total's currency. Negative for a short, or for borrowed cash."""
    price_asset: int | None = None
    rate_asset: int | None = None

    @property
    def assets(self) -> list[int]:
        return [place for place in (self.price_asset, self.rate_asset) if place is not None]


def year_among(assets: Sequence[Asset]) -> int:
    """The trading days in the year that horizons count: a share's, unless there are only coins."""
    securities = [asset for asset in assets if not asset.is_currency] or assets[:1]
    return min((asset.year for asset in securities), default=YEAR)


def days_needed(horizon: int) -> int:
    """The most days of its own that an asset lives through in a horizon, as a coin does beside a share."""
    return horizon * YEAR_OF_EVERY_DAY // YEAR + 1


def require_ranges(forecast: Forecast) -> None:
    if not forecast.has_ranges:
        raise TickercastError(
            f"{forecast.model} gives only the odds of a move, and not its size. Choose another `model`."
        )
