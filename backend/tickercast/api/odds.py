"""Give the odds of reaching a price, and value an option that is struck there."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from typing import Unpack

from tickercast.api.forecast import forecast_each, parse_overrides
from tickercast.api.options import parse_terms
from tickercast.forecasts.answers.amounts import Typed, parse_money, parse_percent, parse_price
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.answers.odds import OptionQuestion, answer_odds
from tickercast.forecasts.answers.results import Answers, answer_all
from tickercast.forecasts.answers.text import describe_odds
from tickercast.forecasts.answers.valuation import Quote
from tickercast.forecasts.horizons import DaysAhead
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.support.errors import TickercastError, require


def odds(
    prices: PricesLike | Sequence[PricesLike],
    price: Typed | Iterable[Typed],
    *,
    horizon: int | None = None,
    until: date | str | None = None,
    model: str = "pretrained",
    spot: Typed | None = None,
    dividend_yield: Typed | None = None,
    iv: Typed | None = None,
    premium: Typed | None = None,
    kind: str | None = None,
    interest: Typed | None = None,
    exercise: str | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> Answers:
    """Give the odds of touching each `price`, and of closing beyond it, by `horizon` (20) or `until`.

    A price may be relative to the last close, or to `spot`: "-5%". With an implied volatility `iv` or a
    `premium`, an option struck at the price gets a verdict. `reading` is `as_of`, `earnings` and the like.
    """
    listed = price if isinstance(price, Iterable) and not isinstance(price, str) else [price]
    typed = [parse_price("price", each) for each in listed]
    require("price", "nothing", bool(typed), "one price or more")
    option = _parse_option(iv, premium, kind, interest, exercise)
    ahead, overrides = DaysAhead(horizon, parse_day("until", until)), parse_overrides(spot, dividend_yield)
    forecasts = forecast_each(
        prices, str(model), ahead, extras, ReadOptions.of(reading), at_horizon, overrides, n_jobs
    )
    if premium is not None and len(typed) * len(forecasts) > 1:
        raise TickercastError("`premium` is for one option. Name one symbol, and its strike as `price`.")
    return Answers(answer_all(forecasts, partial(answer_odds, typed=typed, option=option)), describe_odds)


def _parse_option(
    iv: Typed | None, premium: Typed | None, kind: str | None, interest: Typed | None, exercise: str | None
) -> OptionQuestion | None:
    if iv is None and premium is None:
        if (kind, interest, exercise) != (None, None, None):
            raise TickercastError(
                "`kind`, `interest` and `exercise` describe an option. Add its `premium` or its `iv`."
            )
        return None
    if iv is not None and premium is not None:
        raise TickercastError("Give `iv` or `premium`, not both.")
    require("kind", kind, kind in (None, "call", "put"), "call or put")
    quote = Quote(
        premium=None if premium is None else parse_money("premium", premium),
        volatility=None if iv is None else parse_percent("iv", iv),
        kind=kind,
    )
    return OptionQuestion(quote, *parse_terms(interest, exercise))
