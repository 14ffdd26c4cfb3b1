"""Value a position of options and shares by the forecast.

The twin of web/src/forecasts/answers/strategy.ts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.legs import Leg
from tickercast.forecasts.answers.payoff import PriceRange, payoff_of, shares_in
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.distribution import chance_below
from tickercast.forecasts.options import Options, fair_volatility, premium_at
from tickercast.forecasts.touches import touch_odds
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.security import Dividend
from tickercast.prices.units import currency_of, in_wholes


@dataclass(frozen=True)
class PricedLeg:
    """A leg with its prices, which are for one share and in the unit that the prices are quoted in."""

    leg: Leg
    price: float
    """What was typed, or else the fair value."""
    fair_price: float
    p_touch: float
    """NaN for shares."""
    is_far: bool
    """The strike lies past the forecast's outermost quantiles, where its fair value is likely too low."""


@dataclass(frozen=True)
class Strategy:
    """A valued position. Money is for all of it, in `currency`, and a credit is negative."""

    legs: list[PricedLeg]
    multiplier: float
    currency: str
    cost: float
    fair_value: float
    max_profit: float
    max_loss: float
    breakevens: list[float]
    p_profit: float
    p_max_loss: float
    dividends: float
    """What its shares should receive by the expiry. As at a broker, the figures above leave it out."""
    p_profit_with_dividends: float
    assignment: Dividend | None
    """The dividend before which a call that was sold may be exercised early."""
    earnings: EarningsDate | None
    """The next date, which may be after the expiry."""


def value_strategy(
    forecast: HorizonForecast, assumed: Assumptions, legs: Sequence[Leg], multiplier: float
) -> Strategy:
    """Work out a position's cost, limits, odds and fair value, if it is held to the forecast's last day."""
    priced, unit = [_priced(forecast, assumed, leg) for leg in legs], forecast.security.currency
    paid = [one.price for one in priced]
    payoff = payoff_of(legs, paid, multiplier)
    shares = sum(leg.quantity for leg in legs if not leg.is_option)
    dividends = shares * float(forecast.dividends.amounts.sum()) + 0.0
    fair_value = sum(shares_in(one.leg, multiplier) * one.fair_price for one in priced)
    sells_calls = assumed.american and any(leg.kind == "call" and leg.quantity < 0 for leg in legs)
    due = (one for one in forecast.dividends.coming if one.date <= f"{forecast.date:%Y-%m-%d}")
    ahead = (one for one in forecast.security.earnings if one.timing(forecast.origin) != "before")
    return Strategy(
        legs=priced,
        multiplier=multiplier,
        currency=currency_of(unit),
        cost=in_wholes(payoff.cost, unit),
        fair_value=in_wholes(fair_value, unit),
        max_profit=in_wholes(payoff.max_profit, unit),
        max_loss=in_wholes(payoff.max_loss, unit),
        breakevens=payoff.breakevens,
        p_profit=_chance_in(forecast, payoff.ranges_where(1)),
        p_max_loss=_chance_in(forecast, payoff.worst_ranges()),
        dividends=in_wholes(dividends, unit),
        p_profit_with_dividends=_chance_in(
            forecast, payoff_of(legs, paid, multiplier, dividends).ranges_where(1)
        ),
        assignment=next(due, None) if sells_calls else None,
        earnings=next(ahead, None),
    )


def _priced(forecast: HorizonForecast, assumed: Assumptions, leg: Leg) -> PricedLeg:
    if not leg.is_option:
        return PricedLeg(leg, leg.price or forecast.start, forecast.start, math.nan, is_far=False)
    strikes = np.array([leg.strike])
    option = Options(np.array([leg.kind == "call"]), strikes, assumed.american, assumed.market)
    price = fair = float(premium_at(option, fair_volatility(option, forecast.total_returns))[0])
    if leg.volatility is not None:
        price = float(premium_at(option, np.array([leg.volatility]))[0])
    below = _chance_in(forecast, [(0, leg.strike)])
    return PricedLeg(
        leg,
        price=price if leg.price is None else leg.price,
        fair_price=fair,
        p_touch=float(touch_odds(forecast.daily, strikes)[0]),
        is_far=min(below, 1 - below) < LEVELS[0],
    )


def _chance_in(forecast: HorizonForecast, ranges: Sequence[PriceRange]) -> float:
    """The chance that the price at expiry lies in one of these ranges, which don't overlap."""

    def under(price: float) -> float:
        if price in (0, math.inf):
            return float(price > 0)
        return float(chance_below(forecast.daily.quantiles[0, -1], math.log(price / forecast.start)))

    return math.fsum(under(high) - under(low) for low, high in ranges)
