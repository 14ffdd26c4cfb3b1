"""Parse a chain's dates, which are too few to show whether the day or the month comes first.

The twin of chainDates.ts.
"""

import re

import numpy as np

from tickercast.prices.messages import refusal
from tickercast.prices.read.chain_entries import dates_in
from tickercast.prices.read.dates import readings_of
from tickercast.support.arrays import Floats

_FRIDAY = 4


def days_of(expiries: list[str], others: list[str], name: str, day_first: bool | None) -> dict[str, float]:
    """Read each text as a day, or NaN.

    Where 10/03/2025 reads both ways, options expire on weekdays, most often on Fridays, and are quoted
    shortly before.
    """
    ends, before = _readings_in(expiries), _readings_in(others)
    days = np.hstack([ends, before])
    weekdays = (days + 3) % 7
    scores = [
        (
            np.isfinite(days[order]).sum(),
            order < 2,
            day_first == (order == 0),
            -(weekdays[order] > _FRIDAY).sum(),
            (weekdays[order, : len(expiries)] == _FRIDAY).sum(),
        )
        for order in range(3)
    ]
    orders = [order for order in range(3) if scores[order] == max(scores)]
    if (unsure := np.flatnonzero(np.ptp(ends[orders], axis=0) > 0)).size:
        raise refusal("dayOrMonth", name=name, example=expiries[unsure[0]])
    first = np.nanmin(ends[orders[0]], initial=np.inf)
    best = max(orders, key=lambda order: before[order].max(initial=0, where=before[order] <= first))
    return dict(zip([*expiries, *others], days[best].tolist(), strict=True))


def last_day_in(name: str) -> int | None:
    """The last day in a file's name, which is its expiry if any is. One that reads both ways is left out."""
    readings = (set(days[np.isfinite(days)]) for days in _readings_in(dates_in(name))[:2].T)
    return max((int(days.pop()) for days in readings if len(days) == 1), default=None)


def _readings_in(texts: list[str]) -> Floats:
    """(3, texts): days with the day, the month or the year first. A date may stand among other words."""
    found = ([*dates_in(text), text][0].replace("_", "-") for text in texts)
    dashed = [re.sub("^(20[0-9]{2})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text) for text in found]
    return readings_of(dashed).days if dashed else np.empty((3, 0))
