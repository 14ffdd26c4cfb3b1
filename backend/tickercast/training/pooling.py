"""Many symbols' rows as one pool, from which batches are drawn with columns and history hidden."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.windows import CLOSE, HIGH, LOW, OPEN, OWN_CHANNELS, VOLUME, log_bars, with_holidays
from tickercast.networks.volatility import HISTORY
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats
from tickercast.training.examples import following

HIDDEN_COLUMNS = {
    (OPEN, HIGH, LOW, VOLUME): 0.14,
    (OPEN, HIGH, LOW): 0.05,
    (HIGH, LOW, VOLUME): 0.015,
    (HIGH, LOW): 0.02,
    (OPEN, VOLUME): 0.015,
    (OPEN,): 0.02,
    (VOLUME,): 0.04,
}
"""The shares of examples that are made to look like the poorer files that people have."""
ONE_PRICE_A_DAY = 0.02
"""Funds' files repeat the close in every column."""
SHORT_HISTORY = 0.1


class Pool:
    def __init__(self, symbols: Sequence[Prices]) -> None:
        """Each symbol needs more than `MIN_ROWS` rows."""
        self.last_date = max(prices.dates[-1] for prices in symbols)
        gap = np.full((OWN_CHANNELS, HISTORY - 1), MISSING, np.float32)
        bars, origins, outcomes, offset = [], [], [], 0
        for prices in symbols:
            rows = np.arange(MIN_ROWS - 1, len(prices) - 1)
            spaced, places = with_holidays(log_bars(prices), prices.dates)
            bars += [gap, spaced]
            origins.append(offset + places[rows])
            outcomes.append(following(prices.log_closes)[rows].cumsum(axis=1))
            offset += HISTORY - 1 + spaced.shape[1]
        self._windows = sliding_window_view(np.hstack(bars), HISTORY, axis=1).transpose(1, 0, 2)
        self._origins, self._outcomes = np.concatenate(origins), np.concatenate(outcomes)

    def __len__(self) -> int:
        return len(self._origins)

    def draw(self, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Windows (count, channels, HISTORY), and the log returns to each day ahead, NaN if unknown."""
        chosen = random.integers(len(self), size=count)
        bars = self._windows[self._origins[chosen]]
        done = round(count * ONE_PRICE_A_DAY)
        bars[:done, :CLOSE], bars[:done, VOLUME] = bars[:done, CLOSE, None], MISSING
        for columns, share in HIDDEN_COLUMNS.items():
            start, done = done, done + round(count * share)
            bars[start:done, columns] = MISSING
        for example in np.flatnonzero(random.random(count) < SHORT_HISTORY):
            kept = int(np.exp(random.uniform(np.log(MIN_ROWS - 1), np.log(HISTORY))))
            bars[example, :, :-kept] = MISSING
        return bars, self._outcomes[chosen]
