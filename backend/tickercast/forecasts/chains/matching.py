"""Check that a chain belongs with some prices, and group it by expiry.

The twin of forecasts/chains/matching.ts.
"""

import re
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from tickercast.forecasts.answers.interest import interest_for
from tickercast.forecasts.chains.quotes import pairs_near_money, premiums_of
from tickercast.forecasts.contract import YEAR_OF_EVERY_DAY
from tickercast.forecasts.horizons import year_of
from tickercast.forecasts.options import DAYS_A_YEAR
from tickercast.prices.calendars import dates_ahead, day_numbers, iso_date
from tickercast.prices.chain import CHAINS, Chain, Contracts
from tickercast.prices.dividends import expected_dividends
from tickercast.prices.messages import refusal, some_of
from tickercast.prices.prices import Prices

_SYMBOLS_NAMED = 5
_SAME_PRICE = 1e-6
"""Prices this close, as a share, differ only by a 32-bit rounding."""


@dataclass(frozen=True, eq=False)
class Expiry:
    day: int
    horizon: int
    """In trading days from the last close. It is 0 once expired, and a year and a day for any later one."""
    contracts: Contracts
    """By strike, each call before its put."""


@dataclass(frozen=True, eq=False)
class MatchedChain:
    chain: Chain
    spot: float | None
    """The price to forecast from, where that is not the last close."""
    expiries: list[Expiry]
    """Earliest first."""


def match_chain(
    chains: list[Chain], prices: Prices, spot: float | None = None, expiry: int | None = None
) -> MatchedChain:
    """Choose the chain that belongs with the prices' last close. It refuses one of another security or week.

    `spot` is the price that the user typed, and `expiry` is for contracts that have none.
    """
    origin, close = int(day_numbers(prices.dates, 1)[0]), float(prices.column("close")[-1])
    named, start = _of_security(chains, prices), spot or close
    facts = {"name": chains[0].name, "symbol": prices.symbol}
    day = min((chain.day or origin for chain in named), key=lambda day: abs(day - origin))
    if abs(day - origin) > CHAINS["mostDaysApart"]:
        key = "laterChain" if day > origin else "earlierChain"
        raise refusal(key, **facts, day=iso_date(day), origin=iso_date(origin))
    if year_of(prices) == YEAR_OF_EVERY_DAY and any(_is_in_coins(chain.contracts, start) for chain in named):
        raise refusal("inCoins", **facts, start=f"{start:.2f}")

    def matched(chain: Chain) -> MatchedChain:
        expiries = _expiries_of(chain, prices, expiry or chain.named_expiry)
        return MatchedChain(chain, chain.spot or _implied_spot(chain, expiries, prices), expiries)

    def price_in(match: MatchedChain) -> float:
        return match.spot or _nearest_possible(start, match.chain.contracts)

    def distance(match: MatchedChain) -> float:
        return abs(float(np.log(price_in(match) / start)))

    match = min((matched(chain) for chain in named if (chain.day or origin) == day), key=distance)
    if distance(match) > np.log(CHAINS["farthestPrice"]):
        what = match.chain.symbol or "a security"
        raise refusal("otherPrice", **facts, what=what, price=f"{price_in(match):.2f}", start=f"{start:.2f}")
    return replace(match, spot=spot or (None if distance(match) < _SAME_PRICE else match.spot))


def _of_security(chains: list[Chain], prices: Prices) -> list[Chain]:
    """The chains that bear the security's symbol. Where names can't tell, as an index has several, all."""
    words = re.findall("[A-Z0-9]+", prices.symbol.upper())
    spellings = {*words, *accumulate(words)}
    if named := [one for one in chains if re.sub(r"\.[A-Z]{2}$|[^A-Z0-9]", "", one.symbol) in spellings]:
        return named
    is_ticker = re.match(CHAINS["ticker"], prices.symbol) and prices.security.kind not in ("index", "future")
    if possible := [chain for chain in chains if not is_ticker or chain.symbol in ("", *CHAINS["indices"])]:
        return possible
    symbols = list(dict.fromkeys(chain.symbol for chain in chains))
    listed = some_of(symbols[:_SYMBOLS_NAMED], len(symbols))
    raise refusal("otherSecurity", name=chains[0].name, symbol=prices.symbol, symbols=listed)


def _is_in_coins(contracts: Contracts, price: float) -> bool:
    """Whether most premiums are too small to be anything but fractions of a coin at this price."""
    premiums = premiums_of(contracts)
    is_small = premiums < min(1, CHAINS["mostPremiumInCoins"] * price)
    return bool(2 * is_small.sum() > (premiums > 0).sum())


def _expiries_of(chain: Chain, prices: Prices, otherwise: int | None) -> list[Expiry]:
    contracts = replace(chain.contracts, expiries=np.nan_to_num(chain.contracts.expiries, nan=otherwise or 0))
    if not contracts.expiries.all():
        raise refusal("noExpiry", name=chain.name)
    contracts = contracts.take(np.lexsort([~contracts.calls, contracts.strikes]))
    sessions = day_numbers(dates_ahead(prices, year_of(prices) + 1).dates)
    return [
        Expiry(
            day,
            0 if day < (chain.day or day) else int(sessions.searchsorted(day, side="right")),
            contracts.take(contracts.expiries == day),
        )
        for day in map(int, np.unique(contracts.expiries))
    ]


def _implied_spot(chain: Chain, expiries: list[Expiry], prices: Prices) -> float | None:
    """The price that the first pairs imply, if it is further from the close than carry explains."""
    rate = interest_for(prices.security.currency, prices.dates[-1].date(), None).rate
    for expiry in expiries:
        if 0 < expiry.horizon <= year_of(prices) and (pairs := pairs_near_money(expiry.contracts, chain.day)):
            years = (expiry.day - day_numbers(prices.dates, 1)[0]) / DAYS_A_YEAR
            paid = expected_dividends(prices, expiry.horizon).amounts.sum()
            spot = float(np.median(pairs.calls - pairs.puts + pairs.strikes * np.exp(-rate * years)) + paid)
            explained = CHAINS["unexplainedMove"]["least"] + CHAINS["unexplainedMove"]["yearly"] * years
            return spot if abs(spot / prices.column("close")[-1] - 1) > explained else None
    return None


def _nearest_possible(start: float, contracts: Contracts) -> float:
    """The price nearest `start` that most premiums allow, as an option is worth what exercising it pays."""
    strikes, premiums = contracts.strikes, premiums_of(contracts)
    # Time value is taken to be under half the strike, which bounds the price on the other side.
    low, high = np.where(
        contracts.calls, [strikes / 2, strikes + premiums], [strikes - premiums, 2 * strikes]
    )
    bounds = np.clip(start, low, high)[~np.isnan(premiums)]
    return float(np.median(bounds)) if len(bounds) else start
