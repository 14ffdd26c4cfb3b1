"""Take splits and changes of currency unit out of the adjusted close. The quoted close stays as it is.

Undoing a real move narrows the forecast's range, so a jump is undone only on evidence.
"""

import math

import numpy as np

from tickercast.prices.calendars import is_share, iso_date
from tickercast.prices.clean.bars import RULES, Bars, add_repair, log_returns
from tickercast.prices.clean.split_odds import (
    SPLITS,
    Jump,
    Split,
    crash_evidence,
    fits_ratio,
    is_sure,
    likeliest_split,
    measure_jump,
)
from tickercast.prices.clean.usual import JUMP, has_heavy_volume, is_few_ticks
from tickercast.prices.messages import message_for
from tickercast.prices.options import Splits
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Floats, Ints, places_of

RECENT: int = RULES["recentRows"]


def listed_splits(raw: Bars, days: Ints) -> Floats:
    """Each kept row's listed ratio, or 1. A split listed on a day with no price falls on the next row."""
    ratios = np.ones(len(days))
    if np.count_nonzero(listed := raw.split > 0):
        listed &= (raw.split != 1) & (raw.days <= days[-1])
        ratios[np.searchsorted(days, raw.days[listed])] = raw.split[listed]
    return ratios


def undo_splits(symbol: str, bars: Bars, adjusted: bool, choice: Splits, repairs: list[Repair]) -> None:
    """Take the splits out of the adjusted close, in place.

    `adjusted` says that the vendor gave an adjusted close, which is then overruled only on request.
    """
    returns = log_returns(bars.adj_close)
    suspects = places_of(((np.abs(returns) > JUMP) | (bars.split != 1))[1:]) + 1
    if not len(suspects):
        return
    can_split, ratios = is_share(symbol, bars.days), np.ones(len(returns))
    unit_changes, unexplained = [], []
    for row in suspects.tolist():
        date, listed = iso_date(bars.days[row]), bars.split[row]
        if listed != 1 and _matches_listed(measure_jump(bars, returns, row), listed, adjusted):
            ratios[row] = listed
            repairs.append(
                Repair("split", date, message_for("listedSplit", ratio=_format_ratio(listed), date=date))
            )
        elif abs(returns[row]) <= JUMP:
            continue
        elif can_split and (found := _judge_jump(bars, returns, ratios, row, adjusted, choice)):
            ratios[row] = 1 if found.kind == "jump" else found.ratio
            if found.kind == "units":
                unit_changes.append(row)
            else:
                repairs.append(found)
        elif row >= len(returns) - RECENT and not has_heavy_volume(bars, row):
            unexplained.append(row)
    add_repair(repairs, "units", bars.days[unit_changes])
    add_repair(repairs, "largeMove", bars.days[unexplained])
    if (ratios != 1).any():
        bars.adj_close[:-1] /= np.cumprod(ratios[:0:-1])[::-1]


def _judge_jump(
    bars: Bars, returns: Floats, ratios: Floats, row: int, adjusted: bool, choice: Splits
) -> Repair | None:
    """Decide whether an unlisted jump is a split. None if it surely isn't. `ratios` has earlier splits."""
    if is_few_ticks(bars, row, bars.close[row], bars.close[row - 1]):
        return None
    jump, date = measure_jump(bars, returns, row), iso_date(bars.days[row])
    split = likeliest_split(jump)
    if split.odds > 0 and split.ratio in (SPLITS["unit"], 1 / SPLITS["unit"]):
        return Repair("units", date, "", ratio=split.ratio)
    recent = row >= len(returns) - RECENT
    sure = is_sure(jump, split, recent) and not adjusted
    # Closes alone never rule a split out, and near the end the user must be able to say so.
    open_question = split.odds > (0 if adjusted else SPLITS["unlikely"]) or (
        recent and not jump.has_bar and not adjusted
    )
    if not open_question or _is_whipsaw(returns, ratios, row, sure):
        return None
    plausible = fits_ratio(jump, split) and not recent and not adjusted
    likely = sure or (plausible and split.odds > crash_evidence(jump, bars, returns, row))
    undone = choice == "undo" or (choice == "auto" and likely)
    return _repair_for(split, date, returns[row], undone, sure and undone)


def _is_whipsaw(returns: Floats, ratios: Floats, row: int, sure: bool) -> bool:
    """Whether a jump takes back one that was kept or, unless sure, is itself taken back or one of many."""

    def real_moves(rows: int) -> Floats:
        before = slice(max(0, row - rows), row)
        moves: Floats = returns[before][ratios[before] == 1]
        return moves

    def any_opposite(moves: Floats) -> bool:
        return bool((np.abs(moves + returns[row]) < SPLITS["oppositeWithin"] * abs(returns[row])).any())

    if any_opposite(real_moves(RECENT)):
        return True
    restless = (
        np.count_nonzero(np.abs(real_moves(SPLITS["restless"]["rows"])) > JUMP) >= SPLITS["restless"]["jumps"]
    )
    return not sure and (restless or any_opposite(returns[row + 1 : row + RECENT + 1]))


def _repair_for(split: Split, date: str, move: float, undone: bool, sure: bool) -> Repair:
    wording = "split" if sure else "doubtfulSplit" if undone else "jump"
    percent = f"{math.floor(100 * math.expm1(move) + 0.5):+d}%"
    message = message_for(wording, ratio=_format_ratio(split.ratio, split.is_round), date=date, move=percent)
    if undone and not split.is_round:
        message += " " + message_for("unknownRatio")
    return Repair("split" if undone else "jump", date, message, not sure, split.ratio)


def _matches_listed(jump: Jump, ratio: float, adjusted: bool) -> bool:
    """Whether prices really jump by a listed ratio. Many vendors list splits that they have undone."""
    size = abs(math.log(ratio))
    least = max(SPLITS["listedMoves"] * jump.volatility, JUMP * adjusted)
    return bool(size > least and abs(jump.size + math.log(ratio)) < size / 2)


def _format_ratio(ratio: float, is_exact: bool = True) -> str:
    new, old = (ratio, 1.0) if ratio > 1 else (1.0, 1 / ratio)
    if not is_exact:
        return f"roughly {math.floor(new + 0.5)}:{math.floor(old + 0.5)}"
    if new % 1 == 0.5:
        new, old = 2 * new, 2 * old
    return f"{new:.4g}:{old:.4g}"
