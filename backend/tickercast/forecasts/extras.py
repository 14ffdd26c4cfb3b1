"""Match extra series, such as an index, to a model's names, set their lags, and refuse stale ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import EXTRA_MAX_AGE_DAYS
from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.support.errors import TickercastError


def series_called(name: str, given: Sequence[ExtraSeries]) -> ExtraSeries | None:
    """Find a series by name. Case and a leading caret are ignored: a file of ^GSPC is called GSPC.csv."""
    bare = name.lstrip("^").upper()
    return next((series for series in given if series.name.lstrip("^").upper() == bare), None)


def lag_of(prices: Prices, extra: ExtraSeries) -> int:
    """The days from a value's date to the first close that may use it.

    Only the same exchange's prices are known to be out by the close. A stored model keeps the lag that it
    was trained with, unless that would now show it an exchange that closes later.
    """
    if prices.security.exchange and extra.calendar and prices.security.exchange != extra.calendar:
        return 1
    if extra.lag is not None:
        return extra.lag
    return 0 if extra.is_prices and prices.security.exchange and extra.calendar else 1


def with_lags(prices: Prices, extras: Sequence[ExtraSeries]) -> list[ExtraSeries]:
    """The series with their lags fixed, for a model to be trained with and to keep."""
    return [replace(extra, lag=lag_of(prices, extra)) for extra in extras]


def describe_lags(prices: Prices, extras: Sequence[ExtraSeries]) -> list[str]:
    return [describe_lag(extra.name, lag_of(prices, extra)) for extra in extras]


def describe_lag(name: str, lag: int) -> str:
    if lag:
        return f"{name} is used from the day after each of its dates."
    return f"{name} is used on the day of its date, as prices of the same exchange."


def known_on(prices: Prices, extra: ExtraSeries) -> pd.DataFrame:
    """The latest row of `extra` that was known at each close of `prices`."""
    latest = prices.dates - pd.Timedelta(days=lag_of(prices, extra))
    return extra.rows.reindex(latest, method="ffill", tolerance=pd.Timedelta(days=EXTRA_MAX_AGE_DAYS))


def require_current(prices: Prices, extras: Sequence[ExtraSeries]) -> None:
    """Refuse a series that has no recent value at the last close: a model would take it for missing."""
    for extra in extras:
        if np.isnan(known_on(prices, extra)["value"].iloc[-1]):
            dates = extra.rows.index
            span = f"runs from {dates[0].date()} to {dates[-1].date()}" if len(dates) else "starts later"
            raise TickercastError(
                f"This model needs {extra.name} up to {prices.dates[-1].date()}, but that series {span}. "
                "Give a current one with `extras`."
            )
