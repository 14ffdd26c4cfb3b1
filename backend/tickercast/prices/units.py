"""Currencies, and the hundredths of one that some exchanges quote in. The twin of web/src/prices/units.ts."""

import re

from tickercast.spec import load_spec

UNITS = load_spec("units")
HUNDREDTHS: dict[str, dict[str, str]] = UNITS["hundredths"]


def unit_of(text: str) -> str:
    """The code of a currency or of its hundredths, or empty if the text is neither. GBp is not GBP."""
    if text in HUNDREDTHS:
        return text
    upper = text.upper()
    return str(UNITS["spellings"].get(upper, upper if re.fullmatch(UNITS["code"], upper) else ""))


def currency_of(unit: str) -> str:
    """The whole currency of a unit: GBP for GBp."""
    return HUNDREDTHS[unit]["currency"] if unit in HUNDREDTHS else unit


def in_wholes(amount: float, unit: str) -> float:
    """Convert an amount in this unit to its whole currency."""
    return amount / 100 if unit in HUNDREDTHS else amount
