"""What a predictor returns, and the table that users get from it."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tickercast.forecasts import distribution
from tickercast.forecasts.big_days import BigDay, find_big_days
from tickercast.forecasts.contract import LEVELS, MEDIAN
from tickercast.forecasts.horizons import beyond_reach
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ODDS_COLUMNS = ["p_down", "p_flat", "p_up"]
QUANTILE_COLUMNS = [f"q{level:g}" for level in LEVELS]

_PER_ORIGIN = ("origins", "quantiles", "class_odds", "sigmas", "multipliers")
_LEAST_VARIANCE = 1e-30


@dataclass(frozen=True, eq=False)
class Forecast:
    """One model's forecasts for one symbol, made at the close of each row in `origins`."""

    model: str
    prices: Prices
    origins: Ints
    quantiles: Floats
    """(origins, horizons, levels), as log returns. NaN from a classifier."""
    class_odds: Floats | None = None
    """(origins, horizons, 3) from a classifier, which gives the odds alone."""
    notes: tuple[str, ...] = ()
    horizons: tuple[int, ...] = ()
    """The trading days ahead that the rows are for, rising. By default 1, 2, 3 and so on."""
    sigmas: Floats | None = None
    """(origins, days): the standard deviation of each coming day's own log return, if the model says."""
    multipliers: Floats | None = None
    """(origins, days): each coming day's sigma over an ordinary day's, if the model says."""

    def __post_init__(self) -> None:
        horizons = self.horizons or range(1, self.quantiles.shape[1] + 1)
        object.__setattr__(self, "horizons", tuple(map(int, horizons)))

    @classmethod
    def of_odds(
        cls, model: str, prices: Prices, origins: Ints, odds: Floats, horizons: tuple[int, ...] = ()
    ) -> "Forecast":
        no_quantiles = np.full((*odds.shape[:2], len(LEVELS)), np.nan)
        return cls(model, prices, origins, no_quantiles, odds, horizons=horizons)

    @classmethod
    def joined(cls, parts: Sequence["Forecast"]) -> "Forecast":
        """One model's forecasts of one symbol from successive origins, as one."""
        return parts[0]._with_each(lambda name: np.concatenate([getattr(part, name) for part in parts]))

    @property
    def days(self) -> int:
        """How many trading days ahead it reaches."""
        return self.horizons[-1]

    @property
    def starts(self) -> Floats:
        """(origins,): the quoted prices that the returns are measured from."""
        return self.prices.column("close")[self.origins]

    @property
    def has_ranges(self) -> bool:
        return self.class_odds is None

    @property
    def outputs(self) -> Floats:
        """What the model itself gave: the quantiles, or a classifier's odds."""
        return self.quantiles if self.class_odds is None else self.class_odds

    def quantiles_at(self, horizon: int | Ints) -> Floats:
        """(origins, levels), or (origins, days, levels): the log returns on any day within reach.

        Between two horizons the median and the shape are linear in days, and the width follows `clock`,
        so earnings widen their own day and none before it.
        """
        days = np.array(horizon, ndmin=1, copy=None)
        upper = self._rows_for(days)
        quantiles = self.quantiles.take(upper, axis=1).astype(float, copy=False)
        if not set(days.tolist()).issubset(self.horizons):
            between = np.take(self.horizons, upper) != days
            quantiles[:, between] = self._interpolated(days[between], upper[between])
        return quantiles if isinstance(horizon, Sized) else quantiles[:, 0]

    def clock(self, days: int) -> Floats:
        """(origins, days): the variance that has built up by each coming day, on any scale."""
        if self.sigmas is None:
            return np.broadcast_to(np.arange(1.0, days + 1), (len(self.origins), days))
        return np.cumsum(np.square(self.sigmas[:, :days], dtype=float) + _LEAST_VARIANCE, axis=1)

    def odds(self, horizon: int | Ints) -> Floats:
        """(origins, 3), or (origins, days, 3): the chances of down, flat and up that many days on."""
        if self.class_odds is not None:
            return self.class_odds[:, self._rows_for(np.asarray(horizon))]
        return distribution.odds(self.quantiles_at(horizon))

    def big_days(self) -> list[BigDay]:
        """The coming days, from the last origin, on which the model expects unusually large moves."""
        if self.multipliers is None:
            return []
        return find_big_days(self.prices.head(self.origins[-1] + 1), self.multipliers[-1, : self.days])

    def take(self, rows: slice | Ints) -> "Forecast":
        """The forecasts from some of the origins, by their positions."""
        return self._with_each(lambda name: getattr(self, name)[rows])

    def up_to(self, days: int) -> Self:
        """The same forecast with a row for every day to this one, and none beyond."""
        every_day = np.arange(1, days + 1)
        return replace(
            self,
            horizons=(),
            quantiles=self.quantiles_at(every_day),
            class_odds=None if self.has_ranges else self.odds(every_day),
            sigmas=None if self.sigmas is None else self.sigmas[:, :days],
            multipliers=None if self.multipliers is None else self.multipliers[:, :days],
        )

    def to_frame(self, horizons: Sequence[int] | None = None) -> pd.DataFrame:
        """A row per origin and day ahead, with quantiles as prices on the scale of the quoted close."""
        return pd.DataFrame(table_of([(self, horizons or self.horizons)]))

    def last_columns(self, ahead: Ints) -> dict[str, NDArray[Any]]:
        """The columns that follow the quantiles in `to_frame`, for these days ahead."""
        return {}

    def plot(self) -> "Figure":
        """The recent history, with the fan of the last origin ahead of it."""
        from tickercast.forecasts.plot import plot_fans  # noqa: PLC0415 (matplotlib is slow)

        return plot_fans([self])

    def _rows_for(self, days: Ints) -> Ints:
        """The first horizon at or after each day."""
        asked = days.ravel().tolist()
        if max(asked) > self.days:
            raise TickercastError(f"{beyond_reach(self.model, self.days)}. Received: {max(asked)}.")
        if min(asked) < 1:
            raise TickercastError(f"A forecast starts 1 trading day ahead. Received: {min(asked)}.")
        rows: Ints = np.array(self.horizons).searchsorted(days)
        return rows

    def _interpolated(self, days: Ints, upper: Ints) -> Floats:
        """The quantiles of days that lie between horizons.

        Before the first horizon, the median starts from zero and the shape is the first's.
        """
        grid, lower = np.array(self.horizons), np.maximum(upper - 1, 0)
        widths = np.sqrt(self.clock(grid[upper].max()))[..., None]
        start = np.where(upper > 0, grid[lower], 0)
        share = ((days - start) / (grid[upper] - start))[:, None]
        before, after = (self.quantiles[:, rows].astype(float) for rows in (lower, upper))
        median_before, median_after = before[..., [MEDIAN]], after[..., [MEDIAN]]
        shape = (1 - share) * (before - median_before) / widths[:, grid[lower] - 1]
        shape += share * (after - median_after) / widths[:, grid[upper] - 1]
        median = (1 - share) * (upper > 0)[:, None] * median_before + share * median_after
        quantiles: Floats = median + shape * widths[:, days - 1]
        return quantiles

    def _with_each(self, make: Callable[[str], Any]) -> "Forecast":
        return replace(self, **{name: make(name) for name in _PER_ORIGIN if getattr(self, name) is not None})


