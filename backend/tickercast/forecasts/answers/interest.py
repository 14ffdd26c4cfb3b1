"""The interest rate that options are priced with. The twin of web/src/forecasts/answers/interest.ts."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from tickercast.prices.units import currency_of
from tickercast.spec import load_spec

_SPEC = load_spec("interest")


@dataclass(frozen=True)
class Interest:
    rate: float
    basis: Literal["typed", "recent", "guess"]
    """A built-in rate is recent for an origin near its date, and a guess for any other."""
    plausible: tuple[float, float]
    """The lowest and the highest that the options market may be using."""
    date: str = ""
    """When the built-in rate was current, if it is one."""


def interest_for(unit: str, origin: date, typed: float | None) -> Interest:
    """Choose the typed rate, or else the currency's built-in one, or else the middle of what is plausible."""
    if typed is not None:
        return Interest(typed, "typed", (typed, typed))
    currency = currency_of(unit)
    groups = (group["rates"] for group in _SPEC["plausible"] if currency in group["currencies"])
    low, high = next(groups, _SPEC["plausibleElsewhere"])
    if not (built_in := _SPEC["policyRates"].get(currency)):
        return Interest((low + high) / 2, "guess", (low, high))
    is_recent = abs((origin - date.fromisoformat(built_in["date"])).days) <= _SPEC["recentDays"]
    return Interest(built_in["rate"], "recent" if is_recent else "guess", (low, high), built_in["date"])
