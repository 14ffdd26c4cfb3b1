"""Two histories of one symbol as one, although a split or a dividend may have rescaled one of them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.errors import TickercastError
from tickercast.prices.history import History

PRICE_COLUMNS = ["open", "high", "low", "close"]
DAYS_TO_COMPARE = 3
"""Fewer shared days than this are corrections, and say nothing of scale."""
ROUNDING = 0.01
"""Closes that differ by less than this share are on one scale."""


def join(old: History, new: History) -> History:
    """Every date of either. Where both have a date, the one that reaches later wins; in a tie, `new`."""
    rows, others = _priced(new.rows), _priced(old.rows)
    if rows.empty:
        raise TickercastError(f"There are no prices for {new.symbol}, so the stored ones were kept.")
    if others.index[-1] > rows.index[-1]:
        rows, others = others, rows
    shared = rows.index.intersection(others.index)
    _check_same_security(new.symbol, rows.loc[shared], others.loc[shared])
    kept = others.index.difference(shared)
    if len(kept):
        if ("adj_close" in rows) != ("adj_close" in others):
            rows, others = (_with_adjusted_close(new, part) for part in (rows, others))
        rows = pd.concat([_rescaled(others, rows, shared).loc[kept], rows]).sort_index()
    return replace(
        new,
        symbol=old.symbol,
        rows=rows,
        name=new.name or old.name,
        currency=new.currency or old.currency,
        calendar=new.calendar or old.calendar,
    )


def _priced(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each date that has a close. A split listed in a row of its own joins its day's prices."""
    rows = rows.dropna(axis="columns", how="all")
    closes = rows.reindex(columns=["close", "adj_close"])
    rows = rows.assign(close=closes["close"].fillna(closes["adj_close"]))
    priced = rows[rows["close"] > 0]
    priced = priced[~priced.index.duplicated(keep="last")].sort_index()
    return priced.assign(split=rows["split"].groupby(level=0).max()) if "split" in rows else priced


def _check_same_security(symbol: str, rows: pd.DataFrame, others: pd.DataFrame) -> None:
    """Rescaling changes the ratio of two histories on a few days. Another security changes it daily."""
    if len(rows) <= DAYS_TO_COMPARE:
        return
    moves = np.diff(np.log([rows["close"], others["close"]]))
    disagreement = np.median(np.abs(moves[0] - moves[1]))
    if disagreement > max(0.5 * np.median(np.abs(moves)), 0.001):
        raise TickercastError(
            f"The new prices for {symbol} don't move with the stored ones on the {len(rows):,} days that they "
            "share, so nothing was changed. Import under another name with --symbol, or use --replace."
        )


def _with_adjusted_close(history: History, rows: pd.DataFrame) -> pd.DataFrame:
    """An adjusted close is trusted as it is, so the part that lacks one gets what cleaning makes of it."""
    if "adj_close" in rows:
        return rows
    return rows.assign(adj_close=replace(history, rows=rows).clean().bars["adj_close"])


def _rescaled(others: pd.DataFrame, rows: pd.DataFrame, shared: pd.Index) -> pd.DataFrame:
    """`others` on the scale of `rows`, going by the first days that they share."""
    others, edge = others.copy(), shared[:5]
    scale = (rows.loc[edge, "close"] / others.loc[edge, "close"]).median()
    if len(shared) >= DAYS_TO_COMPARE and abs(np.log(scale)) > ROUNDING:
        others[others.columns.intersection([*PRICE_COLUMNS, "adj_close"])] *= scale
        others[others.columns.intersection(["volume"])] /= scale
    if "adj_close" in rows:
        factors, other_factors = ((part["adj_close"] / part["close"]).dropna() for part in (rows, others))
        ratios = (factors / other_factors).dropna()
        if len(ratios):
            others["adj_close"] *= ratios.iloc[:5].median()
        elif others.index[-1] < rows.index[0] and other_factors.iloc[-1] == 1:
            others["adj_close"] *= factors.iloc[0]  # it was adjusted only up to its own last day
    return others
