"""An external forecast, which may be just a point, an interval or a few quantiles, on some days only."""

from dataclasses import dataclass, field, replace

import numpy as np

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.running import at_common_levels
from tickercast.judge.constants import BANDS
from tickercast.judge.losses import band_edges
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Bools, Floats, Ints

FEWEST_FOR_ODDS = 5
"""Levels, from 10% to 90% at least. Odds read off fewer would be our guess at the shape, not the model's."""


@dataclass(frozen=True, eq=False)
class ExternalForecast(Forecast):
    """Another tool's forecast, as it was given.

    It is scored at just its own horizons and levels. `quantiles` only fills in between them.
    """

    levels: tuple[float, ...] = ()
    given: Floats = field(default_factory=lambda: np.empty(0))
    """(origins, horizons, levels), as log returns. NaN where it made no forecast."""

    @classmethod
    def of(
        cls,
        model: str,
        prices: Prices,
        origins: Ints,
        horizons: tuple[int, ...],
        levels: tuple[float, ...],
        given: Floats,
    ) -> "ExternalForecast":
        """Make one from the given numbers. With no `levels`, `given` holds a classifier's odds."""
        if len(levels) > 1:
            quantiles = at_common_levels(_uncrossed(given, levels.index(0.5)), levels)
        else:
            quantiles = (given[..., :1] if levels else np.nan * given[..., :1]).repeat(len(LEVELS), axis=-1)
        odds = None if levels else given
        return cls(model, prices, origins, quantiles, odds, horizons=horizons, levels=levels, given=given)

    def take(self, rows: slice | Ints) -> "ExternalForecast":
        odds = None if self.class_odds is None else self.class_odds[rows]
        parts = {name: getattr(self, name)[rows] for name in ("origins", "quantiles", "given")}
        return replace(self, class_odds=odds, **parts)

    def has_forecasts(self, horizon: int) -> Bools:
        return np.asarray(~np.isnan(self.given[:, self.horizons.index(horizon), 0]))


def is_scored_at(forecast: Forecast, horizon: int) -> bool:
    return (
        horizon in forecast.horizons if isinstance(forecast, ExternalForecast) else horizon <= forecast.days
    )


def is_point(forecast: Forecast) -> bool:
    return isinstance(forecast, ExternalForecast) and len(forecast.levels) == 1


def gives_odds(forecast: Forecast) -> bool:
    if not isinstance(forecast, ExternalForecast) or not (levels := forecast.levels):
        return True
    return len(levels) >= FEWEST_FOR_ODDS and levels[0] <= 0.1 and levels[-1] >= 0.9


def given_quantiles(forecast: Forecast, horizon: int) -> tuple[Floats, Floats]:
    """The levels that the model itself gave, and its (origins, levels) at them."""
    if isinstance(forecast, ExternalForecast):
        return np.array(forecast.levels), forecast.given[:, forecast.horizons.index(horizon)]
    return LEVELS, forecast.quantiles_at(horizon)


def given_bands(forecast: Forecast, horizon: int) -> dict[int, tuple[Floats, Floats]]:
    """Give each band's two edges, by its percent: the `BANDS` that it covers, or else its own intervals."""
    levels, quantiles = given_quantiles(forecast, horizon)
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
