"""Which rows are kept, and whether they are daily bars at all."""

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, report
from tickercast.prices.messages import refusal
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Ints


def keep_priced(symbol: str, bars: Bars, repairs: list[Repair]) -> Bars:
    priced = bars.close > 0
    if not priced.any():
        raise refusal("noPrices", symbol=symbol)
    if (bars.close < 0).sum() > max(2, RULES["negativeShare"] * len(priced)):
        raise refusal("notPrices", symbol=symbol)
    missing = np.isnan(bars.close)
    # A dividend or a split has a row of its own beside the day's prices, and nothing is missing then.
    report(
        repairs,
        "missing",
        np.setdiff1d(bars.days[missing], bars.days[priced]) if missing.any() else bars.days[:0],
    )
    report(repairs, "nonPositive", bars.days[~priced & ~missing])
    return bars.take(priced)


def keep_one_a_day(symbol: str, bars: Bars, repairs: list[Repair]) -> Bars:
    repeated = np.append(np.diff(bars.days) == 0, False)
    days = len(repeated) - repeated.sum()
    differing = days + (repeated[:-1] & (np.diff(bars.close) != 0)).sum()
    if differing >= max(RULES["intraday"]["minRows"], RULES["intraday"]["rowsPerDay"] * days):
        raise refusal("intraday", symbol=symbol)
    if days > RULES["maxRows"]:
        raise refusal("tooLong", symbol=symbol)
    report(repairs, "duplicate", bars.days[repeated])
    return bars.take(~repeated)


def require_daily(symbol: str, days: Ints) -> None:
    """Refuse bars that come at a regular longer step. A thinly traded stock's come at no regular one."""
    steps = np.diff(days[-RULES["sparse"]["recentRows"] :])
    if len(steps) + 1 >= RULES["sparse"]["minRows"]:
        for period, least, most in RULES["periods"]:
            if ((steps >= least) & (steps <= most)).sum() >= RULES["sparse"]["share"] * len(steps):
                raise refusal("notDaily", symbol=symbol, period=period)


def notice_gaps_and_stale_runs(bars: Bars, repairs: list[Repair]) -> None:
    """Both are only reported: a halt is real, and any price put in its place would be made up."""
    steps = np.diff(bars.days)
    report(repairs, "gap", bars.days[1:][steps > RULES["gapDays"]], days=steps.max(initial=0))
    starts = np.flatnonzero(np.diff(bars.close, prepend=0))
    lengths = np.diff(starts, append=len(bars.close))
    report(repairs, "stale", bars.days[starts[lengths >= RULES["staleRows"]]], days=lengths.max())
