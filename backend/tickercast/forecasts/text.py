"""Forecasts as a table for people to read."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np

from tickercast.forecasts.forecast import ODDS_COLUMNS, Forecast
from tickercast.prices.calendars import dates_ahead, describe_age

DISCLAIMER = "Flat is within ±1% of the last close. Not investment advice."
HEADERS = ["Date", "Low 10%", "Middle", "High 90%", "Down", "Flat", "Up"]


def describe(forecasts: Sequence[Forecast]) -> str:
    """One forecast day by day, or many side by side at their last day."""
    notes = [f"{made.prices.symbol}: {note}" for made in forecasts for note in notes_on(made)]
    table = _by_day(forecasts[0]) if len(forecasts) == 1 else _by_symbol(forecasts)
    return "\n".join([table, "", *notes, DISCLAIMER])


def notes_on(forecast: Forecast) -> list[str]:
    """What a reader should know before trusting the figures."""
    doubts = [repair.message for repair in forecast.prices.repairs if repair.doubtful]
    if dates_ahead(forecast.prices, forecast.days).approximate:
        doubts.append("The dates are approximate, since this exchange's holidays are unknown.")
    return [*forecast.notes, *doubts]


def _by_day(forecast: Forecast) -> str:
    days = forecast.to_frame().to_dict("records")
    prices, origin = forecast.prices, days[0]["origin"].date()
    close = f"{_price(days[0]['origin_close'], days[0]['origin_close'])} {prices.currency}".strip()
    title = (
        f"{prices.symbol} closed at {close} on {origin} (last price {describe_age(origin, date.today())}). "
        f"Model: {forecast.model}."
    )
    return f"{title}\n\n{_table([[day['horizon'], *_cells(day)] for day in days], ['Day', *HEADERS])}"


def _by_symbol(forecasts: Sequence[Forecast]) -> str:
    rows = []
    for forecast in forecasts:
        (day,) = forecast.to_frame([forecast.days]).to_dict("records")
        age = describe_age(day["origin"].date(), date.today())
        rows.append([day["symbol"], _price(day["origin_close"], day["origin_close"]), age, *_cells(day)])
    title = f"Trading day {forecasts[0].days} after each last close. Model: {forecasts[0].model}."
    return f"{title}\n\n{_table(rows, ['Symbol', 'Close', 'Last price', *HEADERS])}"


def _cells(day: dict[Any, Any]) -> list[str]:
    quantiles = [_price(day[level], day["origin_close"]) for level in ("q0.1", "q0.5", "q0.9")]
    return [str(day["date"].date()), *quantiles, *(f"{day[name]:.0%}" for name in ODDS_COLUMNS)]


def _price(value: float, close: float) -> str:
    if np.isnan(value):
        return "-"
    return f"{value:.4g}" if close < 1e-3 else f"{value:,.{max(2, 4 - int(np.floor(np.log10(close))))}f}"


def _table(rows: list[list[Any]], headers: list[str]) -> str:
    from tabulate import tabulate  # Slow to import, and CSV needs none.

    return tabulate(rows, headers, disable_numparse=True, stralign="right")
