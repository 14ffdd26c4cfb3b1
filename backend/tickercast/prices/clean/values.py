"""Repair an open, a high or a low that cannot be right."""

import math

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, add_repair, log_returns
from tickercast.prices.clean.usual import (
    JUMP,
    against_usual,
    has_heavy_volume,
    is_few_ticks,
    recent_volatility,
)
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Bools, Floats, Ints, places_of

WICKS = RULES["wicks"]


def repair_impossible(bars: Bars, repairs: list[Repair]) -> None:
    """Blank prices of zero or less, and put highs above lows."""
    if len(rows := places_of(np.fmin(np.fmin(bars.open, bars.high), bars.low) <= 0)):
        for column in (bars.open, bars.high, bars.low):
            column[column <= 0] = np.nan
        add_repair(repairs, "nonPositiveBar", bars.days[rows])
    bars.volume[bars.volume < 0] = np.nan
    if len(rows := places_of(bars.high < bars.low)):
        bars.high[rows], bars.low[rows] = bars.low[rows], bars.high[rows]
        add_repair(repairs, "highBelowLow", bars.days[rows])


def repair_ranges(bars: Bars, repairs: list[Repair]) -> None:
    """Make the rest of each bar agree with its close, which is trusted by now."""
    broken, doubted = _blank_far_wicks(bars)
    top, bottom, widened = _bodies(bars)
    if len(widened):
        bad_range = outside_range(bars, bars.close, RULES["farOutsideRange"])
        bad_open = outside_range(bars, bars.open, RULES["farOutsideRange"])
        # An open that agrees with a wrong range is as wrong as the range.
        bars.open[bad_open != bad_range] = np.nan
        bars.high[bad_range] = bars.low[bad_range] = np.nan
        broken |= bad_open | bad_range
        top, bottom, widened = _bodies(bars)
    bars.high, bars.low = np.maximum(bars.high, top), np.minimum(bars.low, bottom)
    add_repair(repairs, "brokenBar", bars.days[broken])
    add_repair(repairs, "outsideRange", bars.days[widened])
    add_repair(repairs, "wideBar", bars.days[doubted & ~broken])


def outside_range(bars: Bars, price: Floats, margin: float) -> Bools:
    outside: Bools = (price > bars.high * (1 + margin)) | (price * (1 + margin) < bars.low)
    return outside


def _bodies(bars: Bars) -> tuple[Floats, Floats, Ints]:
    """The higher and the lower of each open and close, and the rows where either is outside the range."""
    top, bottom, slack = np.fmax(bars.open, bars.close), np.fmin(bars.open, bars.close), 1 + RULES["rounding"]
    return top, bottom, places_of((top > bars.high * slack) | (bottom * slack < bars.low))


def _blank_far_wicks(bars: Bars) -> tuple[Bools, Bools]:
    """Blank wrong prices far beyond the last two closes. Returns the blanked rows and the doubted ones.

    It is wrong if it is further than a flash crash goes, or very far on a day of ordinary volume.
    """
    before = np.concatenate([bars.close[:1], bars.close[:-1]])
    top, bottom, far = np.maximum(before, bars.close), np.minimum(before, bars.close), math.exp(JUMP)
    suspects = (np.fmax(bars.high, bars.open) > top * far) | (np.fmin(bars.low, bars.open) * far < bottom)
    blanked, doubted = np.zeros((2, len(top)), bool)
    if not np.count_nonzero(suspects):
        return blanked, doubted
    returns = log_returns(bars.close)
    for row in places_of(suspects & ~outside_range(bars, bars.close, RULES["farOutsideRange"])):
        usual, busy = recent_volatility(returns, row), has_heavy_volume(bars, row)
        quiet = against_usual(bars.volume, row) < math.log(WICKS["quietVolume"])
        wrong = math.log(WICKS["quietFactor"] if quiet else RULES["misplacedPoint"])
        wrong = wrong if busy else min(wrong, WICKS["sureMoves"] * usual)
        least = max(JUMP, WICKS["leastMoves"] * usual)
        for column in (bars.open, bars.high, bars.low):
            nearest = min(max(column[row], bottom[row]), top[row])
            wick = abs(math.log(column[row] / nearest))
            if not wick > least or is_few_ticks(bars, row, column[row], nearest):
                continue
            if wick > wrong:
                column[row], blanked[row] = np.nan, True
            else:
                doubted[row] = not busy
    return blanked, doubted
