"""What a broker's price shows of ours: their unit, or a doubt. The twin of web/src/risk/brokerPrice.ts."""

from collections.abc import Mapping, Sequence

from tickercast.prices.prices import Prices
from tickercast.prices.security import Security
from tickercast.prices.units import HUNDREDTHS, currency_of, in_wholes
from tickercast.risk.currencies import hundredths_of
from tickercast.risk.holdings import Holding
from tickercast.risk.series import RULES

_RULES = RULES["brokerPrice"]


def is_unit_known(security: Security) -> bool:
    """Whether the unit is beyond doubt. Hundredths may be just a guess from the symbol."""
    return bool(security.currency and (security.kind or security.currency not in HUNDREDTHS))


def unit_of_prices(holding: Holding, prices: Prices) -> str:
    """The unit of a holding's prices, or empty if the user must be asked."""
    currency, stated = prices.security.currency, holding.broker_unit
    if is_unit_known(prices.security):
        return currency
    if holding.unit or not stated:
        return holding.unit or currency
    price = in_wholes(holding.broker_price or 0, stated)
    if shown := _unit_shown(price, stated, prices):
        # A London fund at 400 that a broker shows at £315 is in pounds and has risen since, or is in dollars.
        may_be_converted = shown not in HUNDREDTHS and (currency or hundredths_of(shown))
        is_last_close = _are_near(price, prices.last_closes[-1], _RULES["sameCurrencyFactor"])
        return "" if may_be_converted and not is_last_close else shown
    if not currency:
        return "" if hundredths_of(stated) else stated
    return currency if holding.broker_price or currency_of(stated) == currency_of(currency) else ""


def disagrees(holding: Holding, closes: Sequence[float], unit: str, rates: Mapping[str, float]) -> bool:
    """Whether the broker's price is far from each of these closes. `rates` give each currency's worth."""
    theirs, ours = currency_of(holding.broker_unit or unit), currency_of(unit)
    if not holding.broker_price or theirs not in rates:
        return False
    units = [holding.broker_unit] if holding.broker_unit else [unit, ""]
    prices = [rates[theirs] / rates[ours] * in_wholes(holding.broker_price, one) for one in units]
    return not any(_are_near(price, in_wholes(close, unit)) for price in prices for close in closes)


def _unit_shown(price: float, stated: str, prices: Prices) -> str:
    """The unit, of the broker's currency and its hundredths, in which a recent close is near the price."""
    units = [unit for unit in (currency_of(stated), hundredths_of(stated)) if unit]
    closes = prices.column("close")[-_RULES["recentRows"] :][::-1].tolist()
    return next((unit for close in closes for unit in units if _are_near(price, in_wholes(close, unit))), "")


def _are_near(price: float, close: float, factor: float = _RULES["factor"]) -> bool:
    return close / factor <= price <= close * factor