def table_of(wanted: Sequence[tuple[Forecast, Sequence[int]]]) -> dict[str, NDArray[Any]]:
    """The columns of `to_frame`, for forecasts that each have their days ahead. The sums take one pass."""
    reached = [
        (forecast, np.array([day for day in days if day <= forecast.days])) for forecast, days in wanted
    ]
    columns = _stacked([_rows_of(forecast, ahead) for forecast, ahead in reached])
    quantiles = columns.pop("quantiles")
    odds = columns.pop("odds") if "odds" in columns else distribution.odds(quantiles)
    prices = columns.pop("start") * np.exp(quantiles.T, order="C")
    columns |= dict(zip([*ODDS_COLUMNS, *QUANTILE_COLUMNS], [*odds.T, *prices], strict=True))
    return columns | _stacked([forecast.last_columns(ahead) for forecast, ahead in reached])


def _stacked(parts: Sequence[dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _rows_of(forecast: Forecast, ahead: Ints) -> dict[str, NDArray[Any]]:
    rows, ends = forecast.origins.repeat(len(ahead)), (forecast.origins[:, None] + ahead).ravel()
    dates = forecast.prices.dates.values
    if ends.max() >= len(dates):
        dates = np.concatenate([dates, dates_ahead(forecast.prices, int(ahead.max())).dates.values])
    return {
        "symbol": np.array([forecast.prices.symbol], object).repeat(len(rows)),
        "origin": dates[rows],
        "horizon": ends - rows,
        "date": dates[ends],
        "origin_close": forecast.prices.column("close")[rows],
        "start": forecast.starts.repeat(len(ahead)),
        "quantiles": forecast.quantiles_at(ahead).reshape(len(rows), -1),
    } | ({} if forecast.has_ranges else {"odds": forecast.odds(ahead).reshape(len(rows), -1)})


class Predictor(Protocol):
    """Anything that forecasts: a network or a baseline."""

    @property
    def name(self) -> str: ...

    @property
    def cutoff(self) -> pd.Timestamp | None:
        """The last date that fitting touched, for any symbol. None if nothing was fitted in advance."""

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        """Forecast from each of the rows `origins`, in rising order, seeing no row after it."""
