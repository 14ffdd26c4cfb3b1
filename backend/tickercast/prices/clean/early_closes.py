"""Realign bars whose close is the price at the start of the day, as Yahoo's currency bars are.

Such a bar's high and low come after its close, so they give away the next return. The day really ended
where the next bar starts.
"""

import math

import numpy as np

from tickercast.prices.clean.bars import RULES, Bars, add_repair
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Bools, places_of

EARLY = RULES["earlyCloses"]


def realign_early_closes(bars: Bars, raw: Bars, repairs: list[Repair]) -> Bars:
    """Give each such bar the next one's start for its close.

    The last bar takes the open of a later row of `raw`, such as today's. Without one it is left out.
    """
    marked = _closes_at_open(bars)
    early = _in_spells(marked)
    if not _ranges_lead(bars, marked, early):
        return bars
    # A bar that is still trading has a live close, and then its open is the start.
    starts = np.where(marked | np.isnan(bars.open), bars.close, bars.open)
    later = raw.open[(raw.days > bars.days[-1]) & (raw.open > 0) & np.isnan(raw.close)]
    ends = np.concatenate([starts[1:], later[:1]])
    rows = places_of(early[: len(ends)])
    bars.adj_close[rows] *= ends[rows] / bars.close[rows]
    bars.close[rows] = ends[rows]
    bars.high, bars.low = np.maximum(bars.high, bars.close), np.minimum(bars.low, bars.close)
    add_repair(repairs, "earlyCloses", bars.days[rows])
    if len(later) or not early[-1]:
        return bars
    add_repair(repairs, "noCloseYet", bars.days[-1:])
    return bars.take(slice(-1))


def _closes_at_open(bars: Bars) -> Bools:
    """Mark the bars that have a range, and close at their open after a large gap or have no open."""
    night = np.abs(bars.open - np.concatenate([[np.nan], bars.close[:-1]]))
    at_open = np.abs(bars.close - bars.open) < EARLY["dayOverNight"] * night
    marked: Bools = (at_open | np.isnan(bars.open)) & (bars.high > bars.low)
    return marked


def _in_spells(marked: Bools) -> Bools:
    """The rows around which enough are marked. A vendor may change its ways partway through a history."""
    reach = EARLY["reach"]
    surplus = np.zeros(len(marked) + 2 * reach + 1)
    surplus[reach + 1 : -reach] = marked - EARLY["spellShare"]
    surplus.cumsum(out=surplus)
    spells: Bools = surplus[2 * reach + 1 :] - surplus[: len(marked)] > -RULES["rounding"]
    return spells


def _ranges_lead(bars: Bars, marked: Bools, early: Bools) -> bool:
    """Whether the middles of those ranges lean to the next close, and not to the one before.

    This tells them from bars whose unknown open was filled with the close, and from a foreign fund's,
    which moves mostly overnight.
    """
    rows = places_of((marked & early)[1:-1]) + 1
    if len(rows) < max(EARLY["minRows"], EARLY["markedShare"] * (np.count_nonzero(early) - 2)):
        return False
    close = bars.close[rows]
    lean = np.sign(bars.high[rows] + bars.low[rows] - 2 * close)
    lead = (lean * (np.sign(bars.close[rows + 1] - close) - np.sign(bars.close[rows - 1] - close))).sum()
    # Currency bars have opens and no volume. In a short file of those, the likelier reading is enough.
    like_currency = (bars.open[rows] > 0).all() and not (bars.volume[rows] > 0).any()
    likelier = lead > 0 and like_currency and len(rows) < EARLY["shortRows"]
    return bool(likelier or lead > EARLY["beyondLuck"] * math.sqrt(len(rows)))
