"""Prices and percentages as people type them: 182.5, -5%, 1%."""

import math
from dataclasses import dataclass

from tickercast.support.errors import TickercastError

Typed = float | str


@dataclass(frozen=True)
class Level:
    """A price, or a change from each symbol's last close."""

    value: float
    relative: bool

    def price(self, close: float) -> float:
        return close * (1 + self.value) if self.relative else self.value


def parse_level(name: str, typed: Typed) -> Level:
    value, in_percent = _number(typed)
    if not value > (-1 if in_percent else 0):
        raise _refusal(name, "a price above zero, such as 182.5, or a change such as -5% or +10%", typed)
    return Level(value, in_percent)


def parse_money(name: str, typed: Typed) -> float:
    value, in_percent = _number(typed)
    if in_percent or not value > 0:
        raise _refusal(name, "an amount above zero, with a point for decimals and no commas", typed)
    return value


def parse_share(name: str, typed: Typed, *, within: tuple[float, float], plain_up_to: float) -> float:
    """A percentage, or a plain fraction small enough that it cannot be a percentage without its sign."""
    value, in_percent = _number(typed)
    if not in_percent and abs(value) > plain_up_to:
        raise _refusal(name, f"written with its percent sign, as in {value:g}%", typed)
    least, most = within
    if not least < value <= most:
        raise _refusal(name, f"a percentage above {least:.0%}, up to {most:,.0%}", typed)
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
