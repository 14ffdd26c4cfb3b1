"""Value options by the forecast, and call each overpriced, underpriced or fair.

The twin of web/src/forecasts/answers/valuation.ts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.options import (
    Market,
    Options,
    fair_volatility,
    implied_volatility,
    least_premium,
    premium_at,
)
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

_SPEC = load_spec("options")
_FAIR_WITHIN: float = _SPEC["fairWithin"]
"""A forecast of volatility is no surer than this share of itself, so a smaller difference says nothing."""
_EXPLAINED_WITHIN: float = _SPEC["explainedWithin"]
"""If other dividend days bring the two volatilities this close, they may be the whole of the difference."""
_TOLERANCE: float = _SPEC["premiumTolerance"]
"""Deep in the money, every volatility gives nearly one premium, and this share of it is rounding."""
VERDICTS = np.array(["underpriced", "fair", "overpriced"])

Texts = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Quote:
    """What the market asks: one of a `premium` for one share and an implied `volatility`.

    Each is one value for all strikes, or (strikes,).
    """

    premium: Floats | float | None = None
    volatility: float | None = None
    kind: Texts | str | None = None
    """By default the one that is out of the money."""
    bid: Floats | float = np.nan
    ask: Floats | float = np.nan
    """The two that the premium lies between, where they are known."""

    def bid_and_ask(self, premiums: Floats) -> Floats:
        """(2, strikes). The premium stands in for an unknown one."""
        return np.array([np.fmin(self.bid, premiums), np.fmax(self.ask, premiums)])


@dataclass(frozen=True, eq=False)
class Valuation:
    """Options' fair values and verdicts. Each field is (strikes,)."""

    kind: Texts
    premium: Floats
    implied_volatility: Floats
    fair_premium: Floats
    fair_volatility: Floats
    verdict: Texts
    """Empty where there is a doubt."""
    doubt: Texts
    """Why there is no verdict: impossible, farStrike, guess or dividendDays."""
    breakeven: Floats
    p_profit: Floats
    """A buyer's chance of a profit at expiry."""


def value_options(
    forecast: HorizonForecast, assumed: Assumptions, strikes: Floats, quote: Quote
) -> Valuation:
    """Set the market's price for the option at each strike beside the forecast's."""
    calls = strikes >= forecast.start if quote.kind is None else np.full(len(strikes), quote.kind == "call")
    options = Options(calls, strikes, assumed.american, assumed.market)
    ours = fair_volatility(options, forecast.total_returns)
    is_near = ~forecast.is_far(strikes)
    near, fair_premiums = options.take(is_near), np.full(len(strikes), np.nan)
    fair_premiums[is_near] = premium_at(near, ours[is_near])
    signs, doubts = np.zeros(len(strikes), int), np.where(is_near, "", "farStrike").astype(np.dtype("U16"))
    if quote.premium is None:
        implied = np.full(len(strikes), quote.volatility)
        premiums = premium_at(options, implied)
        signs = volatility_signs(implied, ours)
    else:
        premiums = np.full(len(strikes), quote.premium)
        implied, quotes = implied_volatility(options, premiums), quote.bid_and_ask(premiums)
        signs[is_near], doubts[is_near] = _judge_quotes(near, assumed, quotes[:, is_near], ours[is_near])
        doubts[_is_impossible(options, assumed, quotes)] = "impossible"
    breakevens = np.maximum(strikes + np.where(calls, premiums, -premiums), 0)
    under_breakeven = forecast.chance_under(breakevens)
    return Valuation(
        kind=np.where(calls, "call", "put"),
        premium=premiums,
        implied_volatility=implied,
        fair_premium=fair_premiums,
        fair_volatility=np.where(is_near, ours, np.nan),
        verdict=np.where(doubts == "", VERDICTS[signs + 1], ""),
        doubt=doubts,
        breakeven=breakevens,
        p_profit=np.where(calls, 1 - under_breakeven, under_breakeven),
    )


def volatility_signs(implied: Floats, ours: Floats) -> Ints:
    """1 for an implied volatility that is well above ours, -1 for one well below, or else 0."""
    signs: Ints = (implied > ours * (1 + _FAIR_WITHIN)) * 1 - (implied < ours * (1 - _FAIR_WITHIN))
    return signs


def _judge_quotes(options: Options, assumed: Assumptions, quotes: Floats, ours: Floats) -> tuple[Ints, Texts]:
    """Give each quote's sign (1 for overpriced) and its doubt, which is empty if the sign can be trusted.

    A recent built-in rate is enough to call a premium fair. Calling it wrong must hold at every plausible
    rate, since the rate in an option's price also reflects what its share costs to borrow.
    """

    def signs_in(markets: Sequence[Market], within: float) -> Ints:
        signs = [sign_of(replace(options, market=market), quotes, ours, within) for market in markets]
        return np.reshape(signs, (len(markets), len(ours)))

    plausible = signs_in(assumed.plausible, _FAIR_WITHIN)
    likely = plausible if assumed.likely == assumed.plausible else signs_in(assumed.likely, _FAIR_WITHIN)
    is_fair, signs = (likely == 0).all(axis=0), likely[0]
    doubts = {
        "": is_fair,
        "guess": (plausible != signs).any(axis=0),
        "dividendDays": (signs_in(assumed.other_dividend_days, _EXPLAINED_WITHIN) != signs).any(axis=0),
    }
    return signs, np.select(list(doubts.values()), list(doubts), "")


def sign_of(options: Options, quotes: Floats, ours: Floats, within: float = _FAIR_WITHIN) -> Ints:
    """1 where even the bid is too high for a volatility near ours, -1 where even the ask is too low, or 0."""
    bids, asks = quotes
    above = bids * (1 - _TOLERANCE) > premium_at(options, ours * (1 + within))
    below = asks * (1 + _TOLERANCE) < premium_at(options, ours * (1 - within))
    signs: Ints = above * 1 - below
    return signs


def _is_impossible(options: Options, assumed: Assumptions, quotes: Floats) -> Bools:
    """Whether no volatility gives a premium from the bid to the ask, in any market that could be true."""
    bids, asks = quotes
    markets = (assumed.market, *assumed.plausible, *assumed.other_dividend_days)
    least = np.min([least_premium(replace(options, market=market)) for market in markets], axis=0)
    most = np.where(options.calls, options.market.spot, options.strikes)
    impossible: Bools = (asks * (1 + _TOLERANCE) < least) | (bids >= most)
    return impossible
