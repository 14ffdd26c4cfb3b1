"""Split the rows into training and validation sets, and pair each origin with the returns that followed."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tickercast.families import HORIZON
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.prices.prices import Prices
from tickercast.settings import Settings
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError

FEWEST_ROWS = 120
TRACK_RECORD_ROWS = 250


class Examples(NamedTuple):
    days: Floats
    """(origins, window, features)"""
    sigmas: Floats
    """(origins, HORIZON), like the two below: each day's, by the model that is corrected."""
    returns: Floats
    """Less the drift that it gave them."""
    known: Floats

    def take(self, rows: Ints | slice) -> "Examples":
        return Examples(*(part[rows] for part in self))


def up_to_cutoff(prices: Prices, settings: Settings) -> Prices:
    """The rows that `train` may touch. The rest become the model's track record."""
    if settings.cutoff is not None:
        if not (rows := prices.rows_up_to(settings.cutoff)):
            raise _too_few_rows(prices.symbol, rows)
        return prices.head(rows)
    if len(prices) < FEWEST_ROWS * 5 // 4:
        raise TickercastError(
            f"{prices.symbol} needs at least {FEWEST_ROWS * 5 // 4} rows to train. Received: {len(prices)}. "
            "Load more history, or use the pretrained model, which needs no training."
        )
    return prices.head(len(prices) - min(TRACK_RECORD_ROWS, len(prices) // 5))


def split(prices: Prices) -> tuple[range, range]:
    """The rows that train, and the last fifth, which is held out to stop early and to calibrate."""
    if len(prices) < FEWEST_ROWS:
        raise _too_few_rows(prices.symbol, len(prices))
    held_out = len(prices) - len(prices) // 5
    return range(MIN_ROWS - 1, held_out), range(held_out - 1, len(prices))


def _too_few_rows(symbol: str, rows: int) -> TickercastError:
    return TickercastError(
        f"{symbol} needs at least {FEWEST_ROWS} rows up to the cutoff to train. "
        f"Received: {rows}. Load more history, or choose a later cutoff."
    )


def following(log_closes: Floats) -> Floats:
    """(rows,) -> (rows, HORIZON): the daily log returns after each row, NaN past the last one.

    Given one segment's closes, no target can reach into the next segment, which is the gap between them.
    """
    returns = np.concatenate([np.diff(log_closes), np.full(HORIZON, np.nan)]).astype(np.float32)
    return sliding_window_view(returns, HORIZON)
