"""QuantLib's option premiums, which the tests and the benchmark of verdicts check ours against."""

from collections.abc import Sequence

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
) -> float:
    """Price an option that expires in `days`. `dividends` are pairs of days ahead and amounts."""
    ql.Settings.instance().evaluationDate = TODAY
    process = ql.BlackScholesMertonProcess(
        ql.QuoteHandle(ql.SimpleQuote(spot)),
        ql.YieldTermStructureHandle(ql.FlatForward(TODAY, dividend_yield, DAY_COUNT)),
        ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAY_COUNT)),
        ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), volatility, DAY_COUNT)),
    )
    due = [(TODAY + int(day), amount) for day, amount in dividends if day <= days]
    schedule = ql.DividendVector([day for day, _ in due], [amount for _, amount in due])
    if not american:
        engine = ql.AnalyticDividendEuropeanEngine(process, schedule)
    elif due:
        grid = (100, 200, 0, ql.FdmSchemeDesc.Douglas(), False, -ql.nullDouble())
        engine = ql.FdBlackScholesVanillaEngine(
            process, schedule, *grid, ql.FdBlackScholesVanillaEngine.Escrowed
        )
    else:
        engine = ql.QdFpAmericanEngine(process, ql.QdFpAmericanEngine.accurateScheme())
    expiry = TODAY + int(days)
    option = ql.VanillaOption(
        ql.PlainVanillaPayoff(ql.Option.Call if kind == "call" else ql.Option.Put, strike),
        ql.AmericanExercise(TODAY, expiry) if american else ql.EuropeanExercise(expiry),
    )
    option.setPricingEngine(engine)
    return float(option.NPV())
