"""Infer a security's exchange, kind and currency from its symbol and its dates.

The twin of web/src/prices/recognising.ts.
"""

import re
from typing import cast

from tickercast.prices.calendars import MARKETS, calendar_for, calendar_of
from tickercast.prices.security import Kind, Security
from tickercast.prices.units import HUNDREDTHS, UNITS
from tickercast.support.arrays import Ints

_QUOTED_IN = re.compile(UNITS["quotedIn"].replace("CURRENCY", MARKETS["currencies"]))


def recognise(symbol: str, days: Ints, known: Security) -> Security:
    """Fill in the exchange, kind, currency and lot, where no source, file or user gave them."""
    symbol = symbol.upper()
    exchange, named = known.exchange or calendar_of(symbol, days), calendar_for(symbol)
    kind = known.kind or _kind_of(symbol, exchange or named)
    if kind in ("currency", "coin"):
        pair = _QUOTED_IN.match(symbol)
        return known.filled_from(Security(kind=kind, exchange=exchange, currency=pair[1] if pair else ""))
    if kind in ("index", "future"):
        return known.filled_from(Security(kind=kind, exchange=exchange))
    # A suffix names the market even where the dates don't follow its calendar.
    is_named = named not in ("", MARKETS["plainSymbol"])
    market = known.exchange or (named if is_named else exchange)
    currency = UNITS["exchanges"].get(market, "")
    # Holidays alone can't tell pence from pounds, or a share that trades in lots from a fund.
    if not is_named and not known.exchange:
        return known.filled_from(
            Security(exchange=exchange, currency="" if currency in HUNDREDTHS else currency)
        )
    lot = None if kind == "fund" else UNITS["lots"].get(market)
    return known.filled_from(Security(exchange=exchange, currency=currency, lot=lot))


def _kind_of(symbol: str, exchange: str) -> Kind:
    otherwise = "index" if re.search(MARKETS["notShares"], symbol) else ""
    return cast(Kind, UNITS["kinds"].get(exchange, otherwise))
