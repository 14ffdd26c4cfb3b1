"""Value one expiry's contracts by the forecast. The twin of web/src/forecasts/chains/expiry.ts."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from tickercast.forecasts.answers.assumptions import Assumptions, assumptions_for, with_markets
from tickercast.forecasts.answers.horizon import HorizonForecast, at_horizon
from tickercast.forecasts.answers.valuation import Quote, Valuation, sign_of, value_options
from tickercast.forecasts.chains.forward import forward_of, with_forward
from tickercast.forecasts.chains.matching import Expiry
from tickercast.forecasts.chains.quotes import flaws_of, pairs_near_money, premiums_of
from tickercast.forecasts.options import DAYS_A_YEAR, Market, Options
from tickercast.forecasts.quoted import QuotedForecast
from tickercast.forecasts.touches import touch_odds
from tickercast.prices.calendars import dates_ahead, day_numbers
from tickercast.prices.chain import CHAINS, Chain
from tickercast.prices.prices import Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats

_FAIR_WITHIN: float = load_spec("options")["fairWithin"]


@dataclass(frozen=True, eq=False)
class ValuedExpiry:
    assumed: Assumptions
    """With the chain's forward price, where it has one."""
    forward: float | None
    """None where no pair gives one. The security's rate and yield then do."""
    valuation: Valuation
    """Its doubts also include noQuote, crossed, stale, and otherDay for a chain days from the prices."""
    p_itm: Floats
    p_touch: Floats
    """The chance that the price reaches the strike by expiry."""


def assumptions_from(
    forecast: HorizonForecast, chain: Chain, expiry: Expiry, interest: float | None, exercise: str | None
) -> tuple[Assumptions, float | None]:
    """What an expiry's options are priced with, and the forward price if its pairs give one."""
    if chain.symbol in CHAINS["indices"]:
        exercise = exercise or "european"
    passed = (pd.Timestamp(chain.day, unit="D") - forecast.origin).days / DAYS_A_YEAR if chain.day else 0
    assumed = with_markets(assumptions_for(forecast, interest, exercise), partial(_seen_later, passed=passed))
    if not (pairs := pairs_near_money(expiry.contracts, chain.day)):
        return assumed, None
    forward = forward_of(pairs, assumed.market, assumed.american)
    return with_markets(assumed, partial(with_forward, forward=forward)), forward


def value_expiry(
    quoted: QuotedForecast, chain: Chain, expiry: Expiry, interest: float | None, exercise: str | None
) -> ValuedExpiry:
    """Value an expiry that the forecast reaches. The forecast must start from the matched chain's `spot`."""
    forecast, contracts = at_horizon(quoted, expiry.horizon), expiry.contracts
    assumed, forward = assumptions_from(forecast, chain, expiry, interest, exercise)
    premiums, kinds = premiums_of(contracts), np.where(contracts.calls, "call", "put")
    quote = Quote(premiums, kind=kinds, bid=contracts.bids, ask=contracts.asks)
    valuation = value_options(forecast, assumed, contracts.strikes, quote)
    options = Options(contracts.calls, contracts.strikes, assumed.american, assumed.market)
    flaws = flaws_of(contracts, chain.day)
    is_outlier = _outliers_in(options, quote.bid_and_ask(premiums), valuation.implied_volatility)
    is_other_day = _sessions_apart(quoted.prices, chain.day) > CHAINS["mostOfHorizonApart"] * expiry.horizon
    doubts = np.select(
        [flaws != "", is_outlier, valuation.doubt != ""],
        [flaws, "stale", valuation.doubt],
        "otherDay" if is_other_day else "",
    )
    below = forecast.chance_under(contracts.strikes)
    return ValuedExpiry(
        assumed,
        forward,
        replace(valuation, doubt=doubts, verdict=np.where(doubts == "", valuation.verdict, "")),
        p_itm=np.where(contracts.calls, 1 - below, below),
        p_touch=touch_odds(forecast.daily, contracts.strikes[:, None])[:, 0],
    )


def _seen_later(market: Market, passed: float) -> Market:
    """Count a market's times from the chain's day, as its own volatilities do, unless it expires that day."""
    if passed >= market.years:
        return market
    dividends = tuple((due - passed, amount) for due, amount in market.dividends if due > passed)
    return replace(market, years=market.years - passed, dividends=dividends)


def _sessions_apart(prices: Prices, day: int | None) -> float:
    """The trading days that only one of the chain and the forecast covers. The chain's own is half over."""
    if day is None:
        return 0
    coming = day_numbers(dates_ahead(prices, CHAINS["mostDaysApart"]).dates)
    return float((day_numbers(prices.dates) > day).sum() + (coming < day).sum() + (day in coming) / 2)


def _outliers_in(options: Options, quotes: Floats, volatilities: Floats) -> Bools:
    """The quotes that stand far above or below both their neighbours, as one from an earlier hour does."""
    usual = volatilities.copy()
    for kind in (options.calls, ~options.calls):
        rows = np.flatnonzero(kind & ~np.isnan(volatilities))
        usual[rows[1:-1]] = np.median(volatilities[np.array([rows[:-2], rows[1:-1], rows[2:]])], axis=0)
    apart: Bools = np.abs(volatilities / usual - 1) > _FAIR_WITHIN
    apart[apart] = sign_of(options.take(apart), quotes[:, apart], usual[apart]) != 0
    return apart
