"""Parse prices and percentages as people type them: 182.5, -5%, 1%.

The twin of web/src/forecasts/answers/amounts.ts.
"""

import math
from dataclasses import dataclass

from tickercast.spec import load_spec
from tickercast.support.errors import require

Typed = float | str

_PERCENTAGES: dict[str, dict[str, float]] = load_spec("answers")["percentages"]


@dataclass(frozen=True)
class TypedPrice:
    """A price, or a change from the price that each symbol's answer starts from."""

    value: float
    is_change: bool

    def price(self, start: float) -> float:
        return start * (1 + self.value) if self.is_change else self.value


def parse_price(name: str, typed: Typed) -> TypedPrice:
    value, in_percent = _number(typed)
    need = "a price above zero, such as 182.5, or a change such as -5% or +10%"
    require(name, typed, value > (-1 if in_percent else 0), need)
    return TypedPrice(value, in_percent)


def parse_money(name: str, typed: Typed) -> float:
    value, in_percent = _number(typed)
    need = "an amount above zero, with a point for decimals and no commas"
    require(name, typed, value > 0 and not in_percent, need)
    return value


def parse_percent(name: str, typed: Typed) -> float:
    """Read a percentage, or a plain fraction that is too small to be a percentage without its sign."""
    (value, in_percent), limits = _number(typed), _PERCENTAGES[name]
    lacks_sign = not in_percent and abs(value) > limits["fractionsUpTo"]
    require(name, typed, not lacks_sign, f"written with its percent sign, as in {value:g}%")
    least, most = limits["least"], limits["most"]
    require(name, typed, least <= value <= most, f"a percentage from {100 * least:g}% up to {most:,.0%}")
    return value


def _number(typed: Typed) -> tuple[float, bool]:
    """The value, or NaN if there is none, and whether it was a percentage."""
    text = str(typed).strip().replace("\N{MINUS SIGN}", "-")
    in_percent = text.endswith("%")
    try:
        value = float(text.removesuffix("%")) / (100 if in_percent else 1)
    except ValueError:
        value = math.nan
    return value if math.isfinite(value) else math.nan, in_percent
