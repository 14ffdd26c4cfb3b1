"""Touch odds against real highs and lows, beside the usual calculator. The twin of web/src/judge/touches.ts.

The prices tried are those that the random walk touches 50, 25 and 10% of the time, on both sides. They are
the same for every model, and neither the model nor the calculator has a hand in choosing them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.paths import Paths, paths_of
from tickercast.forecasts.touches import touch_odds
from tickercast.judge.baselines import walk_spread
from tickercast.prices.prices import Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

_SPEC = load_spec("touches")
_SCORES = np.outer([-1, 1], _SPEC["judgedScores"]).reshape(-1, 1)
_BANDS: list[dict[str, float]] = _SPEC["judgedBands"]
_CALCULATOR_WINDOW: int = _SPEC["calculatorWindow"]
_LEAST_SPREAD = 1e-6
"""A day. A price that never moved is tried a hair away, and not against itself."""


@dataclass(frozen=True, eq=False)
class Touches:
    """What was said of each price tried, and what happened: (prices, origins)."""

    said: Floats
    calculator: Floats
    touched: Bools

    @property
    def briers(self) -> Floats:
        """(2, origins): the mean squared error of the model's odds, and of the calculator's."""
        errors: Floats = ((np.array([self.said, self.calculator]) - self.touched) ** 2).mean(axis=1)
        return errors

    def sums(self) -> dict[str, Floats]:
        """They add up over symbols."""
        return {
            "touch_briers": np.append(self.briers.sum(axis=1), self.touched.shape[1]),
            "touch_bands": np.array([self._in_bands(self.said), self._in_bands(self.calculator)]),
        }

    def _in_bands(self, odds: Floats) -> list[list[float]]:
        bands = [(odds >= band["from"]) & (odds < band["to"]) for band in _BANDS]
        return [[inside.sum(), odds[inside].sum(), self.touched[inside].sum()] for inside in bands]


def touches_of(forecast: Forecast, horizon: int) -> Touches:
    """For a forecast with ranges, all of whose origins have `horizon` rows after them."""
    log_closes, origins, paths = forecast.prices.log_closes, forecast.origins, paths_of(forecast, horizon)
    usual, recent = (
        np.maximum(spread, _LEAST_SPREAD) * np.sqrt(horizon)
        for spread in (walk_spread(log_closes, origins), walk_spread(log_closes, origins, _CALCULATOR_WINDOW))
    )
    levels = _SCORES * usual
    lows, highs = extremes_after(forecast.prices, origins, paths)
    return Touches(
        said=touch_odds(paths, paths.closes * np.exp(levels)),
        calculator=2 * ndtr(-np.abs(levels) / recent),
        touched=np.where(levels < 0, lows.min(axis=1) <= levels, highs.max(axis=1) >= levels),
    )


def extremes_after(prices: Prices, origins: Ints, paths: Paths) -> tuple[Floats, Floats]:
    """(origins, days): each day's low and high as adjusted log returns, or its close where that is all."""
    rows, log_closes = origins[:, None] + np.arange(1, paths.slips.shape[1] + 1), prices.log_closes
    moves, closes = log_closes[rows] - log_closes[origins, None], prices.bars["close"].to_numpy()[rows]
    low, high = (
        np.where(paths.closes_only[:, None], 0, np.log(prices.bars[name].to_numpy()[rows] / closes))
        for name in ("low", "high")
    )
    return moves + np.fmin(low, 0), moves + np.fmax(high, 0)


def touch_scores(sums: dict[str, Any]) -> dict[str, Any]:
    """The scorecard's `touch`, from the totals of `Touches.sums`."""
    (brier, calculator_brier, forecasts), (own, calculator) = sums["touch_briers"], sums["touch_bands"]
    return {
        "forecasts": int(forecasts),
        "brier": brier / forecasts,
        "calculator_brier": calculator_brier / forecasts,
        "vs_calculator": brier / calculator_brier if calculator_brier else None,
        "calibration": _calibration(own),
        "calculator_calibration": _calibration(calculator),
    }


def _calibration(bands: list[list[float]]) -> dict[str, Any]:
    return {
        str(band["near"]): {"count": int(count), "said": said / count, "touched": touched / count}
        for band, (count, said, touched) in zip(_BANDS, bands, strict=True)
        if count
    }
