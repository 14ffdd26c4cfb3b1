"""Clean raw rows into `Prices`. The twin of web/src/prices/clean.

Later rows can show that a row was bad, or that a jump was no split. Neither tells a model of a later price.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.prices.calendars import calendar_of, day_numbers, frame_of, iso_date
from tickercast.prices.clean.adjusted import settle_adjusted
from tickercast.prices.clean.bad_closes import without_bad_closes
from tickercast.prices.clean.bars import RULES, Bars
from tickercast.prices.clean.dividends import is_marked_unknown, listed_dividends, settle_dividends
from tickercast.prices.clean.early_closes import realign_early_closes
from tickercast.prices.clean.notices import notice_gaps, notice_part_day, notice_standstills
from tickercast.prices.clean.rows import keep_one_a_day, keep_past, keep_priced, require_daily
from tickercast.prices.clean.splits import listed_splits, undo_splits
from tickercast.prices.clean.values import repair_impossible, repair_ranges
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import COLUMNS, ExtraSeries, Prices, Repair
from tickercast.prices.recognising import recognise
from tickercast.prices.security import Security
from tickercast.support.arrays import Floats


def clean(
    symbol: str,
    rows: pd.DataFrame,
    options: ReadOptions = ReadOptions(),
    security: Security = Security(),
    source: str = "",
) -> Prices:
    """Turn raw rows into `Prices`, with a note of each repair.

    One symbol's raw rows. `rows` is indexed by date and has any of `COLUMNS`, and `split` (new shares for
    each old one).
    """
    repairs: list[Repair] = []
    raw = keep_past(symbol, _in_order(symbol, rows, options), repairs)
    bars = keep_one_a_day(symbol, keep_priced(symbol, raw, repairs), repairs)
    require_daily(symbol, bars.days)
    repair_impossible(bars, repairs)
    bars = without_bad_closes(bars, repairs)
    repair_ranges(bars, repairs)
    bars = realign_early_closes(bars, raw, repairs)
    adjusted = settle_adjusted(bars, repairs)
    bars.split = listed_splits(raw, bars.days)
    undo_splits(symbol, bars, adjusted, options.splits, repairs)
    notice_gaps(bars, repairs)
    notice_standstills(bars, repairs)
    notice_part_day(bars, repairs)
    given = options.security.filled_from(security).filled_from(Security(dividends=listed_dividends(rows)))
    security = recognise(symbol, bars.days, given)
    has_both = adjusted and "close" in rows and bool(rows["close"].count())
    has_both = has_both and not is_marked_unknown(rows, bars)
    security = replace(security, dividends=settle_dividends(bars, has_both, security, repairs))
    frame = frame_of({column: getattr(bars, column) for column in COLUMNS}, bars.days)
    return Prices(symbol, frame, security, source, tuple(repairs))


def clean_series(name: str, rows: pd.DataFrame, options: ReadOptions = ReadOptions()) -> ExtraSeries:
    """Clean an index, a rate or a score, which may be negative or monthly and has no splits."""
    bars = _in_order(name, rows, options)
    known = ~np.isnan(bars.close)
    if not known.any():
        raise refusal("noPrices", symbol=name)
    bars = keep_one_a_day(name, bars.take(known), [])
    value = bars.close if np.isnan(bars.adj_close).any() else bars.adj_close
    frame = frame_of({"value": value, "volume": bars.volume}, bars.days)
    has_ranges = bool((bars.high > bars.low).any())
    return ExtraSeries(name, frame, calendar_of(name, bars.days), is_prices=has_ranges)


def _in_order(symbol: str, rows: pd.DataFrame, options: ReadOptions) -> Bars:
    """Sort the rows by date, and cut them at `as_of` before anything else is looked at."""
    days = day_numbers(rows.index)
    given = dict(zip(rows.columns.tolist(), _usable(rows.to_numpy(float).T), strict=True))
    columns = (given[role] if role in given else np.full(len(days), np.nan) for role in (*COLUMNS, "split"))
    bars = Bars(days, *columns)
    if np.count_nonzero(days[1:] < days[:-1]):
        bars = bars.take(np.argsort(days, kind="stable"))
    if options.as_of and len(days):
        last = np.datetime64(options.as_of, "D").astype(int)
        if bars.days[0] > last:
            raise refusal("noneBefore", symbol=symbol, date=iso_date(last), first=iso_date(bars.days[0]))
        bars = bars.take(bars.days <= last)
    if np.isnan(bars.close).all():
        bars.close = bars.adj_close.copy()
    return bars


def _usable(values: Floats) -> Floats:
    """Copy the values, with NaN for infinity and for sizes that no market has seen, which would overflow."""
    (least, most), usable = RULES["sizes"], values.copy()
    suspects = np.flatnonzero((usable > most) | (usable < least))
    if len(suspects):
        sizes = np.abs(usable.flat[suspects])
        usable.flat[suspects[(sizes > most) | ((sizes < least) & (sizes > 0))]] = np.nan
    return usable
