"""Keep the rows of a US share's regular session, and drop those before the open and after the close."""

import numpy as np

from tickercast.prices.calendars import CALENDARS, calendar_for, calendar_of, iso_date
from tickercast.prices.read.inference import RULES
from tickercast.support.arrays import Bools, Floats

HOURS = RULES["regularHours"]
EXCHANGE = CALENDARS[HOURS["exchange"]]
OPEN, CLOSE = HOURS["openMinutes"], EXCHANGE["closeMinutes"]
DAY_MINUTES = 1440
OFFSETS = sorted(range(-9, 9), key=abs)
"""Hours by which a file's clock may be ahead of New York's, with the session still inside its day."""


def regular_session(days: Floats, times: Floats, volumes: Floats, symbol: str, exchange: str) -> Bools:
    """Mark which rows, oldest first, are inside the session. All are, unless some clearly are not."""
    everything, minutes = np.ones(len(days), bool), times / 60
    is_first = np.append(True, np.diff(days) != 0)
    dates = days[is_first].astype(np.int64)
    starts = np.flatnonzero(is_first)
    day_of_row = is_first.cumsum() - 1
    exchange = exchange or calendar_of(symbol, dates)
    longest_day = (np.maximum.reduceat(minutes, starts) - minutes[starts]).max()
    if (exchange or calendar_for(symbol)) != HOURS["exchange"] or longest_day <= CLOSE - OPEN + 60:
        return everything
    # An hourly bar at 9:00 holds the open.
    opening = OPEN if (times.astype(int) % 3600).any() else OPEN - OPEN % 60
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
    weeks = np.append(0, np.diff((days.astype(int) + 3) // 7) != 0).cumsum()

    profiles = np.zeros((weeks[-1] + 1, DAY_MINUTES))  # each week's volume by the minute of the day
    np.add.at(profiles, (weeks, minutes.astype(int) % DAY_MINUTES), shares)

    def misfits(offset: int) -> Floats:
        local = np.arange(DAY_MINUTES) - 60 * offset
        outside: Floats = (profiles * (HOURS["earlyWeight"] * (local < opening) + (local > CLOSE))).sum(
            axis=1
        )
        return outside

    usual = min(OFFSETS, key=lambda offset: misfits(offset).sum())
    near = [usual, usual - 1, usual + 1] if usual else [0]
    offsets: Floats = np.array(near, float)[np.argmin(list(map(misfits, near)), axis=0)][weeks]
    return offsets
