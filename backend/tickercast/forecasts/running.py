"""Run a model's graph over a symbol's windows, whichever runtime holds the graph."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.windows import log_bars, windows, with_holidays
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.arrays import Floats, Ints

BATCH = 256


@dataclass(frozen=True)
class Graph:
    run: Callable[[Floats], Floats]
    """Windows (batch, channels, window) -> (batch, *output_shape)."""
    window: int
    holidays: bool
    output_shape: tuple[int, ...]

    def forecast(self, name: str, prices: Prices, origins: Ints, extras: Sequence[ExtraSeries]) -> Forecast:
        unseen = max(origins.min(initial=len(prices)) - self.window, 0)
        recent = replace(prices, bars=prices.bars.iloc[unseen:])
        bars, ends = log_bars(recent, extras), origins - unseen
        if self.holidays:
            bars, places = with_holidays(bars, recent.dates)
            ends = places[ends]
        every_window = windows(bars, self.window)
        outputs = np.empty((len(origins), *self.output_shape), np.float32)
        for start in range(0, len(ends), BATCH):
            outputs[start : start + BATCH] = self.run(every_window[ends[start : start + BATCH]])
        if outputs.shape[2] == len(LEVELS):
            return Forecast(name, prices, origins, outputs)
        no_quantiles = np.full((*outputs.shape[:2], len(LEVELS)), np.nan)
        return Forecast(name, prices, origins, no_quantiles, outputs.astype(float))
