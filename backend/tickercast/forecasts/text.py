"""Forecasts as a table for people to read."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from tickercast.forecasts.big_days import BigDay
from tickercast.forecasts.contract import DEFAULT_HORIZON
from tickercast.forecasts.forecast import ODDS_COLUMNS, Forecast, table_of
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.prices.calendars import dates_ahead, describe_age
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.messages import DATES_NAMED, some_of
from tickercast.prices.notes import notes_on_prices, with_advice
from tickercast.prices.prices import Prices

DISCLAIMER = "Flat is within ±1% of the starting price. Not investment advice."
HEADERS = ["Date", "Low 10%", "Middle", "High 90%", "Down", "Flat", "Up"]
_NO_SCHEDULE = "The prices show no schedule of dividends, so none come off. Give `dividend_yield` if it pays."


def describe(forecasts: Sequence[QuotedForecast]) -> str:
    """Write one forecast as a table of days, or many side by side at their last day."""
    table = _by_day(forecasts[0]) if len(forecasts) == 1 else _by_symbol(forecasts)
    return "\n".join([table, "", *notes_by_symbol(forecasts), DISCLAIMER])


def notes_by_symbol(forecasts: Sequence[QuotedForecast]) -> list[str]:
    """Each symbol's notes. Many symbols share one line on dividends, since a table has their yields."""
    notes = notes_on if len(forecasts) == 1 else _doubts
    lines = [f"{forecast.prices.symbol}: {note}" for forecast in forecasts for note in notes(forecast)]
    unknown = [forecast.prices.symbol for forecast in forecasts if _lacks_dividends(forecast)]
    if len(forecasts) > 1 and unknown:
        lines.append(f"{some_of(unknown[:DATES_NAMED], len(unknown))}: {_NO_SCHEDULE}")
    return lines


def notes_on(forecast: QuotedForecast) -> list[str]:
    """List what a reader should know before trusting the figures."""
    return [*_doubts(forecast), *_on_dividends(forecast)]


def _doubts(forecast: Forecast) -> list[str]:
    doubts = [with_advice(note) for note in notes_on_prices(forecast.prices)]
    if dates_ahead(forecast.prices, forecast.days).approximate:
        doubts.append("The dates are approximate, since this exchange's holidays are unknown.")
    return [*doubts, *forecast.notes, *_on_big_days(forecast)]


def describe_origin(forecast: QuotedForecast) -> str:
    """Say which price a forecast starts from, and which model made it."""
    prices = forecast.prices
    origin, close = prices.dates[-1].date(), prices.column("close")[-1]
    closed = f"{prices.symbol} closed at {_amount(close, prices)} on {origin}"
    if forecast.spot is None:
        return f"{closed} (last price {describe_age(origin, date.today())}). Model: {forecast.model}."
    now = f"{_amount(forecast.spot, prices)} now ({forecast.spot / close - 1:+.1%})"
    return f"{closed}. The figures start from {now}. Model: {forecast.model}."


def _amount(price: float, prices: Prices) -> str:
    return f"{format_price(price, prices.column('close')[-1])} {prices.security.currency}".strip()


def _lacks_dividends(forecast: QuotedForecast) -> bool:
    return (
        forecast.has_ranges
        and forecast.dividends.basis == "unknown"
        and forecast.prices.security.may_be_share
    )


def _on_dividends(forecast: QuotedForecast) -> list[str]:
    dividends = forecast.dividends
    if _lacks_dividends(forecast):
        return [_NO_SCHEDULE]
    if not (forecast.has_ranges and dividends.yearly_yield):
        return []
    source = "as you gave" if dividends.basis == "typed" else "going by past ones"
    said = f"Dividends of {dividends.yearly_yield:.2%} a year come off the price, {source}"
    if not dividends.coming:
        return [f"{said}, evenly through the year."]
    first = dividends.coming[0]
    return [f"{said}. The next should be {_amount(first.amount, forecast.prices)} around {first.date}."]


def _on_big_days(forecast: Forecast) -> list[str]:
    if forecast.multipliers is not None:
        return [_big_day_words(big) for big in forecast.big_days()]
    origin = forecast.prices.dates[-1].date()
    end = dates_ahead(forecast.prices, forecast.days).dates[-1].date()
    due = [
        one
        for one in forecast.prices.security.earnings
        if one.timing(origin) != "before" and one.timing(end) != "after"
    ]
    return [f"{_earnings_words(one)}, which {forecast.model} doesn't allow for." for one in due[:1]]


def _big_day_words(big: BigDay) -> str:
    size = f"about {big.size:.1f} times as large as an ordinary day's"
    if big.earnings:
        return f"{_earnings_words(big.earnings)}. Expect a move on {big.date} {size}."
    when = f"on {big.date}" if big.first == big.last else f"between {big.first} and {big.last}"
    return f"A big day is likely {when}, going by past quarters. Expect moves {size}."


def _earnings_words(earnings: EarningsDate) -> str:
    if not earnings.is_exact:
        return f"Earnings are expected between {earnings.first} and {earnings.last}"
    time = {"before": ", before the close", "after": ", after the close", "unknown": ""}[earnings.time]
    return f"Earnings are due on {earnings.first}{time}"


def _by_day(forecast: QuotedForecast) -> str:
    days = forecast.to_frame(_days_shown(forecast)).to_dict("records")
    title = describe_origin(forecast)
    return f"{title}\n\n{format_table([[day['horizon'], *_cells(day)] for day in days], ['Day', *HEADERS])}"


def _days_shown(forecast: Forecast) -> list[int]:
    """Each day of the first month, then a day a week or a month, the big days and the last."""
    every = 5 if forecast.days <= 3 * DEFAULT_HORIZON else DEFAULT_HORIZON
    marked = {forecast.days, *(big.horizon for big in forecast.big_days())}
    days = range(1, forecast.days + 1)
    return [day for day in days if day <= DEFAULT_HORIZON or day % every == 0 or day in marked]


def _by_symbol(forecasts: Sequence[QuotedForecast]) -> str:
    rows, last_days = [], pd.DataFrame(table_of([(forecast, [forecast.days]) for forecast in forecasts]))
    for forecast, day in zip(forecasts, last_days.to_dict("records"), strict=True):
        age = describe_age(day["origin"].date(), date.today())
        paid = "-" if forecast.dividends.basis == "unknown" else f"{forecast.dividends.yearly_yield:.1%}"
        rows.append([day["symbol"], _amount(forecast.start, forecast.prices), age, *_cells(day), paid])
    days = " or ".join(map(str, sorted({forecast.days for forecast in forecasts})))
    title = f"Trading day {days} after each last close. Model: {forecasts[0].model}."
    return f"{title}\n\n{format_table(rows, ['Symbol', 'Close', 'Last price', *HEADERS, 'Yield'])}"


def _cells(day: dict[Any, Any]) -> list[str]:
    quantiles = [format_price(day[level], day["origin_close"]) for level in ("q0.1", "q0.5", "q0.9")]
    return [str(day["date"].date()), *quantiles, *(f"{day[name]:.0%}" for name in ODDS_COLUMNS)]


def format_price(value: float, close: float) -> str:
    if np.isnan(value):
        return "-"
    return f"{value:.4g}" if close < 1e-3 else f"{value:,.{max(2, 4 - int(np.floor(np.log10(close))))}f}"


def format_table(rows: list[list[Any]], headers: list[str]) -> str:
    from tabulate import tabulate  # noqa: PLC0415 (slow to import)

    return tabulate(rows, headers, disable_numparse=True, stralign="right")
