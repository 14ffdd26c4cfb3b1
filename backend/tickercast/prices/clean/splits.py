"""Take splits and changes of currency unit out of the adjusted close. The quoted close stays as it is."""

import math

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.clean.bars import Bars, report
from tickercast.prices.clean.split_odds import SPLITS, Jump, likeliest_split, measure_jump
from tickercast.prices.messages import say
from tickercast.prices.options import Splits
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Floats, Ints


def listed_splits(raw: Bars, days: Ints) -> Floats:
    """Each kept row's listed ratio, or 1. A split listed on a day with no price falls on the next row."""
    listed = (raw.split > 0) & (raw.split != 1) & (raw.days <= days[-1])
    ratios = np.ones(len(days))
    ratios[np.searchsorted(days, raw.days[listed])] = raw.split[listed]
    return ratios


def undo_splits(bars: Bars, adjusted: bool, choice: Splits, repairs: list[Repair]) -> None:
    """`adjusted` says that the vendor gave an adjusted close, which is then overruled only on request."""
    returns = np.diff(np.log(bars.adj_close), prepend=math.log(bars.adj_close[0]))
    ratios, unit_changes = np.ones(len(returns)), []
    suspects = (np.abs(returns) > SPLITS["smallestJump"]) | (bars.split != 1)
    for row in np.flatnonzero(suspects[1:]) + 1:
        jump, date, listed = measure_jump(bars, returns, row), iso_date(bars.days[row]), bars.split[row]
        if _bears_out(jump, listed, adjusted):
            ratios[row] = listed
            repairs.append(Repair("split", date, say("listedSplit", ratio=_written(listed), date=date)))
            continue
        ratio, odds = likeliest_split(jump)
        if abs(returns[row]) <= SPLITS["smallestJump"] or odds < (0 if adjusted else SPLITS["unlikely"]):
            continue
        if odds > 0 and ratio in (SPLITS["unit"], 1 / SPLITS["unit"]):
            ratios[row] = ratio
            unit_changes.append(row)
            continue
        undone = choice == "undo" or (choice == "auto" and odds > 0 and not adjusted)
        full_bar = jump.at_open and not math.isnan(jump.range + jump.volume)
        sure = undone and full_bar and odds > SPLITS["sure"] and not adjusted
        wording = "split" if sure else "doubtfulSplit" if undone else "jump"
        move = f"{math.floor(100 * math.expm1(returns[row]) + 0.5):+d}%"
        message = say(wording, ratio=_written(ratio), date=date, move=move)
        repairs.append(Repair("split" if undone else "jump", date, message, not sure, float(ratio)))
        ratios[row] = ratio if undone else 1
    report(repairs, "units", bars.days[unit_changes])
    bars.adj_close[:-1] /= np.cumprod(ratios[:0:-1])[::-1]


def _bears_out(jump: Jump, ratio: float, adjusted: bool) -> bool:
    """Whether prices really jump by a listed ratio. Many vendors list splits that they have undone."""
    size = abs(math.log(ratio))
    least = max(SPLITS["listedMoves"] * jump.usual_move, SPLITS["smallestJump"] * adjusted)
    return bool(size > least and abs(jump.size + math.log(ratio)) < size / 2)


def _written(ratio: float) -> str:
    new, old = (ratio, 1.0) if ratio > 1 else (1.0, 1 / ratio)
    if new % 1 == 0.5:
        new, old = 2 * new, 2 * old
    return f"{new:.4g}:{old:.4g}"
