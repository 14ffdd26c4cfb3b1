"""Find the quotes in a chain that can't be used. The twin of web/src/forecasts/chains/quotes.ts."""

from typing import NamedTuple

import numpy as np

from tickercast.forecasts.answers.valuation import Texts
from tickercast.prices.chain import CHAINS, Contracts
from tickercast.support.arrays import Floats


class Pairs(NamedTuple):
    """Strikes that have both a call and a put, and their premiums. Each is (pairs,)."""

    strikes: Floats
    calls: Floats
    puts: Floats


def premiums_of(contracts: Contracts) -> Floats:
    """The middle of the bid and the ask, or else the last price. NaN for an empty or a crossed quote."""
    bids, asks, lasts = contracts.bids, contracts.asks, contracts.lasts
    return np.select([lasts > 0, (bids > 0) & (asks >= bids)], [lasts, (bids + asks) / 2], np.nan)


def flaws_of(contracts: Contracts, day: int | None) -> Texts:
    """What is wrong with each quote on the chain's day. A last price is stale unless it is that day's."""
    ages, is_last = (day or np.nan) - contracts.traded, contracts.lasts > 0
    flaws = {
        "crossed": (contracts.bids > contracts.asks) & (contracts.asks > 0),
        "noQuote": np.isnan(premiums_of(contracts)),
        "stale": np.where(is_last, (contracts.volumes == 0) | (ages > 0), ages > CHAINS["staleDays"]),
    }
    return np.select(list(flaws.values()), list(flaws), "")


def pairs_near_money(contracts: Contracts, day: int | None) -> Pairs | None:
    """The few pairs of one expiry that are nearest the money, where a call and a put cost about the same."""
    sound = contracts.take(flaws_of(contracts, day) == "")
    calls, puts = sound.take(sound.calls), sound.take(~sound.calls)
    strikes, of_calls, of_puts = np.intersect1d(calls.strikes, puts.strikes, return_indices=True)
    call, put = premiums_of(calls)[of_calls], premiums_of(puts)[of_puts]
    nearest = np.argsort(np.abs(call - put), kind="stable")
    is_near = np.minimum(call, put) >= CHAINS["pairs"]["leastRatio"] * np.maximum(call, put)
    chosen = nearest[is_near[nearest]][: CHAINS["pairs"]["count"]]
    return Pairs(strikes[chosen], call[chosen], put[chosen]) if len(chosen) else None
