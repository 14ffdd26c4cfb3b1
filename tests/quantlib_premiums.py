"""QuantLib's option premiums, which the tests and the benchmark of verdicts check ours against."""

import QuantLib as ql

TODAY, DAY_COUNT = ql.Date(2, 1, 2024), ql.Actual365Fixed()


def quantlib_premium(
    kind, strike, days, volatility, *, spot=100.0, rate=0.0, dividend_yield=0.0, dividends=(), american=True
):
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
    return option.NPV()
