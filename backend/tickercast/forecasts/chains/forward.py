"""An expiry's forward price, by put-call parity. The twin of web/src/forecasts/chains/forward.ts."""

from dataclasses import replace

import numpy as np

from tickercast.forecasts.chains.quotes import Pairs
from tickercast.forecasts.options import Market, Options, implied_volatility, premium_at
from tickercast.prices.chain import CHAINS
from tickercast.support.arrays import Floats

_PRECISION = 1e-5
"""As a share of the forward."""


def forward_of(pairs: Pairs, market: Market, american: bool) -> float:
    """Find the forward price that some pairs imply.

    Parity holds only for European options, so the worth of early exercise is taken off first. That depends on
    the forward, so the two are found in turn.
    """

    def parity(european: Floats) -> float:
        differences = np.subtract(*european.reshape(2, -1))
        return float(np.median(pairs.strikes + differences * np.exp(market.rate * market.years)))

    calls, strikes = np.repeat([True, False], len(pairs.strikes)), np.tile(pairs.strikes, 2)
    european = quoted = np.concatenate([pairs.calls, pairs.puts])
    forward = parity(european)
    for _ in range(CHAINS["pairs"]["rounds"] if american else 0):
        options, earlier = Options(calls, strikes, False, with_forward(market, forward)), forward
        volatilities = implied_volatility(options, european)
        european = quoted - np.nan_to_num(
            premium_at(replace(options, american=True), volatilities) - european
        )
        forward = parity(european)
        if abs(forward - earlier) < _PRECISION * forward:
            break
    return forward


def with_forward(market: Market, forward: float) -> Market:
    """Change a market's yield so that it gives this forward price.

    What no likely yield explains is put down to the share's price, which may have been taken at another
    moment than the quotes.
    """
    rate, years = market.rate, market.years
    set_aside = sum(amount * np.exp(-rate * due) for due, amount in market.dividends)
    paid = np.clip(rate - np.log(forward / (market.spot - set_aside)) / years, *CHAINS["pairs"]["yields"])
    spot = forward * np.exp((paid - rate) * years) + set_aside
    return replace(market, dividend_yield=float(paid), spot=float(spot))
