"""Repairs within a bar. The close is trusted, and the rest is made to agree with it."""

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, report
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Bools, Floats


def repair_ranges(bars: Bars, repairs: list[Repair]) -> None:
    non_positive = (bars.open <= 0) | (bars.high <= 0) | (bars.low <= 0)
    for column in (bars.open, bars.high, bars.low):
        column[column <= 0] = np.nan
    bars.volume[bars.volume < 0] = np.nan

    swapped = bars.high < bars.low
    bars.high[swapped], bars.low[swapped] = bars.low[swapped], bars.high[swapped]

    bad_range = _outside(bars, bars.close, RULES["farOutsideRange"])
    bad_open = _outside(bars, bars.open, RULES["farOutsideRange"])
    # An open that agrees with a wrong range is as wrong as the range.
    bars.open[bad_open != bad_range] = np.nan
    bars.high[bad_range] = bars.low[bad_range] = np.nan

    widened = _outside(bars, bars.close, RULES["rounding"]) | _outside(bars, bars.open, RULES["rounding"])
    bars.high = np.maximum(bars.high, np.fmax(bars.open, bars.close))
    bars.low = np.minimum(bars.low, np.fmin(bars.open, bars.close))

    report(repairs, "nonPositiveBar", bars.days[non_positive])
    report(repairs, "highBelowLow", bars.days[swapped])
    report(repairs, "brokenBar", bars.days[bad_open | bad_range])
    report(repairs, "outsideRange", bars.days[widened])


def fill_adjusted(bars: Bars, repairs: list[Repair]) -> bool:
    """Give every row an adjusted close, and say whether the vendor supplied any."""
    known = bars.adj_close > 0
    if not known.any():
        bars.adj_close = bars.close.copy()
        return False
    latest = np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))
    bars.adj_close = np.where(known, bars.adj_close, bars.close * (bars.adj_close / bars.close)[latest])
    report(repairs, "adjusted", bars.days[~known])
    return True


def _outside(bars: Bars, price: Floats, margin: float) -> Bools:
    outside: Bools = (price > bars.high * (1 + margin)) | (price * (1 + margin) < bars.low)
    return outside
