"""Forecasts that say less than ours do: a point, an interval or some quantiles, on some days only."""

from dataclasses import dataclass, field, replace

import numpy as np

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.running import at_common_levels
from tickercast.judge.losses import band_edges
from tickercast.judge.rules import BANDS
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Bools, Floats, Ints

FEWEST_FOR_ODDS = 5
"""Levels, from 10% to 90% at least. Odds read off fewer would be our guess at the shape, not the model's."""


@dataclass(frozen=True, eq=False)
class StatedForecast(Forecast):
    """A forecast from outside, as its maker stated it.

    It is scored at just its own horizons and levels. `quantiles` only fills in between them.
    """

    levels: tuple[float, ...] = ()
    stated: Floats = field(default_factory=lambda: np.empty(0))
    """(origins, horizons, levels), as log returns. NaN where it made no forecast."""

    @classmethod
    def of(
        cls,
        model: str,
        prices: Prices,
        origins: Ints,
        horizons: tuple[int, ...],
        levels: tuple[float, ...],
        stated: Floats,
    ) -> "StatedForecast":
        """Make one from the stated numbers. With no `levels`, `stated` holds a classifier's odds."""
        if len(levels) > 1:
            quantiles = at_common_levels(_uncrossed(stated, levels.index(0.5)), levels)
        else:
            quantiles = (stated[..., :1] if levels else np.nan * stated[..., :1]).repeat(len(LEVELS), axis=-1)
        odds = None if levels else stated
        return cls(model, prices, origins, quantiles, odds, horizons=horizons, levels=levels, stated=stated)

    def take(self, rows: slice | Ints) -> "StatedForecast":
        odds = None if self.class_odds is None else self.class_odds[rows]
        parts = {name: getattr(self, name)[rows] for name in ("origins", "quantiles", "stated")}
        return replace(self, class_odds=odds, **parts)

    def has_forecasts(self, horizon: int) -> Bools:
        return np.asarray(~np.isnan(self.stated[:, self.horizons.index(horizon), 0]))


def is_scored_at(forecast: Forecast, horizon: int) -> bool:
    return horizon in forecast.horizons if isinstance(forecast, StatedForecast) else horizon <= forecast.days


def is_point(forecast: Forecast) -> bool:
    return isinstance(forecast, StatedForecast) and len(forecast.levels) == 1


def gives_odds(forecast: Forecast) -> bool:
    if not isinstance(forecast, StatedForecast) or not (levels := forecast.levels):
        return True
    return len(levels) >= FEWEST_FOR_ODDS and levels[0] <= 0.1 and levels[-1] >= 0.9


def own_quantiles(forecast: Forecast, horizon: int) -> tuple[Floats, Floats]:
    """The levels that the model itself gave, and its (origins, levels) at them."""
    if isinstance(forecast, StatedForecast):
        return np.array(forecast.levels), forecast.stated[:, forecast.horizons.index(horizon)]
    return LEVELS, forecast.quantiles_at(horizon)


def own_bands(forecast: Forecast, horizon: int) -> dict[int, tuple[Floats, Floats]]:
    """By its percent, each band's low and high edges: the `BANDS` within its levels, or its own intervals."""
    levels, quantiles = own_quantiles(forecast, horizon)
    if not gives_odds(forecast):
        pairs = np.argwhere(np.isclose(levels[:, None] + levels, 1) & (levels[:, None] < 0.5))[::-1]
        return {
            round(100 - 200 * levels[low]): (quantiles[:, low], quantiles[:, high]) for low, high in pairs
        }
    lows, highs = band_edges(forecast.quantiles_at(horizon))
    widest = round(200 * min(0.5 - levels[0], levels[-1] - 0.5))
    return {band: (lows[:, at], highs[:, at]) for at, band in enumerate(BANDS) if band <= widest}


def _uncrossed(quantiles: Floats, middle: int) -> Floats:
    """The quantiles in rising order, with the median left where it was."""
    below = np.minimum.accumulate(quantiles[..., middle::-1], axis=-1)[..., :0:-1]
    return np.concatenate([below, np.maximum.accumulate(quantiles[..., middle:], axis=-1)], axis=-1)
