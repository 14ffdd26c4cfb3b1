"""Prices for the browser benchmarks."""

import numpy as np
import pandas as pd

from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.security import Security


def made_up(symbol: str, rows: int, end: pd.Timestamp, seed: int) -> Prices:
    random = np.random.default_rng(seed)
    close = 100 * np.exp((0.012 * random.standard_t(5, rows)).cumsum())
    wicks = np.exp(0.01 * random.random((2, rows)))
    columns = [close * wicks[0] / wicks[1], close * wicks[0], close / wicks[1], close, close, 1e6 * wicks[0]]
    dates = pd.bdate_range(end=end, periods=rows, name="date")
    return Prices(
        symbol, pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index=dates), Security(currency="USD")
    )
