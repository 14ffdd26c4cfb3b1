"""What a position gains or loses at expiry, at each price. The twin of web/src/forecasts/answers/payoff.ts.

The profit is a straight line between one strike and the next, so its limits and breakevens are exact.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tickercast.forecasts.answers.legs import Leg

_DIGITS = 12
"""Of the position's size. Beyond them lies the rounding of floats, which would tilt a flat line."""

PriceRange = tuple[float, float]


@dataclass(frozen=True)
class Payoff:
    """A position's profit at expiry, in the unit that the prices are quoted in."""

    cost: float
    prices: list[float]
    """Zero, and each strike in rising order."""
    profits: list[float]
    """At each of `prices`."""
    last_slope: float
    """The profit for each unit of price above the highest strike."""

    @property
    def max_profit(self) -> float:
        return math.inf if self.last_slope > 0 else max(self.profits)

    @property
    def max_loss(self) -> float:
        return math.inf if self.last_slope < 0 else max(0.0, -min(self.profits))

    @property
    def breakevens(self) -> list[float]:
        """The prices at which a profit or a loss begins."""
        ends = {end for sign in (1, -1) for stretch in self.ranges_where(sign) for end in stretch}
        return sorted(end for end in ends if 0 < end < math.inf)

    def ranges_where(self, sign: int) -> list[PriceRange]:
        """The prices that give a profit, for a `sign` of 1, or a loss, for -1."""
        ranges: list[PriceRange] = []
        for low, high, first, last in self._stretches():
            if max(sign * first, sign * last) <= 0:
                continue
            slope = self.last_slope if high == math.inf else (last - first) / (high - low)
            start = low if sign * first >= 0 else low - first / slope
            end = high if sign * last >= 0 else low - first / slope
            ranges.append((ranges.pop()[0] if ranges and sign * first > 0 else start, end))
        return ranges

    def worst_ranges(self) -> list[PriceRange]:
        """The prices over which the loss stays at its largest."""
        worst = -self.max_loss
        return [(low, high) for low, high, first, last in self._stretches() if first == last == worst < 0]

    def _stretches(self) -> list[tuple[float, float, float, float]]:
        """Each straight part's two prices, and its profit at them."""
        far = self.last_slope * math.inf if self.last_slope else self.profits[-1]
        ends = zip(pairwise([*self.prices, math.inf]), pairwise([*self.profits, far]), strict=True)
        return [(*prices, *profits) for prices, profits in ends]


def shares_in(leg: Leg, multiplier: float) -> float:
    """The number of shares that a leg stands for, which is negative where it is sold."""
    return leg.quantity * (multiplier if leg.is_option else 1)


def payoff_of(legs: Sequence[Leg], paid: Sequence[float], multiplier: float, income: float = 0) -> Payoff:
    """Work out the payoff of legs that cost `paid` for each share, and bring in `income` on the way."""
    sized = [(leg, shares_in(leg, multiplier), price) for leg, price in zip(legs, paid, strict=True)]
    size = sum(abs(shares) * (leg.strike + price) for leg, shares, price in sized)
    decimals = _DIGITS - math.ceil(math.log10(size))
    cost = sum(shares * price for _, shares, price in sized)

    def profit_at(price: float) -> float:
        pays = (max(leg.strike - price if leg.kind == "put" else price - leg.strike, 0) for leg in legs)
        worth = sum(shares * each for (_, shares, _), each in zip(sized, pays, strict=True))
        return round(worth + income - cost, decimals) + 0.0

    prices = sorted({0.0, *(leg.strike for leg in legs)})
    slope = sum(shares for leg, shares, _ in sized if leg.kind != "put")
    return Payoff(round(cost, decimals) + 0.0, prices, list(map(profit_at, prices)), round(slope, 8))
