"""Check the vendor's adjusted close, and fall back on the quoted one where it can't be used."""

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, add_repair, log_returns
from tickercast.prices.clean.usual import JUMP
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Floats

ADJUSTED = RULES["adjusted"]


def settle_adjusted(bars: Bars, repairs: list[Repair]) -> bool:
    """Give every row an adjusted close, and say whether they are the vendor's."""
    known = bars.adj_close > 0
    # Subtracting dividends takes old prices below zero, and inflates every move on the way there.
    subtracted = np.count_nonzero(bars.adj_close < 0) >= RULES["negative"]["strays"]
    if subtracted or not known.any():
        add_repair(repairs, "quotedCloses", bars.days[: len(known) * subtracted])
        bars.adj_close = bars.close.copy()
        return False
    if not known.all():
        latest = np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))
        bars.adj_close = np.where(known, bars.adj_close, bars.close * (bars.adj_close / bars.close)[latest])
        add_repair(repairs, "adjusted", bars.days[~known])

    quoted, adjusted = log_returns(bars.close), log_returns(bars.adj_close)
    sound_from = _end_of_distortion(quoted, adjusted)
    bars.adj_close[:sound_from] = bars.close[:sound_from] * (bars.adj_close / bars.close)[sound_from]
    add_repair(repairs, "quotedCloses", bars.days[:sound_from])

    # An adjustment takes a jump out of the prices. It never puts one in.
    rows = np.flatnonzero(np.abs(adjusted) > JUMP)
    rows = rows[(rows > sound_from) & (np.abs(quoted[rows]) < JUMP / 2)]
    for row in rows:
        bars.adj_close[row:] *= (
            bars.close[row] / bars.close[row - 1] / (bars.adj_close[row] / bars.adj_close[row - 1])
        )
    add_repair(repairs, "adjustedJump", bars.days[rows])
    return True


def _end_of_distortion(quoted: Floats, adjusted: Floats) -> int:
    """Find the last row of the last stretch in which the two closes keep moving differently, or 0.

    Dividends part them on a few days a year. Rounding or subtraction near zero does so on most days.
    """
    apart = np.abs(adjusted - quoted)
    rows = np.flatnonzero(apart > np.maximum(ADJUSTED["apart"], ADJUSTED["apartShare"] * np.abs(quoted)))
    earlier = ADJUSTED["rowsApart"] - 1
    crowded = rows[earlier:][rows[earlier:] - rows[:-earlier] < ADJUSTED["within"]]
    return int(crowded[-1]) if len(crowded) else 0
