"""Measure the usual volatility, volume and range before a row, to judge that row by."""

import math
from statistics import median

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars
from tickercast.support.arrays import Floats

USUAL = RULES["usual"]
JUMP: float = RULES["smallestJump"]


def recent_volatility(returns: Floats, row: int) -> float:
    """The root mean square of the returns before the row, jumps aside."""
    moves = returns[max(1, row - USUAL["rows"]) : row]
    moves = moves[np.abs(moves) < JUMP]
    if len(moves) < USUAL["minMoves"]:
        return float(USUAL["unknownMove"])
    return float(max(math.sqrt(moves.dot(moves) / len(moves)), USUAL["leastMove"]))


def against_usual(values: Floats, row: int, rows: int = 1) -> float:
    """The log of the median of `rows` values from the row on, over that of those before; NaN if unknown."""
    earlier, own = values[max(0, row - USUAL["rows"]) : row], values[row : row + rows]
    earlier, own = earlier[earlier > 0], own[own > 0]
    if len(earlier) < USUAL["minValues"] or not len(own):
        return math.nan
    return math.log(median(own.tolist()) / median(earlier.tolist()))


def range_against_usual(bars: Bars, row: int) -> float:
    """The day's log range over the usual, as `against_usual` gives it."""
    recent = slice(max(0, row - USUAL["rows"]), row + 1)
    return against_usual(np.log(bars.high[recent] / bars.low[recent]), row - recent.start)


def has_heavy_volume(bars: Bars, row: int) -> bool:
    """Whether the day traded so much that its prices are borne out."""
    return against_usual(bars.volume, row) > math.log(USUAL["busyVolume"])


def is_few_ticks(bars: Bars, row: int, price: float, other: float) -> bool:
    """Whether two prices are only a few of the smallest steps that the close takes around the row apart."""
    ticks = RULES["ticks"]
    closes = bars.close[max(0, row - ticks["rows"]) : row + RULES["recentRows"]]
    steps = np.abs(closes[1:] - closes[:-1])
    tick = steps[steps > 0].min(initial=math.inf)
    return bool(
        tick <= min(ticks["largest"], 2 * min(price, other)) and abs(price - other) < ticks["few"] * tick
    )
