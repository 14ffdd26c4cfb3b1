"""A user's own predictor, whose answer may be a plain array."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.horizons import trading_days
from tickercast.judge.external.forecast import ExternalForecast
from tickercast.prices.options import parse_day
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

PARTS = ("name", "cutoff", "predict")
LARGEST_TYPICAL_MOVE = 0.25
"""In logs, at the nearest horizon, for each root of a day. A larger typical median is a price."""


@dataclass(frozen=True, eq=False)
class CustomPredictor:
    name: str
    given: Any

    def __getattr__(self, name: str) -> Any:
        """What else the judge shows of a model, such as `seconds`."""
        if name.startswith("_") or name == "given":  # asked for by pickle, before there is one
            raise AttributeError(name)
        return getattr(self.given, name)

    @property
    def cutoff(self) -> pd.Timestamp | None:
        day = parse_day("cutoff", self.given.cutoff)
        return pd.Timestamp(day) if day else None

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        answer = self.given.predict(prices, origins)
        if isinstance(answer, Forecast):
            if not np.array_equal(answer.origins, origins):
                raise TickercastError(f"{self.name}.predict must forecast from just the origins it is given.")
            return answer
        values = self._array(answer, len(origins))
        levels = (0.5,) if values.ndim < 3 else self._levels()
        values = values.reshape(len(origins), -1, 1) if values.ndim < 3 else values
        listed = getattr(self.given, "horizons", range(1, values.shape[1] + 1))
        horizons = tuple(trading_days(f"{self.name}.horizons", day) for day in np.ravel(listed).tolist())
        if values.shape[1:] != (len(horizons), len(levels)) or (np.diff(horizons) <= 0).any():
            raise self._refusal(
                f"shape {np.shape(answer)}, for the horizons {horizons} and {len(levels)} levels"
            )
        typical = np.median(np.abs(values[:, 0, levels.index(0.5)]))
        if typical > LARGEST_TYPICAL_MOVE * horizons[0] ** 0.5:
            raise self._refusal(f"numbers near {typical:.4g}, which look like prices or percentages")
        if np.array_equal(levels, LEVELS):
            return Forecast(self.name, prices, origins, np.sort(values), horizons=horizons)
        return ExternalForecast.of(self.name, prices, origins, horizons, levels, values)

    def _array(self, answer: object, origins: int) -> Floats:
        try:
            values = np.asarray(answer, float)
        except (TypeError, ValueError):
            raise self._refusal(type(answer).__name__) from None
        if not (1 <= values.ndim <= 3 and len(values) == origins and values.size):
            found = f"shape {values.shape}" if values.ndim else type(answer).__name__
            raise self._refusal(f"{found}, when asked for {origins:,} of the origins")
        return values

    def _levels(self) -> tuple[float, ...]:
        levels = np.round(np.ravel(getattr(self.given, "levels", LEVELS)).astype(float), 6)
        if 0.5 not in levels or (np.diff(levels, prepend=0, append=1) <= 0).any():
            raise TickercastError(
                f"{self.name}.levels must rise between 0 and 1, and include 0.5. Received: {levels.tolist()}."
            )
        return tuple(levels.tolist())

    def _refusal(self, received: str) -> TickercastError:
        return TickercastError(
            f"{self.name}.predict must return log returns from each origin's close, as an array of shape "
            "(origins, horizons), or (origins, horizons, levels) for quantiles. The attributes horizons and "
            f"levels list those, in rising order. Received: {received}."
        )
