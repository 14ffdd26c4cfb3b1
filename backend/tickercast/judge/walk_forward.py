"""Walk-forward validation: each forecast comes from a model that was fitted on earlier rows only."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from tickercast.families import HORIZON
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Ints
from tickercast.support.errors import TickercastError

GAP = HORIZON
"""Rows from a fit's last one to its first origin, so that no move that it learnt overlaps a tested one."""


@dataclass
class WalkForward:
    """A predictor that fits a new model for every `every` rows of origins."""

    name: str
    fit: Callable[[Prices], Predictor]
    every: int
    cutoff: None = None
    fit_seconds: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return float(np.mean(self.fit_seconds))

    def predict(self, prices: Prices, origins: Ints) -> Forecast:
        blocks = np.split(origins, np.flatnonzero(np.diff((origins - origins[0]) // self.every)) + 1)
        parts = [self._fit_before(prices, int(block[0])).predict(prices, block) for block in blocks]
        return replace(Forecast.joined(parts), model=self.name)

    def _fit_before(self, prices: Prices, origin: int) -> Predictor:
        try:
            predictor = self.fit(prices.head(origin + 1 - GAP))
        except TickercastError as error:
            raise TickercastError(
                f"{self.name} could not be fitted on the rows before {prices.dates[origin].date()}, where "
                f"`start` or the length of the history starts the walk. {error}"
            ) from error
        self.fit_seconds.append(getattr(predictor, "seconds", 0.0))
        return predictor


def refuse_look_ahead(predictor: Predictor, prices: Prices, origin: int) -> None:
    """Refuse a user's predictor whose forecast changes when the later rows are cut off."""
    first, again, blind = (
        predictor.predict(known, np.array([origin])) for known in (prices, prices, prices.head(origin + 1))
    )
    if _alike(first, again) and not _alike(first, blind):
        raise TickercastError(
            f"{predictor.name} looks ahead: its forecast for {prices.symbol} from "
            f"{prices.dates[origin].date()} changes when the later rows are taken away. Fit and scale it on "
            "the rows up to each origin."
        )


def _alike(first: Forecast, second: Forecast) -> bool:
    return np.allclose(first.outputs, second.outputs, rtol=0, atol=1e-6, equal_nan=True)
