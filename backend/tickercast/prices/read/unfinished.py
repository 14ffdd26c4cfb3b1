"""Leave out the last row of a table that was saved while the market was open, since it has no close yet."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.prices.calendars import DAY_SECONDS, calendar_of, day_numbers, iso_date, seconds_to_close
from tickercast.prices.history import History
from tickercast.prices.messages import message_for
from tickercast.prices.prices import Repair
from tickercast.support.arrays import Bools

CURRENCY_CALENDAR = "24/5"


def without_unfinished(history: History, saved: float) -> History:
    """Leave out a last row that was saved before its day had closed.

    `saved` is a Unix time. Where the exchange is unknown so is its close, and the row is only doubted.
    """
    days = day_numbers(history.rows.index)
    if not len(days) or abs(saved / DAY_SECONDS - (last := days.max())) > 2 or days.min() == last:
        return history
    calendar = history.security.exchange or calendar_of(history.symbol, np.unique(days))
    # Copying and unpacking can give a file any older time, which says nothing of its last day.
    if not 0 < seconds_to_close(calendar, last, saved) <= DAY_SECONDS:
        return history
    message = message_for("unfinished" if calendar else "maybeUnfinished", date=iso_date(last))
    repairs = (*history.repairs, Repair("unfinished", iso_date(last), message, doubtful=True))
    return replace(history, rows=history.rows[days < last] if calendar else history.rows, repairs=repairs)


def finished_rows(rows: pd.DataFrame, finished: Bools, calendar: str) -> pd.DataFrame:
    """A source's finished bars. A currency's unfinished one keeps its open, where the day before ended."""
    if calendar != CURRENCY_CALENDAR:
        return rows[finished]
    return rows.where(finished[:, None] | (rows.columns == "open"))
