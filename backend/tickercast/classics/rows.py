"""Choose the rows of a history that a recipe runs on."""

from dataclasses import replace
from datetime import date

import pandas as pd

from tickercast.classics.recipes import Classic, bare
from tickercast.forecasts.contract import MIN_ROWS
from tickercast.prices.prices import Prices
from tickercast.support.errors import TickercastError

HOLIDAYS = pd.Timedelta(days=7)
"""A history may start or end this far inside a recipe's dates, and still cover them."""


def choose_rows(prices: Prices, recipe: Classic, start: date | None, end: date | None) -> tuple[Prices, str]:
    """The rows, and a few words on why those."""
    own = _between(prices, recipe.start, recipe.end)
    if start is not None:
        bars, reason = _between(prices, start, end), "the dates asked for"
    elif end is not None:
        bars, reason = _between(prices, None, end).tail(recipe.rows), "the latest up to the date asked for"
    elif _covers(prices, recipe):
        bars, reason = own, "the recipe's dates"
    elif bare(prices.symbol) in map(bare, recipe.symbols) and len(own) >= recipe.rows / 2:
        bars, reason = own, "as much of the recipe's dates as there is"
    else:
        bars, reason = prices.bars.tail(recipe.rows), "the latest, as these prices lack the recipe's dates"
    if len(bars) < MIN_ROWS:
        raise TickercastError(
            f"A recipe needs at least {MIN_ROWS} rows. Received: {len(bars)} of {prices.symbol}, which runs "
            f"from {prices.dates[0].date()} to {prices.dates[-1].date()}. Load more, or change the dates."
        )
    return replace(prices, bars=bars), reason


def _between(prices: Prices, start: date | str | None, end: date | str | None) -> pd.DataFrame:
    first, last = (pd.Timestamp(day) if day else None for day in (start, end))
    return prices.bars.loc[first:last]


def _covers(prices: Prices, recipe: Classic) -> bool:
    starts_in_time = prices.dates[0] <= pd.Timestamp(recipe.start) + HOLIDAYS
    return starts_in_time and prices.dates[-1] >= pd.Timestamp(recipe.end) - HOLIDAYS
