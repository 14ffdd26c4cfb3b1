"""What someone holds, and how lots add up. The twin of web/src/risk/holdings.ts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tickercast.prices.calendars import MARKETS, calendar_for
from tickercast.prices.security import Security
from tickercast.prices.units import currency_of
from tickercast.risk.series import RULES


@dataclass(frozen=True)
class Holding:
    symbol: str
    """Its label. For cash, one that names the currency."""
    quantity: float
    """Shares, negative for a short; or an amount of cash."""
    is_cash: bool = False
    unit: str = ""
    """The currency of the cash, or what the user says that its prices are in."""
    isin: str = ""
    currency: str = ""
    """The currency that it is listed in, which tells it from another security of its symbol."""
    broker_price: float | None = None
    broker_unit: str = ""

    @property
    def plain_symbol(self) -> str:
        """The symbol without what sets it apart from a namesake, as in "AAL (GBP)"."""
        return self.symbol.partition(" (")[0]


def cash(quantity: float, unit: str) -> Holding:
    return Holding(f"Cash ({unit or 'no currency'})", quantity, is_cash=True, unit=unit)


def summed(lots: Iterable[Holding]) -> list[Holding]:
    """Add up the lots of each security, and drop closed positions. Two securities of a symbol stay apart."""
    by_symbol: dict[str, list[Holding]] = {}
    for lot in lots:
        namesakes = by_symbol.setdefault(lot.symbol.upper(), [])
        security = Security(isin=lot.isin, currency=lot.currency or lot.broker_unit)
        for at, earlier in enumerate(namesakes):
            if not is_another_security(earlier, security):
                # 0.1 + 0.2 − 0.3 shares are none.
                namesakes[at] = replace(earlier, quantity=round(earlier.quantity + lot.quantity, 12))
                break
        else:
            namesakes.append(lot)
    return [holding for namesakes in by_symbol.values() for holding in namesakes if holding.quantity]


def is_another_security(holding: Holding, security: Security) -> bool:
    """Whether the ISIN or the currency shows that a namesake is another security."""
    if holding.isin and security.isin:
        return holding.isin != security.isin
    # A symbol that names its market, as VOD.L does, means one security in any currency.
    if calendar_for(holding.plain_symbol) not in ("", MARKETS["plainSymbol"]):
        return False
    both = {currency_of(holding.currency or holding.broker_unit), currency_of(security.currency)}
    return len(both - {"", *RULES["rates"]["dollarCoins"]}) == 2
