"""A strategy's legs, at a chain's prices. The twin of web/src/forecasts/chains/legs.ts."""

from dataclasses import replace

from tickercast.forecasts.answers.legs import Leg
from tickercast.prices.chain import Contracts


def listing_of(leg: Leg, contracts: Contracts) -> Contracts:
    """The contracts of a leg's kind and strike. Shares have none."""
    return contracts.take((contracts.calls == (leg.kind == "call")) & (contracts.strikes == leg.strike))


def _at_listed_strike(leg: Leg, contracts: Contracts) -> Leg:
    """Move a relative strike to the chain's nearest, unless it lies beyond them all."""
    listed = contracts.strikes[contracts.calls == (leg.kind == "call")].tolist()
    if not (leg.is_strike_relative and listed and min(listed) <= leg.strike <= max(listed)):
        return leg
    return replace(leg, strike=min(listed, key=lambda strike: abs(strike - leg.strike)))


def requoted(leg: Leg, contracts: Contracts) -> Leg:
    """Give a leg what a seller gets, the bid, or what a buyer pays, the ask, or else the last price."""
    leg = _at_listed_strike(leg, contracts)
    listed = listing_of(leg, contracts)
    prices = [*listed.lasts[:1], *(listed.bids if leg.quantity < 0 else listed.asks)[:1]]
    return replace(leg, price=next((float(price) for price in prices if price > 0), None))
