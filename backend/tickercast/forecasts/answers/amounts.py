"""Parse prices and percentages as people type them: 182.5, -5%, 1%.

The twin of web/src/forecasts/answers/amounts.ts.
"""

import math
from dataclasses import dataclass

from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError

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
    if not value > (-1 if in_percent else 0):
        raise _refusal(name, "a price above zero, such as 182.5, or a change such as -5% or +10%", typed)
    return TypedPrice(value, in_percent)


def parse_money(name: str, typed: Typed) -> float:
    value, in_percent = _number(typed)
    if in_percent or not value > 0:
        raise _refusal(name, "an amount above zero, with a point for decimals and no commas", typed)
    return value


def parse_percent(name: str, typed: Typed) -> float:
    """Read a percentage, or a plain fraction that is too small to be a percentage without its sign."""
    (value, in_percent), limits = _number(typed), _PERCENTAGES[name]
    if not in_percent and abs(value) > limits["fractionsUpTo"]:
        raise _refusal(name, f"written with its percent sign, as in {value:g}%", typed)
    least, most = limits["least"], limits["most"]
    if not least <= value <= most:
        raise _refusal(name, f"a percentage from {100 * least:g}% up to {most:,.0%}", typed)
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


def _refusal(name: str, need: str, typed: Typed) -> TickercastError:
    return TickercastError(f"`{name}` must be {need}. Received: {typed}.")
