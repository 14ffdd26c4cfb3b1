"""What someone holds, and how lots add up. The twin of web/src/risk/holdings.ts."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tickercast.prices.security import Security
from tickercast.prices.units import currency_of
from tickercast.risk.identity import are_different

_QUALIFIER = re.compile(r" \(([A-Z]{3,4}|\d+)\)$")
_SIGNS_FIRST = {ord(sign): rank for rank, sign in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$")}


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
        return _QUALIFIER.sub("", self.symbol)

    def is_not(self, security: Security) -> bool:
        return are_different(self.plain_symbol, self.security, security)


def cash(quantity: float, unit: str) -> Holding:
    return Holding(f"Cash ({unit or 'no currency'})", quantity, is_cash=True, unit=unit)


def summed(lots: Iterable[Holding]) -> list[Holding]:
    """Add up the lots of each security, and drop closed positions. Two securities of a symbol stay apart.

    They come in the site's order, by symbol with the cash last, so that the order given changes no draw.
    """
    by_symbol: dict[str, list[Holding]] = {}
    for lot in lots:
        namesakes = by_symbol.setdefault(lot.symbol.upper(), [])
        for at, earlier in enumerate(namesakes):
            if not earlier.is_not(lot.security):
                namesakes[at] = _added(earlier, lot)
                break
        else:
            namesakes.append(replace(lot, symbol=_label_of(lot, namesakes)))
    held = [holding for namesakes in by_symbol.values() for holding in namesakes if holding.quantity]
    return sorted(held, key=lambda holding: (holding.is_cash, _sort_key(holding.symbol)))


def _added(earlier: Holding, lot: Holding) -> Holding:
    """One holding of both lots, with what either says of its security."""
    quoted = earlier if earlier.broker_price or not (lot.broker_price or lot.broker_unit) else lot
    return replace(
        earlier,
        quantity=round(earlier.quantity + lot.quantity, 12),  # 0.1 + 0.2 − 0.3 shares are none
        unit=earlier.unit or lot.unit,
        security=earlier.security.filled_from(lot.security),
        broker_price=quoted.broker_price,
        broker_unit=quoted.broker_unit,
    )


def _label_of(lot: Holding, namesakes: list[Holding]) -> str:
    """A label that none of its namesakes has: AAL, or else AAL (GBP), or else AAL (2)."""
    qualifiers = filter(None, [currency_of(lot.security.currency), *range(2, len(namesakes) + 2)])
    labels = [lot.symbol, *(f"{lot.plain_symbol} ({qualifier})" for qualifier in qualifiers)]
    taken = {other.symbol.upper() for other in namesakes}
    return next(label for label in labels if label.upper() not in taken)


def _sort_key(symbol: str) -> str:
    """Sort as a browser's `localeCompare` does: signs first, and then digits and letters without accents."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", symbol.upper()))
    return plain.translate(_SIGNS_FIRST)
