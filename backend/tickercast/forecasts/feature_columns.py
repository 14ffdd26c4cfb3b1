"""Turn features, which are other columns of a symbol's own price file, into extra series.

The twin of web/src/forecasts/featureColumns.ts.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tickercast.prices.messages import some_of
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.errors import TickercastError

MOST_NAMED = 12


def feature_names(given: str | Iterable[str]) -> list[str]:
    """The distinct names in a list of headers, or in one text with commas between them."""
    names = (str(name).strip() for name in (given.split(",") if isinstance(given, str) else given))
    return list({name.upper(): name for name in names if name}.values())


def feature_series(prices: Prices, features: Sequence[str]) -> list[ExtraSeries]:
    """Make an extra series of each feature. It has no lag, as a value is known by its own row's close."""
    return [
        ExtraSeries(name, _column(prices, name).dropna().to_frame("value").assign(volume=np.nan), lag=0)
        for name in features
    ]


def unused_columns(prices: Prices, features: Sequence[str]) -> list[str]:
    used = {name.upper() for name in features}
    return [header for header in _headers(prices) if header.upper() not in used]


def up_to_last_features(prices: Prices, features: Sequence[str]) -> Prices:
    """The prices without their last rows, if a feature has run out by then."""
    stale = (_last_value(prices, name) for name in features)
    return prices.head(min([len(prices), *(row + 1 for row, is_current in stale if not is_current)]))


def require_current_features(prices: Prices, features: Sequence[str]) -> None:
    for name in features:
        row, is_current = _last_value(prices, name)
        if not is_current:
            raise TickercastError(
                f"This model needs {name} up to {prices.dates[-1].date()}, but that column of "
                f"{prices.symbol} ends on {prices.dates[row].date()}. "
                "Give or import a file in which it is filled in."
            )


def describe_features(features: Sequence[str]) -> list[str]:
    return [
        f"{name} is used on the day of its row (lag 0), so it must be known by that close."
        for name in features
    ]


def _last_value(prices: Prices, name: str) -> tuple[int, bool]:
    """Find the row of a feature's last value, and whether that is recent enough to be today's."""
    rows = np.flatnonzero(_column(prices, name).reindex(prices.dates).notna())
    return int(rows[-1]), bool(len(prices) - rows[-1] <= np.diff(rows).max(initial=1))


def _headers(prices: Prices) -> list[str]:
    return [] if prices.other_columns is None else list(prices.other_columns.columns)


def _column(prices: Prices, name: str) -> "pd.Series[float]":
    headers = _headers(prices)
    matches = [header for header in headers if header.upper() == name.upper()]
    if prices.other_columns is None or not matches:
        held = some_of(headers[:MOST_NAMED], len(headers)) if headers else "no column of numbers"
        raise TickercastError(
            f"{prices.symbol} has no column {name} for a model to take as a feature. Beside the prices and "
            f"the volume, which every model sees, it has {held}. Give or import a file that has it."
        )
    column = prices.other_columns[name if name in matches else matches[0]]
    if not column.count():
        raise TickercastError(
            f"The column {name} of {prices.symbol} has no numbers up to {prices.dates[-1].date()}. "
            "Fill it in for the earlier rows too."
        )
    return column
