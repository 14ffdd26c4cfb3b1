"""Value a position of options and shares by the forecast."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Unpack

from tickercast.api.forecast import forecast_each, parse_overrides
from tickercast.api.options import Terms, forecast_for_chain, parse_terms
from tickercast.forecasts.answers.amounts import Typed, parse_money
from tickercast.forecasts.answers.assumptions import assumptions_for
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.answers.legs import parse_legs
from tickercast.forecasts.answers.results import Answer, Answers
from tickercast.forecasts.answers.strategy_text import answer_strategy, describe_strategies
from tickercast.forecasts.chains.expiry import assumptions_from
from tickercast.forecasts.chains.legs import requoted
from tickercast.forecasts.chains.matching import MatchedChain
from tickercast.forecasts.chains.text import notes_on_quotes
from tickercast.forecasts.horizons import DaysAhead
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.library import Extra, PricesLike
from tickercast.prices.calendars import iso_date
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.prices.read.chains import ChainLike
from tickercast.support.errors import require


def strategy(
    prices: PricesLike | Sequence[PricesLike],
    leg: str | Iterable[str],
    *,
    until: date | str | None = None,
    horizon: int | None = None,
    chain: ChainLike | None = None,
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
    sold at the `chain`'s bid or bought at its ask, or else priced at its fair value. A contract is for
    `multiplier` shares: by default the chain's number, or 100. `reading` is `as_of` and the like.
    """
    texts = list(leg) if isinstance(leg, Iterable) and not isinstance(leg, str) else [leg]
    is_text = bool(texts) and all(isinstance(text, str) for text in texts)
    require("leg", texts or "nothing", is_text, 'one text or more, such as "sell put 95 @ 1.20"')
    terms, overrides = parse_terms(interest, exercise), parse_overrides(spot, dividend_yield)
    size = None if multiplier is None else parse_money("multiplier", multiplier)
    ahead, read = DaysAhead(horizon, parse_day("until", until)), ReadOptions.of(reading)
    if chain is None:
        answer = partial(_answer, texts=texts, multiplier=size, terms=terms)
        answers = forecast_each(prices, str(model), ahead, extras, read, answer, overrides, n_jobs)
    else:
        require("until", "nothing", until is not None, "given with `chain`, as one of its expiries")
        quoted, match = forecast_for_chain(prices, chain, ahead.until, str(model), overrides, extras, read)
        answers = {quoted.prices.symbol: _answer_by_chain(quoted, match, texts, size, terms)}
    return Answers(answers, describe_strategies)


def _answer(
    quoted: QuotedForecast, days: int, *, texts: list[str], multiplier: float | None, terms: Terms
) -> Answer:
    forecast = at_horizon(quoted, days)
    legs = parse_legs(texts, forecast.start)
    return answer_strategy(forecast, assumptions_for(forecast, *terms), legs, multiplier)


def _answer_by_chain(
    quoted: QuotedForecast, match: MatchedChain, texts: list[str], multiplier: float | None, terms: Terms
) -> Answer:
    chain, (expiry,) = match.chain, match.expiries
    is_reached = 0 < expiry.horizon <= quoted.days
    require("until", iso_date(expiry.day), is_reached, f"from 1 to {quoted.days} trading days ahead")
    forecast = at_horizon(quoted, expiry.horizon)
    assumed, _ = assumptions_from(forecast, chain, expiry, *terms)
    typed = parse_legs(texts, forecast.start)
    legs = [leg if leg.is_quoted else requoted(leg, expiry.contracts) for leg in typed]
    answer = answer_strategy(forecast, assumed, legs, multiplier or chain.multiplier)
    from_chain = [leg for leg, given in zip(legs, typed, strict=True) if not given.is_quoted]
    return replace(answer, notes=[*answer.notes, *notes_on_quotes(from_chain, expiry.contracts, chain.day)])
