"""What today's holdings would lose if a past stretch came again. The twin of web/src/risk/crashes.ts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from tickercast.risk.assets import Position
from tickercast.risk.past import Past
from tickercast.risk.series import RULES
from tickercast.support.arrays import Floats, Ints

Stretch = tuple[int, int]
"""Its first day and its last."""

CRASHES: dict[str, Stretch] = {
    name: (np.datetime64(start).astype(int), np.datetime64(end).astype(int))
    for name, start, end in RULES["crashes"]
}
"""From the S&P 500's highest close to its lowest."""
_LONGEST: int = RULES["worstStretch"]["longestDays"]
_YEAR = 365


@dataclass(frozen=True)
class Replay:
    name: str
    start: int
    end: int
    changes: list[float]
    """For each position."""
    stand_ins: list[bool]
    """For each position: its security or its currency lacks prices of its own at an end."""


def replays_of(past: Past, positions: Sequence[Position]) -> list[Replay]:
    """Replay each crash, and the holdings' own worst stretch if they ever fell."""
    worst = worst_stretch(past, positions)
    stretches = CRASHES | ({RULES["worstStretch"]["name"]: worst} if worst else {})
    return [_replay(past, positions, name, *stretch) for name, stretch in stretches.items()]


def _replay(past: Past, positions: Sequence[Position], name: str, start: int, end: int) -> Replay:
    ends = [start - past.first, end - past.first]
    (before, after), is_own = past.closes[:, ends].T, past.is_own[:, ends].all(axis=1)
    changes = [float(one.value * ((after / before)[one.assets].prod() - 1)) for one in positions]
    return Replay(name, start, end, changes, [not is_own[one.assets].all() for one in positions])


def worst_stretch(past: Past, positions: Sequence[Position]) -> Stretch | None:
    """Find the stretch that would cost the most, while half of the holdings' worth had prices of its own."""
    moving = [one for one in positions if one.value and one.assets]
    if not moving:
        return None
    values = np.array([one.value for one in moving])
    known = np.abs(values) @ past.is_own[[one.assets[0] for one in moving]]
    searched = np.flatnonzero(known >= np.abs(values).sum() / 2)
    if len(searched) < 2:
        return None
    days = np.arange(searched[0], searched[-1] + 1)
    closes = np.array([past.closes[one.assets].prod(axis=0)[days] for one in moving])
    first = int(past.first + days[0])
    crashes = [start - first for start, _ in CRASHES.values() if 0 <= start - first < len(days) - 1]
    seeds = [*_likely_starts(values, closes, days // _YEAR), *crashes]
    _, start, _ = min((_deepened(values, closes, seed) for seed in seeds), key=lambda found: found[0])
    _, start, end = _deepened(values, closes, start)
    return (first + start, first + end) if end > start else None


def _likely_starts(values: Floats, closes: Floats, years: Ints) -> list[int]:
    """The peak before each year's deepest fall, for a portfolio that is kept at today's weights."""
    index = pd.Series(np.append(0, values @ (closes[:, 1:] / closes[:, :-1] - 1)).cumsum())
    falls = index - index.rolling(_LONGEST + 1, min_periods=1).max()
    return [
        cast(int, index.loc[end - _LONGEST : end].idxmax()) for end in falls[1:].groupby(years[1:]).idxmin()
    ]


def _deepened(values: Floats, closes: Floats, start: int) -> tuple[float, int, int]:
    """Find the worst end for a start, and then the worst start for it. Returns what is left, and the two."""
    end = start + int((values / closes[:, start] @ closes[:, start : start + _LONGEST + 1]).argmin())
    earliest = max(end - _LONGEST, 0)
    left = values * closes[:, end] @ (1 / closes[:, earliest : end + 1])
    return float(left.min()), earliest + int(left.argmin()), end
