"""Score the year-ahead median of quoted closes, on price files that have both a close and an adjusted close.

python benchmarks/dividends.py FILE...
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import tickercast
from tickercast.forecasts.contract import MEDIAN, YEAR
from tickercast.library import only, open_files
from tickercast.prices.options import ReadOptions
from tickercast.prices.quoted_splits import without_splits

EVERY = 21


def errors(file: str) -> Iterator[dict[str, object]]:
    """Each month's log errors a year on, from the days on which the prices so far showed a schedule."""
    prices = only(open_files([Path(file)], ReadOptions()))
    quoted, adjusted = np.log(without_splits(*prices.columns("close", "adj_close"))), prices.log_closes
    for origin in range(2 * EVERY, len(prices) - YEAR, EVERY):
        [made] = tickercast.forecast(prices.head(origin + 1), horizon=YEAR).values()
        if made.dividends.coming:
            total, moved = made.total_returns[0, -1, MEDIAN], quoted[origin + YEAR] - quoted[origin]
            yield {
                "file": Path(file).name,
                "adjusted": total - (adjusted[origin + YEAR] - adjusted[origin]),
                "quoted": made.quantiles[0, -1, MEDIAN] - moved,
                "quoted, none taken off": total - moved,
            }


if __name__ == "__main__":
    found = pd.DataFrame([row for file in sys.argv[1:] for row in errors(file)]).set_index("file")
    print("Forecasts", found.index.value_counts(), "Mean absolute error", found.abs().mean(), sep="\n\n")
    added = found.drop(columns="adjusted").sub(found["adjusted"], axis=0)
    print("\nThe part of the error that is due to dividends", added.abs().groupby("file").mean(), sep="\n\n")
    print(added.abs().mean())
