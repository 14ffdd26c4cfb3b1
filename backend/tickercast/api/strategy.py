"""Value a position of options and shares by the forecast."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from typing import Unpack

from tickercast.api.forecast import forecast_each, parse_overrides
from tickercast.forecasts.answers.amounts import Typed, parse_money, parse_percent
from tickercast.forecasts.answers.assumptions import assumptions_for
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.answers.legs import MULTIPLIER, parse_legs
from tickercast.forecasts.answers.results import Answer, Answers
from tickercast.forecasts.answers.strategy import value_strategy
from tickercast.forecasts.answers.strategy_text import describe_strategies, notes_on_strategy, row_of
from tickercast.forecasts.horizons import DaysAhead
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.library import Extra, PricesLike
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.settings import require


def strategy(
    prices: PricesLike | Sequence[PricesLike],
    leg: str | Iterable[str],
    *,
    until: date | str | None = None,
    horizon: int | None = None,
    multiplier: Typed | None = None,
    model: str = "pretrained",
    spot: Typed | None = None,
    dividend_yield: Typed | None = None,
    interest: Typed | None = None,
    exercise: str | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    n_jobs: int | None = None,
    **reading: Unpack[ReadKeywords],
) -> Answers:
    """Give the cost, limits, breakevens, odds and fair value of a position that is held to `until`.

    Each `leg` is text: "sell put 95 @ 1.20", "buy 2 call +10%" or "buy 100 shares". One with no premium is
    priced at its fair value. A contract is for `multiplier` (100) shares. `reading` is `as_of` and the like.
    """
    texts = list(leg) if isinstance(leg, Iterable) and not isinstance(leg, str) else [leg]
    is_text = bool(texts) and all(isinstance(text, str) for text in texts)
    require("leg", texts or "nothing", is_text, 'one text or more, such as "sell put 95 @ 1.20"')
    require("exercise", exercise, exercise in (None, "american", "european"), "american or european")
    answer = partial(
        _answer,
        texts=texts,
        multiplier=MULTIPLIER if multiplier is None else parse_money("multiplier", multiplier),
        interest=None if interest is None else parse_percent("interest", interest),
        exercise=exercise,
    )
    ahead, overrides = DaysAhead(horizon, parse_day("until", until)), parse_overrides(spot, dividend_yield)
    answers = forecast_each(
        prices, str(model), ahead, extras, ReadOptions.of(reading), answer, overrides, n_jobs
    )
    return Answers(answers, describe_strategies)


def _answer(
    quoted: QuotedForecast,
    days: int,
    *,
    texts: list[str],
    multiplier: float,
    interest: float | None,
    exercise: str | None,
) -> Answer:
    forecast = at_horizon(quoted, days)
    assumed = assumptions_for(forecast, interest, exercise)
    valued = value_strategy(forecast, assumed, parse_legs(texts, forecast.start), multiplier)
    return Answer(forecast, [row_of(forecast, valued)], notes_on_strategy(forecast, assumed, valued))
