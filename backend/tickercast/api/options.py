"""Value a chain of options by the forecast."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Unpack

import numpy as np

from tickercast import library
from tickercast.api.extras import model_loader
from tickercast.api.forecast import parse_overrides
from tickercast.forecasts.answers.amounts import Typed, parse_percent
from tickercast.forecasts.answers.results import Answers
from tickercast.forecasts.chains.matching import MatchedChain, match_chain
from tickercast.forecasts.chains.rows import answer_chain
from tickercast.forecasts.chains.text import describe_chain
from tickercast.forecasts.daily_quantiles import LEAST_DAYS
from tickercast.forecasts.horizons import year_of
from tickercast.forecasts.last_bar import from_last_bar, require_history
from tickercast.forecasts.quoted import Overrides, QuotedForecast, quoted
from tickercast.forecasts.spot import from_spot
from tickercast.library import Extra, PricesLike
from tickercast.prices.calendars import iso_date
from tickercast.prices.options import ReadKeywords, ReadOptions, parse_day
from tickercast.prices.read.chains import ChainLike, read_chains
from tickercast.sources.chains import fetch_chain
from tickercast.support.errors import TickercastError, require

Terms = tuple[float | None, str | None]
"""The yearly rate and the style of exercise, where they were typed."""


def options(
    prices: PricesLike | Sequence[PricesLike],
    chain: ChainLike | None = None,
    *,
    until: date | str | None = None,
    model: str = "pretrained",
    spot: Typed | None = None,
    dividend_yield: Typed | None = None,
    interest: Typed | None = None,
    exercise: str | None = None,
    extras: "Extra | Sequence[Extra]" = (),
    **reading: Unpack[ReadKeywords],
) -> Answers:
    """Give a fair value, odds and a verdict for each option in a `chain`, or in its expiry `until`.

    The chain is a file, a frame, or what yfinance's `option_chain` returns. Without one, Yahoo's is fetched.
    `reading` is `as_of`, `earnings` and the like.
    """
    terms, overrides = parse_terms(interest, exercise), parse_overrides(spot, dividend_yield)
    expiry, read = parse_day("until", until), ReadOptions.of(reading)
    forecast, match = forecast_for_chain(prices, chain, expiry, str(model), overrides, extras, read)
    return Answers({forecast.prices.symbol: answer_chain(forecast, match, *terms)}, describe_chain)


def parse_terms(interest: Typed | None, exercise: str | None) -> Terms:
    require("exercise", exercise, exercise in (None, "american", "european"), "american or european")
    return None if interest is None else parse_percent("interest", interest), exercise


def forecast_for_chain(
    prices: PricesLike | Sequence[PricesLike],
    chain: ChainLike | None,
    expiry: date | None,
    model: str,
    overrides: Overrides,
    extras: "Extra | Sequence[Extra]",
    read: ReadOptions,
) -> tuple[QuotedForecast, MatchedChain]:
    """Match a chain with one symbol's prices, and forecast from its price to its last expiry in reach."""
    symbols, series = library.open_inputs(prices, extras, read)
    loaded = library.only(symbols)
    require_history(loaded)

    chains = read_chains(fetch_chain(loaded, expiry) if chain is None else chain, read)
    day = int(np.datetime64(expiry, "D").astype(int)) if expiry else None
    match = match_chain(chains, loaded, overrides.spot, day)
    match = _only_expiry(match, day) if day else match

    days = max([LEAST_DAYS, *(one.horizon for one in match.expiries if one.horizon <= year_of(loaded))])
    predictor = model_loader(series).load(model, loaded, range(1, days + 1))
    forecast = from_last_bar(predictor, loaded)
    if match.spot:
        forecast = from_spot(predictor, forecast, match.spot)
    return quoted(forecast, days, replace(overrides, spot=match.spot)), match


def _only_expiry(match: MatchedChain, day: int) -> MatchedChain:
    if chosen := [expiry for expiry in match.expiries if expiry.day == day]:
        return replace(match, expiries=chosen)
    listed = ", ".join(iso_date(expiry.day) for expiry in match.expiries)
    raise TickercastError(
        f"`until` must be one of the chain's expiries: {listed}. Received: {iso_date(day)}."
    )
