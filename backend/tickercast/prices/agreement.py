"""Test whether two runs of closes are of one security, and find the factors that put them on one scale.

The twin of web/src/prices/agreement.ts. A split or a dividend changes the ratio of two histories on a few
days. Another security changes it daily, however alike the two may move.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from tickercast.prices.calendars import iso_date
from tickercast.prices.options import Join
from tickercast.prices.security import Security
from tickercast.prices.units import currency_of
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints
from tickercast.support.errors import TickercastError

Doubt = Literal["differ", "step", "volume", "facts", "unproven"]

RULES = load_spec("joining")
_SPLITS = np.array([*RULES["splits"], *(1 / ratio for ratio in RULES["splits"])])
_ADVICE = "Name one apart with `symbol`, or if they are one security, add `join=as-is`."
_ADVICE_ON_A_STEP = "Say which: `join=split`, `join=as-is`, or another name with `symbol`."


class JoinError(TickercastError):
    def __init__(self, kind: Doubt, **values: object) -> None:
        self.kind, self.reason = kind, join_message(kind, **values)
        super().__init__(f"{self.reason} {_ADVICE_ON_A_STEP if kind == 'step' else _ADVICE}")


class Closes(NamedTuple):
    """Positive closes, one a day, oldest first."""

    days: Ints
    close: Floats
    volume: Floats


@dataclass(frozen=True)
class Agreement:
    """How the other history fits the leader, which is the one that reaches later."""

    days: Ints
    """The shared days on which they agree."""
    overruled: Ints
    """The other shared days."""
    scale: Floats
    """For each of the other's rows, what its prices must be multiplied by."""


def join_message(key: str, **values: object) -> str:
    return str(RULES["messages"][key]).format(**values)


def agreement(symbol: str, leader: Closes, other: Closes, answer: Join) -> Agreement:
    """Work out how two histories of one symbol fit together.

    Raises `JoinError` where the closes leave a doubt that `answer` doesn't settle.
    """
    shared, _, ratios = _shared_days(leader, other)
    agrees = ~np.isnan(ratios)
    differing, corrections = int((~agrees).sum()), RULES["corrections"]
    allowed = min(agrees.sum(), max(corrections["days"], corrections["share"] * len(shared)))
    # Two securities stand in some split's ratio on one day in 200, so a lone such day excuses no other.
    is_chance = agrees.sum() == differing == 1 and ratios[agrees][0] != 1
    if agrees.any() and differing <= allowed and not is_chance:
        scale = ratios[agrees][next_places(shared[agrees], other.days)]
        return Agreement(shared[agrees], shared[~agrees], scale)
    if len(shared) > corrections["days"] and answer != "as-is":
        raise JoinError("differ", symbol=symbol, differing=differing, shared=len(shared))
    scale = np.full(len(other.days), _seam_scale(symbol, leader, other, len(shared), answer))
    return Agreement(shared[:0], shared, scale)


def same_security(one: Closes, another: Closes) -> bool:
    """Whether the closes alone show that two histories are of one security, whatever they are called.

    It asks more than a join under one name does. Two money funds both stay at 1.00, and two share classes
    have one history up to the day on which they part.
    """
    rule, (_, closes, ratios) = RULES["identity"], _shared_days(one, another)
    differs = np.isnan(ratios)
    return bool(
        (~differs).sum() >= rule["days"]
        and len(set(closes[~differs])) >= rule["prices"]
        and differs.sum() <= max(1, rule["differingShare"] * len(ratios))
        and differs[-rule["days"] :].sum() <= 1
        and _is_restated(ratios[~differs], one.days[-1] == another.days[-1])
    )


def _is_restated(ratios: Floats, end_together: bool) -> bool:
    """Whether a later download could differ by these ratios: in its unit, or by a split or dividends since.

    Securities that only move alike, such as two classes of a fund, stand in any other ratio.
    """
    if end_together:
        return bool(np.isin(ratios, (1, 100, 1 / 100)).all())
    off_one, off_split = np.abs(np.log(ratios[-1] / [1, *_nearest_splits(ratios[-1:])]))
    return bool(off_one <= RULES["identity"]["dividends"] or off_split <= RULES["identity"]["offSplit"])


def require_evidence(
    symbol: str, leader: Ints, other: Ints, facts: tuple[Security, Security], is_vouched: bool
) -> None:
    """Refuse two histories that share no close, unless something else shows that they are one.

    An ordinary step between them is not enough, since one pair of unrelated stocks in 30 has that.
    """
    ours, theirs = facts
    for one, another in (ours.isin, theirs.isin), (currency_of(ours.currency), currency_of(theirs.currency)):
        if one and another and one != another:
            raise JoinError("facts", symbol=symbol, one=one, another=another)
    rule, (here, there) = RULES["nextRows"], seam(leader, other)
    follows = (
        min(len(leader), len(other)) <= rule["rows"] and abs(leader[here] - other[there]) <= rule["days"]
    )
    if not (is_vouched or follows or (ours.isin and theirs.isin)):
        raise JoinError("unproven", symbol=symbol)


def next_places(known: Ints, days: Ints) -> Ints:
    """Find each day's place among the known days: the first on or after it, or else the last."""
    return np.minimum(np.searchsorted(known, days), len(known) - 1)


