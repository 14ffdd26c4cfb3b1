"""The odds of reaching each price, and the value of an option struck there, as rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.answers.amounts import TypedPrice
from tickercast.forecasts.answers.assumptions import assumptions_for
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.answers.text import impossible_premium, notes_on_options
from tickercast.forecasts.answers.valuation import Quote, value_options
from tickercast.forecasts.daily_quantiles import joined
from tickercast.forecasts.options import expected_move
from tickercast.forecasts.touches import close_beyond_odds, touch_odds
from tickercast.support.errors import TickercastError


@dataclass(frozen=True)
class OptionQuestion:
    quote: Quote
    interest: float | None
    exercise: str | None


def answer_odds(
    forecasts: Sequence[HorizonForecast], typed: Sequence[TypedPrice], option: OptionQuestion | None
) -> Iterator[Answer | TickercastError]:
    """Give each symbol a row for each price."""
    daily = joined([forecast.daily for forecast in forecasts])
    prices = np.array([[one.price(forecast.start) for forecast in forecasts] for one in typed])
    by_symbol = np.stack([prices, close_beyond_odds(daily, prices), touch_odds(daily, prices)]).T.tolist()
    moves = expected_move(np.array([forecast.total_returns for forecast in forecasts])).tolist()
    for forecast, by_price, move in zip(forecasts, by_symbol, moves, strict=True):
        rows = [
            {
                "symbol": forecast.symbol,
                "origin": forecast.origin,
                "horizon": forecast.horizon,
                "date": forecast.date,
                "price": price,
                "p_close_beyond": beyond,
                "p_touch": touch,
                "origin_close": forecast.origin_close,
                "expected_move": move,
                "volatility": move / forecast.years**0.5,
            }
            for price, beyond, touch in by_price
        ]
        if option:
            yield _with_options(forecast, rows, option)
        else:
            yield Answer(forecast, [row | _last_columns(forecast) for row in rows])


def _with_options(
    forecast: HorizonForecast, rows: list[Row], option: OptionQuestion
) -> Answer | TickercastError:
    assumed = assumptions_for(forecast, option.interest, option.exercise)
    valuation = value_options(forecast, assumed, np.array([row["price"] for row in rows]), option.quote)
    terms = {
        "exercise": "american" if assumed.american else "european",
        "interest": assumed.interest.rate,
        "dividend_yield": np.nan if assumed.dividend_yield is None else assumed.dividend_yield,
    }
    columns = {name: column.tolist() for name, column in vars(valuation).items()}
    doubts = columns.pop("doubt")
    for place, row in enumerate(rows):
        row.update(
            {name: column[place] for name, column in columns.items()} | terms | _last_columns(forecast)
        )
    if "impossible" in doubts:
        return TickercastError(impossible_premium(rows[0]))
    return Answer(forecast, rows, notes_on_options(assumed, doubts))


def _last_columns(forecast: HorizonForecast) -> Row:
    return {"spot": forecast.start, "currency": forecast.security.currency}
