"""Parse a strategy's legs as people type them: "sell put 95 @ 1.20", "long 2 110C", "buy 100 shares".

The twin of web/src/forecasts/answers/legs.ts. The grammar is in spec/strategies.json.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError

_SPEC = load_spec("strategies")
_VOLATILITIES = load_spec("answers")["percentages"]["iv"]
MULTIPLIER: float = _SPEC["multiplier"]
_KINDS = {"c": "call", "p": "put", "s": "shares"}


def _expanded(pattern: str) -> str:
    return re.sub(r"\{([a-z]+)\}", lambda name: _expanded(_SPEC["patterns"][name[1]]), pattern)


_FORMS = [re.compile(_expanded(form).replace("(?<", "(?P<")) for form in _SPEC["forms"]]


@dataclass(frozen=True)
class Leg:
    kind: str
    """call, put or shares."""
    quantity: float
    """Contracts or shares. It is negative where they are sold."""
    strike: float = 0.0
    """Zero for shares, which pay as a call struck there would."""
    price: float | None = None
    """The premium for one share, or the share's price."""
    volatility: float | None = None
    """An implied volatility, in place of the premium."""
    is_strike_relative: bool = False
    """It was given as "-5%" or "atm", so a chain's nearest strike may stand for it."""

    @property
    def is_option(self) -> bool:
        return self.kind != "shares"

    @property
    def is_quoted(self) -> bool:
        return self.price is not None or self.volatility is not None

    def __str__(self) -> str:
        side, count = "buy" if self.quantity > 0 else "sell", abs(self.quantity)
        return f"{side} {count:.10g} {self.kind}" + f" {self.strike:.10g}" * self.is_option


def parse_legs(texts: Sequence[str], start: float) -> list[Leg]:
    """Read each leg. A relative strike is measured from `start`, the price now."""
    legs: list[Leg] = []
    for text in texts:
        leg = _read(text, start)
        if isinstance(leg, str):
            raise _refusal(text, leg, start)
        legs.append(leg)
        if sum(one.is_option for one in legs) > _SPEC["mostOptionLegs"]:
            raise _refusal(text, "tooMany", start)
    return legs


def _read(text: str, start: float) -> Leg | str:
    """The leg, or the name of its problem."""
    words = " ".join(text.lower().replace("\N{MINUS SIGN}", "-").replace("$", "").split())
    side = next((side for side in _SPEC["buying"] + _SPEC["selling"] if words.startswith(side)), None)
    if side is None:
        return "side"
    found = next(filter(None, (form.fullmatch(words[len(side) :].strip()) for form in _FORMS)), None)
    if found is None:
        return "form"
    parts = found.groupdict()
    if re.fullmatch(r"[0-9]+ (puts|calls)", found[0]):
        return "countOrStrike"
    quote = _number(parts["price"]) if parts["price"] else None
    strike = parts.get("strike", "0")
    leg = Leg(
        kind=_KINDS[parts["kind"][0]],
        quantity=_number(parts["quantity"] or "1") * (1 if side in _SPEC["buying"] else -1),
        strike=_strike(strike, start),
        price=None if parts["percent"] else quote,
        volatility=quote / 100 if quote is not None and parts["percent"] else None,
        is_strike_relative=strike.endswith(("%", "atm")),
    )
    return _problem(leg, start) or leg


def _problem(leg: Leg, start: float) -> str | None:
    count, farthest = abs(leg.quantity), _SPEC["farthestStrike"]
    if not 0 < count <= _SPEC["largestQuantity"] or (leg.is_option and count % 1):
        return "quantity"
    if not leg.is_option:
        is_priced = leg.volatility is None and (leg.price is None or 0 < leg.price < math.inf)
        return None if is_priced else "sharePrice"
    if not 1 / farthest < leg.strike / start < farthest:
        return "strike"
    if leg.volatility is not None and not _VOLATILITIES["least"] <= leg.volatility <= _VOLATILITIES["most"]:
        return "volatility"
    most = start if leg.kind == "call" else leg.strike
    return None if leg.price is None or 0 <= leg.price < most else "premium"


def _strike(text: str, start: float) -> float:
    if text == "atm":
        return start
    return start * (1 + _number(text.rstrip(" %")) / 100) if text.endswith("%") else _number(text)


def _number(text: str) -> float:
    """Parse a number, or give NaN. A comma is the decimal mark, unless it groups thousands."""
    try:
        return float(text.replace(",", "" if re.match(_SPEC["patterns"]["thousands"], text) else "."))
    except ValueError:
        return math.nan


def _refusal(text: str, problem: str, start: float) -> TickercastError:
    why = _SPEC["problems"][problem].replace("{start}", f"{start:.6g}")
    return TickercastError(f'The leg "{text.strip()}" {why}')
