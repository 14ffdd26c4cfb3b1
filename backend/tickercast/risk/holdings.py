"""What someone holds, and how lots add up. The twin of web/src/risk/holdings.ts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tickercast.prices.security import Security
from tickercast.risk.identity import are_different


@dataclass(frozen=True)
class Holding:
    symbol: str
    """Its label. For cash, one that names the currency."""
    quantity: float
    """Shares, negative for a short; or an amount of cash."""
    is_cash: bool = False
    unit: str = ""
    """The currency of the cash, or what the user says that its prices are in."""
    security: Security = Security()
    """What tells it from another security of its symbol, such as the currency that it is listed in."""
    broker_price: float | None = None
    broker_unit: str = ""

    @property
    def plain_symbol(self) -> str:
        """The symbol without what sets it apart from a namesake, as in "AAL (GBP)"."""
        return self.symbol.partition(" (")[0]

    def is_not(self, security: Security) -> bool:
        return are_different(self.plain_symbol, self.security, security)


def cash(quantity: float, unit: str) -> Holding:
    return Holding(f"Cash ({unit or 'no currency'})", quantity, is_cash=True, unit=unit)


def summed(lots: Iterable[Holding]) -> list[Holding]:
    """Add up the lots of each security, and drop closed positions. Two securities of a symbol stay apart.

    They come in the site's order, by symbol with the cash last, so that the order given changes no draw.
    """
    by_symbol: dict[str, list[Holding]] = {}
    for lot in sorted(lots, key=lambda lot: (lot.is_cash, re.sub(r"[\W_]", " ", lot.symbol.upper()))):
        namesakes = by_symbol.setdefault(lot.symbol.upper(), [])
        for at, earlier in enumerate(namesakes):
            if not earlier.is_not(lot.security):
                # 0.1 + 0.2 − 0.3 shares are none.
                namesakes[at] = replace(earlier, quantity=round(earlier.quantity + lot.quantity, 12))
                break
        else:
            namesakes.append(lot)
    return [holding for namesakes in by_symbol.values() for holding in namesakes if holding.quantity]
