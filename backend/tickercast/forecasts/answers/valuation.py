"""Whether an option is overpriced, underpriced or fair.

The twin of web/src/forecasts/answers/valuation.ts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.distribution import chance_below
from tickercast.forecasts.options import (
    Market,
    Options,
    fair_volatility,
    implied_volatility,
    least_premium,
    premium_at,
)
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats

_SPEC = load_spec("options")
_FAIR_WITHIN: float = _SPEC["fairWithin"]
"""A forecast of volatility is no surer than this share of itself, so a smaller difference says nothing."""
_EXPLAINED_WITHIN: float = _SPEC["explainedWithin"]
"""If other dividend days bring the two volatilities this close, they may be the whole of the difference."""
_TOLERANCE: float = _SPEC["premiumTolerance"]
"""Deep in the money, every volatility gives nearly one premium, and this share of it is rounding."""
_VERDICTS = np.array(["underpriced", "fair", "overpriced"])

Texts = NDArray[np.str_]


@dataclass(frozen=True)
class Quote:
    """What the market asks for an option: one of a `premium` for one share and an implied `volatility`."""

    premium: float | None = None
    volatility: float | None = None
    kind: str | None = None
    """By default the one that is out of the money."""


@dataclass(frozen=True, eq=False)
class Valuation:
    """Each is (strikes,)."""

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
    if quote.premium is None:
        implied = np.full(len(strikes), quote.volatility)
        premiums, doubts = premium_at(options, implied), np.full(len(strikes), "")
        signs = (implied > ours * (1 + _FAIR_WITHIN)) * 1 - (implied < ours * (1 - _FAIR_WITHIN))
    else:
        premiums = np.full(len(strikes), quote.premium)
        implied = implied_volatility(options, premiums)
        signs, doubts = _judge_premiums(options, assumed, premiums, ours)
    # Past the outermost quantiles, a premium is paid for crashes and takeovers that no model foresees.
    below = _chance_under(forecast, strikes)
    is_far = np.minimum(below, 1 - below) < LEVELS[0]
    doubts = np.where(is_far & (doubts != "impossible"), "farStrike", doubts)
    breakevens = np.maximum(strikes + np.where(calls, premiums, -premiums), 0)
    under_breakeven = _chance_under(forecast, breakevens)
    return Valuation(
        kind=np.where(calls, "call", "put"),
        premium=premiums,
        implied_volatility=implied,
        fair_premium=np.where(is_far, np.nan, premium_at(options, ours)),
        fair_volatility=np.where(is_far, np.nan, ours),
        verdict=np.where(doubts == "", _VERDICTS[signs + 1], ""),
        doubt=doubts,
        breakeven=breakevens,
        p_profit=np.where(calls, 1 - under_breakeven, under_breakeven),
    )


def _judge_premiums(
    options: Options, assumed: Assumptions, premiums: Floats, ours: Floats
) -> tuple[NDArray[np.int_], Texts]:
    """Give each premium's sign (1 for overpriced) and its doubt, which is empty if the sign can be trusted.

    A recent built-in rate is enough to call a premium fair. Calling it wrong must hold at every plausible
    rate, since the rate in an option's price also reflects what its share costs to borrow.
    """

    def signs_in(markets: Sequence[Market], within: float) -> NDArray[np.int_]:
        signs = [_sign(replace(options, market=market), premiums, ours, within) for market in markets]
        return np.reshape(signs, (len(markets), len(premiums)))

    plausible = signs_in(assumed.plausible, _FAIR_WITHIN)
    likely = plausible if assumed.likely == assumed.plausible else signs_in(assumed.likely, _FAIR_WITHIN)
    is_fair, signs = (likely == 0).all(axis=0), likely[0]
    doubts = {
        "impossible": _is_impossible(options, assumed, premiums),
        "": is_fair,
        "guess": (plausible != signs).any(axis=0),
        "dividendDays": (signs_in(assumed.other_dividend_days, _EXPLAINED_WITHIN) != signs).any(axis=0),
    }
    return signs, np.select(list(doubts.values()), list(doubts), "")


def _sign(options: Options, premiums: Floats, ours: Floats, within: float) -> NDArray[np.int_]:
    """1 for a premium above that of any volatility within this share of ours, -1 for one below, or else 0."""
    above = premiums * (1 - _TOLERANCE) > premium_at(options, ours * (1 + within))
    below = premiums * (1 + _TOLERANCE) < premium_at(options, ours * (1 - within))
    signs: NDArray[np.int_] = above * 1 - below
    return signs


def _is_impossible(options: Options, assumed: Assumptions, premiums: Floats) -> Bools:
    """Whether no volatility gives the premium, in any market that could be true."""
    markets = (assumed.market, *assumed.plausible, *assumed.other_dividend_days)
    least = np.min([least_premium(replace(options, market=market)) for market in markets], axis=0)
    most = np.where(options.calls, options.market.spot, options.strikes)
    impossible: Bools = (premiums * (1 + _TOLERANCE) < least) | (premiums >= most)
    return impossible


def _chance_under(forecast: HorizonForecast, prices: Floats) -> Floats:
    with np.errstate(divide="ignore"):  # A price of zero has no chance.
        return chance_below(forecast.paths.quantiles[0, -1], np.log(prices / forecast.start))
