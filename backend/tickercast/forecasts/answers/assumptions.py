"""The rate, dividends and exercise style that options are priced with, and plausible alternatives.

The twin of web/src/forecasts/answers/assumptions.ts.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.interest import Interest, interest_for
from tickercast.forecasts.options import DAYS_A_YEAR, Market
from tickercast.prices.chain import CHAINS
from tickercast.spec import load_spec

_SPEC = load_spec("options")


@dataclass(frozen=True)
class Assumptions:
    american: bool
    interest: Interest
    dividend_yield: float | None
    """None where it is unknown. The figures then assume none."""
    market: Market
    """The one that the figures are worked out in."""
    plausible: tuple[Market, ...]
    """With the rate and the yield at the ends of their ranges: the best for calls, and the best for puts."""
    likely: tuple[Market, ...]
    """The same, but trusting a recent built-in rate."""
    other_dividend_days: tuple[Market, ...]
    """With known dividends a little earlier, a little later, or counted the other usual way."""


def assumptions_for(forecast: HorizonForecast, interest: float | None, exercise: str | None) -> Assumptions:
    """Fill in the rate and the style of exercise where they weren't typed, and place the dividends."""
    security = forecast.security
    chosen = interest_for(security.currency, forecast.origin.date(), interest)
    market, *others = _dividend_schedules(forecast, Market(forecast.start, forecast.years, chosen.rate))
    is_unknown = forecast.dividends.basis == "unknown" and security.kind != "future"
    least_yield, most_yield = _SPEC["unknownYields"] if is_unknown else (None, None)

    def moved(start: Market, rate: float, dividend_yield: float | None = None) -> Market:
        # A future costs nothing to hold, which comes to the same as a yield equal to the interest.
        paid = rate if security.kind == "future" else dividend_yield
        return replace(start, rate=rate, dividend_yield=start.dividend_yield if paid is None else paid)

    def ends(start: Market, low: float, high: float) -> tuple[Market, ...]:
        return tuple(dict.fromkeys([moved(start, high, least_yield), moved(start, low, most_yield)]))

    plausible = ends(market, *chosen.plausible)
    return Assumptions(
        american=exercise == "american" if exercise else _is_american(forecast),
        interest=chosen,
        dividend_yield=None if is_unknown else forecast.dividends.yearly_yield,
        market=moved(market, chosen.rate),
        plausible=plausible,
        likely=ends(market, chosen.rate, chosen.rate) if chosen.basis == "recent" else plausible,
        other_dividend_days=tuple(end for other in others for end in ends(other, *chosen.plausible)),
    )


def with_markets(assumed: Assumptions, change: Callable[[Market], Market]) -> Assumptions:
    """Make the same change to every market that could be true."""
    plausible, likely, others = (
        tuple(dict.fromkeys(map(change, markets)))
        for markets in (assumed.plausible, assumed.likely, assumed.other_dividend_days)
    )
    return replace(
        assumed, market=change(assumed.market), plausible=plausible, likely=likely, other_dividend_days=others
    )


def _is_american(forecast: HorizonForecast) -> bool:
    # A file of an index's prices seldom says that it is one.
    is_share = forecast.security.may_be_share and forecast.symbol not in CHAINS["indices"]
    return is_share and forecast.security.currency not in _SPEC["europeanCurrencies"]


def _dividend_schedules(forecast: HorizonForecast, market: Market) -> list[Market]:
    """List the ways that the dividends may fall, the chosen one first.

    Learned dividends fall on their days. A typed yield is paid evenly, as on any option calculator.
    """
    dividends, origin, shift = forecast.dividends, forecast.origin.date(), _SPEC["dividendShiftDays"]

    def on_days(days_late: int) -> Market:
        days = ((date.fromisoformat(paid.date) - origin).days + days_late for paid in dividends.coming)
        payments = (
            (max(day, 1) / DAYS_A_YEAR, paid.amount) for day, paid in zip(days, dividends.coming, strict=True)
        )
        return replace(market, dividends=tuple(paid for paid in payments if paid[0] <= market.years))

    evenly = replace(market, dividend_yield=dividends.yearly_yield)
    if not dividends.coming:
        return [evenly]
    first = [evenly, on_days(0)] if dividends.basis == "typed" else [on_days(0), evenly]
    return list(dict.fromkeys([*first, on_days(-shift), on_days(shift)]))
