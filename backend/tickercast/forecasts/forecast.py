"""What a predictor returns, and the table that users get from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tickercast.forecasts import distribution
from tickercast.forecasts.contract import LEVELS
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ODDS_COLUMNS = ["p_down", "p_flat", "p_up"]
QUANTILE_COLUMNS = [f"q{level:g}" for level in LEVELS]


@dataclass(frozen=True, eq=False)
class Forecast:
    """One model's forecasts for one symbol, made at the close of each row in `origins`."""

    model: str
    prices: Prices
    origins: Ints
    quantiles: Floats
    """(origins, days ahead, levels), as log returns. NaN from a classifier."""
    class_odds: Floats | None = None
    """(origins, days ahead, 3) from a classifier, which gives the odds alone."""
    notes: tuple[str, ...] = ()

    @property
    def days(self) -> int:
        return int(self.quantiles.shape[1])

    @property
    def outputs(self) -> Floats:
        """What the model itself gave: the quantiles, or a classifier's odds."""
        return self.quantiles if self.class_odds is None else self.class_odds

    def odds(self, horizon: int | Ints) -> Floats:
        """(origins, 3), or (origins, horizons, 3): the chances of down, flat and up that many days on."""
        if self.class_odds is not None:
            return self.class_odds[:, horizon - 1]
        return distribution.odds(self.quantiles[:, horizon - 1].astype(float))

    def to_frame(self, horizons: Sequence[int] | None = None) -> pd.DataFrame:
        """A row per origin and day ahead, with quantiles as prices on the scale of the quoted close."""
        return pd.DataFrame(self.columns(horizons))

    def columns(self, horizons: Sequence[int] | None = None) -> dict[str, NDArray[Any]]:
        """Those of `to_frame`, as arrays, which are far quicker to join for a market's symbols."""
        ahead = np.array([day for day in horizons or range(1, self.days + 1) if day <= self.days])
        rows = np.repeat(self.origins, len(ahead))
        days = np.tile(ahead, len(self.origins))
        closes = self.prices.bars["close"].to_numpy()[rows]
        dates = self.prices.dates.to_numpy()
        if (rows + days).max() >= len(dates):
            dates = np.append(dates, dates_ahead(self.prices, self.days).dates)
        odds = self.odds(ahead).reshape(len(rows), -1)
        log_returns = self.quantiles[:, ahead - 1].reshape(len(rows), -1).astype(float)
        return {
            "symbol": np.full(len(rows), self.prices.symbol, object),
            "origin": dates[rows],
            "horizon": days,
            "date": dates[rows + days],
            "origin_close": closes,
            **dict(zip(ODDS_COLUMNS, odds.T, strict=True)),
            **dict(zip(QUANTILE_COLUMNS, closes * np.exp(log_returns).T, strict=True)),
        }

    def plot(self) -> "Figure":
        """The recent history, with the fan of the last origin ahead of it."""
        from tickercast.forecasts.plot import plot_fans

        return plot_fans([self])


class Predictor(Protocol):
    """Anything that forecasts: a network or a baseline."""

    @property
    def name(self) -> str: ...

    @property
    def cutoff(self) -> pd.Timestamp | None:
        """The last date that fitting touched, for any symbol. None if nothing was fitted in advance."""

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        """Forecast from each of the rows `origins`, in rising order, seeing no row after it."""
