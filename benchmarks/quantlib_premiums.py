"""QuantLib's option premiums, which the tests and the benchmarks check ours against."""

from collections.abc import Sequence
from typing import Any

import QuantLib as ql

TODAY, DAY_COUNT = ql.Date(2, 1, 2024), ql.Actual365Fixed()


def quantlib_premium(
    kind: str,
    strike: float,
    days: int,
    volatility: float,
    *,
    spot: float = 100.0,
    rate: float = 0.0,
    dividend_yield: float = 0.0,
    dividends: Sequence[tuple[int, float]] = (),
    american: bool = True,
    escrowed: bool = True,
) -> float:
    """Price an option that expires in `days`. `dividends` are pairs of days ahead and amounts.

    Unless they are `escrowed`, the whole of the share's price moves at random, and drops by each.
    """
    process = process_of(spot, rate, dividend_yield, volatility)
    due = [(TODAY + int(day), amount) for day, amount in dividends if day <= days]
    schedule = ql.DividendVector([day for day, _ in due], [amount for _, amount in due])
    if not american:
        engine = ql.AnalyticDividendEuropeanEngine(process, schedule)
    elif due:
        grid = (100, 200, 0, ql.FdmSchemeDesc.Douglas(), False, -ql.nullDouble())
        model = ql.FdBlackScholesVanillaEngine.Escrowed if escrowed else ql.FdBlackScholesVanillaEngine.Spot
        engine = ql.FdBlackScholesVanillaEngine(process, schedule, *grid, model)
    else:
        engine = ql.QdFpAmericanEngine(process, ql.QdFpAmericanEngine.accurateScheme())
    option = option_of(kind, strike, days, american)
    option.setPricingEngine(engine)
    return float(option.NPV())


def process_of(spot: float, rate: float, dividend_yield: float, volatility: float) -> Any:
    ql.Settings.instance().evaluationDate = TODAY
    return ql.BlackScholesMertonProcess(
        ql.QuoteHandle(ql.SimpleQuote(spot)),
        ql.YieldTermStructureHandle(ql.FlatForward(TODAY, dividend_yield, DAY_COUNT)),
        ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAY_COUNT)),
        ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), volatility, DAY_COUNT)),
    )


def option_of(kind: str, strike: float, days: int, american: bool = True) -> Any:
    expiry = TODAY + int(days)
    return ql.VanillaOption(
        ql.PlainVanillaPayoff(ql.Option.Call if kind == "call" else ql.Option.Put, strike),
        ql.AmericanExercise(TODAY, expiry) if american else ql.EuropeanExercise(expiry),
    )
