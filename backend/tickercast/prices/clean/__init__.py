"""Raw dated numbers in, `Prices` out."""

import pandas as pd

from tickercast.errors import TickercastError
from tickercast.prices.calendars import calendar_of, day_numbers
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import COLUMNS, Prices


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
    bars = rows.reindex(columns=list(COLUMNS)).astype(float).sort_index(kind="stable").rename_axis("date")
    if options.as_of:
        bars = bars[bars.index <= pd.Timestamp(options.as_of)]
    bars = bars.where(bars > 0)
    bars = bars.fillna({"close": bars["adj_close"], "adj_close": bars["close"]}).dropna(subset="close")
    bars = bars[~bars.index.duplicated(keep="last")]
    if bars.empty:
        raise TickercastError(f"{symbol} has no prices.")
    return Prices(symbol, bars, name, currency, calendar or calendar_of(symbol, day_numbers(bars.index)), source)
