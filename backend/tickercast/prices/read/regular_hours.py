"""The rows of a US share's regular session, among those from before the open and after the close."""

import numpy as np

from tickercast.prices.calendars import CALENDARS, calendar_for, calendar_of, iso_date
from tickercast.prices.read.inference import RULES
from tickercast.support.arrays import Bools, Floats

HOURS = RULES["regularHours"]
EXCHANGE = CALENDARS[HOURS["exchange"]]
OPEN, CLOSE = HOURS["openMinutes"], EXCHANGE["closeMinutes"]
OFFSETS = sorted(range(-9, 9), key=abs)
"""Hours by which a file's clock may be ahead of New York's, with the session still inside its day."""


def regular_session(days: Floats, times: Floats, volumes: Floats, symbol: str, exchange: str) -> Bools:
    """Which rows are inside the session. All are, unless the file clearly has extended hours."""
    everything, minutes = np.ones(len(days), bool), times / 60
    dates, starts, day_of_row = np.unique(days.astype(np.int64), return_index=True, return_inverse=True)
    exchange = exchange or calendar_of(symbol, dates)
    longest_day = (np.maximum.reduceat(minutes, starts) - minutes[starts]).max()
    if (exchange or calendar_for(symbol)) != HOURS["exchange"] or longest_day <= CLOSE - OPEN + 60:
        return everything
    opening = OPEN if (minutes % 60).any() else OPEN - OPEN % 60  # an hourly bar at 9:00 holds the open
    earliest, latest = HOURS["extendedMinutes"]
    if has_volume := volumes.any():
        shares = volumes / np.maximum(np.add.reduceat(volumes, starts), 1e-9)[day_of_row]
        minutes = minutes - 60 * _clock_offsets(days, minutes, shares, opening)
    elif not (exchange and earliest <= minutes.min() < opening - 60 and minutes.max() <= latest):
        return everything
    closing = np.array([EXCHANGE["otherCloses"].get(iso_date(day), CLOSE) for day in dates])[day_of_row]
    # A bar that is stamped with its end is thin at the open, and heavy at the close.
    if 4 * volumes[minutes == opening].sum() < volumes[minutes == closing].sum():
        inside = (minutes > opening) & (minutes <= closing)
    else:
        inside = (minutes >= opening) & (minutes < closing)
    if inside.all() or not inside.any():
        return everything
    is_thin = not has_volume or 2 * np.median(volumes[~inside]) < np.median(volumes[inside])
    return inside if is_thin else everything


def _clock_offsets(days: Floats, minutes: Floats, shares: Floats, opening: int) -> Floats:
    """How many hours each row's clock is ahead of New York's, told by when the volume trades.

    Another clock may move by an hour against New York's at a weekend, as summer time begins or ends.
    """
    weeks = np.unique((days + 3) // 7, return_inverse=True)[1]

    def misfits(offset: int) -> Floats:
        local = minutes - 60 * offset
        return np.bincount(
            weeks, shares * (HOURS["earlyWeight"] * (local < opening) + (local > CLOSE))
        ).astype(float)

    usual = min(OFFSETS, key=lambda offset: misfits(offset).sum())
    near = np.array([usual, usual - 1, usual + 1] if usual else [0], float)
    offsets: Floats = near[np.argmin([misfits(int(offset)) for offset in near], axis=0)][weeks]
    return offsets
