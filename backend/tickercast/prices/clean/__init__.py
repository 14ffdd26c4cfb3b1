"""Raw dated numbers in, `Prices` out. The twin of web/src/prices/clean.

Each repair is decided from its own row and earlier ones, so a later row never changes an earlier return.
"""

import numpy as np
import pandas as pd

from tickercast.prices.calendars import calendar_of, day_numbers, frame_of, iso_date
from tickercast.prices.clean.bars import RULES, Bars
from tickercast.prices.clean.early_closes import realign_early_closes
from tickercast.prices.clean.rows import (
    keep_one_a_day,
    keep_priced,
    notice_gaps_and_stale_runs,
    require_daily,
)
from tickercast.prices.clean.splits import listed_splits, undo_splits
from tickercast.prices.clean.values import fill_adjusted, repair_ranges
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import COLUMNS, ExtraSeries, Prices, Repair
from tickercast.support.arrays import Floats, Ints
from tickercast.support.errors import TickercastError


def clean(
    symbol: str,
    rows: pd.DataFrame,
    options: ReadOptions = ReadOptions(),
    *,
    name: str = "",
    currency: str = "",
    calendar: str = "",
    source: str = "",
) -> Prices:
    """`rows` is indexed by date and has any of `COLUMNS`, and `split` (new shares for each old one)."""
    repairs: list[Repair] = []
    raw = _in_order(symbol, rows, options)
    bars = keep_one_a_day(symbol, keep_priced(symbol, raw, repairs), repairs)
    require_daily(symbol, bars.days)
    repair_ranges(bars, repairs)
    bars = realign_early_closes(bars, repairs)
    adjusted = fill_adjusted(bars, repairs)
    bars.split = listed_splits(raw, bars.days)
    undo_splits(bars, adjusted, options.splits, repairs)
    notice_gaps_and_stale_runs(bars, repairs)
    frame = frame_of({column: getattr(bars, column) for column in COLUMNS}, bars.days)
    calendar = calendar or calendar_of(symbol, bars.days)
    return Prices(symbol, frame, name, currency, calendar, source, tuple(repairs))


def clean_series(name: str, rows: pd.DataFrame, options: ReadOptions = ReadOptions()) -> ExtraSeries:
    """An index, a rate or a score: it may be negative or monthly, and its jumps are no splits."""
    bars = _in_order(name, rows, options)
    known = ~np.isnan(bars.close)
    if not known.any():
        raise refusal("noPrices", symbol=name)
    bars = keep_one_a_day(name, bars.take(known), [])
    value = bars.close if np.isnan(bars.adj_close).any() else bars.adj_close
    frame = frame_of({"value": value, "volume": bars.volume}, bars.days)
    return ExtraSeries(name, frame, calendar_of(name, bars.days))


def _in_order(symbol: str, rows: pd.DataFrame, options: ReadOptions) -> Bars:
    """Oldest first, and cut at `as_of` before anything else is looked at."""
    days = day_numbers(rows.index)
    order: Ints = np.argsort(days, kind="stable")
    if options.as_of and len(days):
        last = _day_of(options.as_of)
        if days.min() > last:
            raise refusal("noneBefore", symbol=symbol, date=iso_date(last), first=iso_date(days.min()))
        order = order[days[order] <= last]
    given = dict(zip(rows.columns, rows.to_numpy(float).T.take(order, axis=1), strict=True))
    bars = Bars(days[order], *(_usable(given.get(role), len(order)) for role in (*COLUMNS, "split")))
    if np.isnan(bars.close).all():
        bars.close = bars.adj_close.copy()
    return bars


def _usable(values: Floats | None, rows: int) -> Floats:
    """Infinity is unknown, and so is any size that no market has seen, which would overflow later."""
    if values is None:
        return np.full(rows, np.nan)
    least, most = RULES["sizes"]
    return np.where((values == 0) | ((np.abs(values) >= least) & (np.abs(values) <= most)), values, np.nan)


def _day_of(as_of: object) -> int:
    try:
        return int(np.datetime64(str(as_of)[:10], "D").astype(int))
    except ValueError as error:
        raise TickercastError(f"as_of needs a date like 2024-01-31. Received: {as_of!r}.") from error
