"""Score touch odds against real highs and lows, beside a calculator that uses recent volatility.

The twin of web/src/judge/touches.ts.

The prices tried are those that the random walk touches 50, 25 and 10% of the time, on both sides. They are
the same for every model, and neither the model nor the calculator has a hand in choosing them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from tickercast.forecasts.daily_quantiles import DailyQuantiles, daily_quantiles
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.touches import touch_odds
from tickercast.judge.baselines import walk_volatility
from tickercast.judge.constants import WALK_WINDOW
from tickercast.prices.prices import Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

_SPEC = load_spec("touches")
_Z_SCORES = np.outer([-1, 1], _SPEC["judgedZScores"]).reshape(-1, 1)
TOUCH_BANDS: dict[str, list[float]] = _SPEC["judgedBands"]
"""The odds that count as near each percentage."""
_JUDGED_EVERY: int = _SPEC["judgedEvery"]
"""The fewest days between origins. Trying each day at a horizon of one would slow a backtest by a tenth."""
_CALCULATOR_WINDOW: int = _SPEC["calculatorWindow"]
_LEAST_VOLATILITY = 1e-6
"""A day. A price that never moved is tried a hair away, which the calculator too then rules out."""


@dataclass(frozen=True, eq=False)
class Touches:
    """The model's and the calculator's odds of each price tried, and what happened: (prices, origins)."""

    predicted: Floats
    calculator: Floats
    touched: Bools

    @property
    def briers(self) -> Floats:
        """(2, origins): the mean squared error of the model's odds, and of the calculator's."""
        errors: Floats = ((np.array([self.predicted, self.calculator]) - self.touched) ** 2).mean(axis=1)
        return errors

    def sums(self) -> dict[str, Floats]:
        """The sums behind the touch scores. They add up over symbols."""
        return {
            "touch_briers": np.append(self.briers.sum(axis=1), self.touched.shape[1]),
            "touch_bands": np.array([self._in_bands(self.predicted), self._in_bands(self.calculator)]),
        }

    def _in_bands(self, odds: Floats) -> Floats:
        """(bands, 3): how many odds lay in each, their sum, and how many of those prices were touched."""
        odds, (lows, highs) = odds.ravel(), np.array([*TOUCH_BANDS.values()]).T[..., None]
        parts = np.array([np.ones(len(odds)), odds, self.touched.ravel()])
        sums: Floats = ((odds >= lows) & (odds < highs)) @ parts.T
        return sums


def spaced_origins(origins: Ints, horizon: int, least: int = _JUDGED_EVERY) -> Ints:
    """The positions of the first origin, and of each next one that starts once the one before has ended."""
    gap, steps = max(horizon, least), np.diff(origins)
    if len(steps) and (steps == steps[0]).all():
        return np.arange(0, len(origins), -(-gap // steps[0]))
    following, kept, place = np.searchsorted(origins, origins + gap).tolist(), [], 0
    while place < len(following):
        kept.append(place)
        place = following[place]
    return np.array(kept)


def touches_of(forecast: Forecast, horizon: int) -> Touches:
    """Try a forecast's touch odds against the real highs and lows.

    It must have ranges, and each origin must have `horizon` rows after them.
    """
    daily, unused = daily_quantiles(forecast, horizon), max(forecast.origins[0] - WALK_WINDOW, 0)
    log_closes, origins = forecast.prices.log_closes[unused:], forecast.origins - unused
    usual = np.maximum(walk_volatility(log_closes, origins), _LEAST_VOLATILITY) * np.sqrt(horizon)
    recent = np.maximum(
        walk_volatility(log_closes, origins, _CALCULATOR_WINDOW), _LEAST_VOLATILITY**2
    ) * np.sqrt(horizon)
    barriers = _Z_SCORES * usual
    lows, highs = extremes_after(forecast.prices, forecast.origins, daily)
    return Touches(
        predicted=touch_odds(daily, daily.closes * np.exp(barriers)),
        calculator=2 * ndtr(-np.abs(barriers) / recent),
        touched=np.where(barriers < 0, lows.min(axis=1) <= barriers, highs.max(axis=1) >= barriers),
    )


def extremes_after(prices: Prices, origins: Ints, daily: DailyQuantiles) -> tuple[Floats, Floats]:
    """(origins, days): each day's low and high as adjusted log returns, or its close where that is all."""
    rows, log_closes = origins[:, None] + np.arange(1, daily.slippages.shape[1] + 1), prices.log_closes
    moves, closes = log_closes[rows] - log_closes[origins, None], prices.column("close")[rows]
    low, high = (
        np.where(daily.closes_only[:, None], 0, np.log(prices.column(name)[rows] / closes))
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
        near: {"count": int(count), "said": said / count, "touched": touched / count}
        for near, (count, said, touched) in zip(TOUCH_BANDS, bands, strict=True)
        if count
    }
