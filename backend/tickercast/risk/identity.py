"""Whether two namesakes are one security. The twin of web/src/risk/identity.ts."""

import re

from tickercast.prices.calendars import MARKETS, calendar_for
from tickercast.prices.read.vocabulary import words_of
from tickercast.prices.security import Security
from tickercast.prices.units import currency_of
from tickercast.risk.series import RULES

_RULES = RULES["identity"]


def are_different(symbol: str, one: Security, other: Security) -> bool:
    """Whether their ISINs, currencies or names show that two securities of this symbol are not one."""
    if one.id and one.id == other.id:
        return False
    if one.isin and other.isin:
        return one.isin != other.isin
    # A symbol that names its market, as VOD.L does, means one security in any currency.
    names_market = calendar_for(symbol.upper()) not in ("", MARKETS["plainSymbol"])
    currencies = {currency_of(one.currency), currency_of(other.currency)}
    currencies -= {"", *RULES["rates"]["dollarCoins"]}
    return (len(currencies) == 2 and not names_market) or _names_differ(symbol, one.name, other.name)


def _names_differ(symbol: str, *names: str) -> bool:
    """A name that is missing, is just the symbol or is in another script shows nothing."""
    short, long = sorted(
        ([] if name.upper() == symbol.upper() else _company_words(name) for name in names), key=len
    )
    if not (short and "".join(short + long).isascii()):
        return False
    stem = _RULES["stemLetters"]  # brokers shorten words
    shared = [word for word in short if word[:stem] in {other[:stem] for other in long}]
    return "".join(short)[:stem] != "".join(long)[:stem] and 2 * len(shared) <= len(short)


def _company_words(name: str) -> list[str]:
    words = words_of(re.sub(_RULES["kindOfShare"], "", name, flags=re.IGNORECASE))
    return [word for word in words if not re.fullmatch(_RULES["legalForms"], word)]