def seam(leader: Ints, other: Ints) -> tuple[int, int]:
    """The rows, one of each history, that lie nearest each other."""
    after = next_places(leader, other)
    before = np.maximum(after - 1, 0)
    nearest = np.where(np.abs(leader[before] - other) < np.abs(leader[after] - other), before, after)
    there = int(np.argmin(np.abs(leader[nearest] - other)))
    return int(nearest[there]), there


def _shared_days(leader: Closes, other: Closes) -> tuple[Ints, Floats, Floats]:
    """The days that both have, the leader's closes on them, and their explained ratios."""
    shared, here, there = np.intersect1d(leader.days, other.days, return_indices=True)
    return shared, leader.close[here], _explained_ratios(leader.close[here], other.close[there])


def _explained_ratios(leader: Floats, other: Floats) -> Floats:
    """Each shared day's ratio, if it is 1, a split's, or that of a neighbouring day. Otherwise NaN."""
    ratios, rounding = leader / other, _rounding(leader) + _rounding(other)
    logs, splits = np.log(ratios), _nearest_splits(ratios)
    is_split = (np.abs(logs - np.log(splits)) <= rounding) & (rounding <= RULES["coarsestForSplit"])
    explained = np.where(_is_steady(leader, other, rounding), ratios, np.nan)
    return np.where(np.abs(logs) <= rounding, 1.0, np.where(is_split, splits, explained))


def _is_steady(leader: Floats, other: Floats, rounding: Floats) -> Bools:
    """Whether each day's ratio is a neighbour's. That counts only if nearly all are, and prices move."""
    moves, margin, rule = np.diff(np.log([leader, other])), rounding[1:] + rounding[:-1], RULES["likeMoves"]
    alike = np.abs(moves[0] - moves[1]) <= margin
    telling = alike & (np.abs(moves[0]) > rule["roundings"] * margin)
    can_tell = telling.sum() >= max(rule["steps"], rule["share"] * len(alike))
    if not can_tell or (~alike).sum() > rule["unlikeShare"] * len(alike):
        return np.zeros(len(leader), bool)
    return np.logical_or(np.append(alike, False), np.append(False, alike))


def _rounding(closes: Floats) -> Floats:
    """The share of each close that writing it to so few decimals may have cost."""
    ticks = np.zeros(len(closes))
    for tick in reversed(RULES["ticks"]):
        ticks[np.abs(closes - np.round(closes / tick) * tick) <= RULES["floatError"] * closes] = tick
    shares: Floats = ticks / 2 / closes + RULES["leastRounding"]
    return shares


def _nearest_splits(ratios: Floats) -> Floats:
    nearest: Floats = _SPLITS[np.abs(np.log(ratios[:, None] / _SPLITS)).argmin(axis=1)]
    return nearest


def _seam_scale(symbol: str, leader: Closes, other: Closes, differing: int, answer: Join) -> float:
    """The factor between two histories that barely overlap.

    With too few shared days to compare, only the step from one history to the other can be judged.

    One of those days may differ, as a price that was taken before the close does.
    """
    here, there = seam(leader.days, other.days)
    ratio, apart = float(leader.close[here] / other.close[there]), abs(leader.days[here] - other.days[there])
    if answer == "as-is":
        return 1.0
    if differing <= 1 and abs(np.log(ratio)) <= _ordinary_step(leader, other, apart):
        times = np.exp(abs(np.log(_volume_near(leader, here) / _volume_near(other, there))))
        if times > RULES["volume"]["times"]:
            raise JoinError("volume", symbol=symbol, times=int(times + 0.5))
        return 1.0
    if answer == "split":
        return float(_nearest_splits(np.array([ratio]))[0]) if apart else ratio
    closes = {"before": f"{other.close[there]:.6g}", "after": f"{leader.close[here]:.6g}"}
    dates = {"from": iso_date(other.days[there]), "to": iso_date(leader.days[here])}
    raise JoinError("step", symbol=symbol, **closes, **dates)


def _volume_near(part: Closes, row: int) -> float:
    """The median, or NaN with too few to go by."""
    rule = RULES["volume"]
    near = part.volume[max(0, row - rule["rows"]) : row + rule["rows"]]
    return float(np.median(near[near > 0])) if (near > 0).sum() >= rule["fewestRows"] else np.nan


def _ordinary_step(leader: Closes, other: Closes, days: int) -> float:
    """The largest log move between two histories that needs no explaining.

    It is so many usual moves, fewer within a day and more across a gap, and never as much as a 5:4 split.
    The allowance for one day's surprise covers a few sessions' usual moves, so only a longer gap widens it.
    """
    rule = RULES["ordinary"] | ({} if days else RULES["sameDay"])
    moves = np.abs(np.concatenate([np.diff(np.log(part.close[-rule["rows"] :])) for part in (leader, other)]))
    usual = np.median(moves) if len(moves) >= rule["fewestMoves"] else rule["unknownMove"]
    sessions = max(1, (days - 2) * 5 / 7 / rule["sessions"])
    return float(np.clip(rule["moves"] * usual * np.sqrt(sessions), rule["least"], rule["most"]))
