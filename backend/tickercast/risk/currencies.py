"""The rates between currencies. The twin of web/src/risk/currencies.ts."""

import math
from collections.abc import Collection, Mapping

from tickercast.prices.units import HUNDREDTHS, currency_of
from tickercast.risk.series import RULES

Pair = tuple[str, str]
"""A currency, and the one that it is priced in."""
Rates = Mapping[Pair, float]


def hundredths_of(unit: str) -> str:
    """The hundredths of a currency, where an exchange quotes in them: GBp for GBP. Otherwise empty."""
    return next((code for code in HUNDREDTHS if currency_of(code) == currency_of(unit)), "")


def latest_of(*given: Rates) -> Rates:
    """Join rates, each in place of any earlier one of its currencies. A dollar coin starts at a dollar."""
    rates = {(coin, "USD"): 1.0 for coin in RULES["rates"]["dollarCoins"]}
    for later in given:
        rates = {pair: rate for pair, rate in rates.items() if pair[::-1] not in later} | dict(later)
    return rates


def chain_of(source: str, target: str, pairs: Collection[Pair]) -> list[tuple[Pair, int]] | None:
    """The shortest chain of pairs from one currency to another, each with its power, 1 or −1.

    None without one: no rate is ever assumed.
    """
    chains: dict[str, list[tuple[Pair, int]]] = {target: []}
    reached = [target]
    for known in reached:
        for pair in pairs:
            for (new, old), power in ((pair, 1), (pair[::-1], -1)):
                if old == known and new not in chains:
                    chains[new] = [(pair, power), *chains[known]]
                    reached.append(new)
    return chains.get(source)


def rate_of(source: str, target: str, rates: Rates) -> float | None:
    """What one of `source` is worth in `target`, if any chain of rates leads there."""
    chain = chain_of(source, target, rates)
    return None if chain is None else math.prod(rates[pair] ** power for pair, power in chain)
