"""Find the rows from which a backtest would forecast with later knowledge.

The twin of web/src/prices/hindsight.ts.
"""

import numpy as np

from tickercast.prices.clean.splits import RECENT
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Ints


def without_hindsight(prices: Prices, origins: Ints) -> Ints:
    """Leave out the days on which a doubtful split, now undone, was still recent and so was kept."""
    for repair in prices.repairs:
        if repair.kind == "split" and repair.doubtful:
            since = origins - np.searchsorted(prices.dates, np.datetime64(repair.date))
            origins = origins[(since < 0) | (since >= RECENT)]
    return origins
