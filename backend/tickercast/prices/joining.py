"""Two histories of one symbol as one, although a split or a dividend may have rescaled one of them."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.prices.history import History
from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)

PRICE_COLUMNS = ["open", "high", "low", "close"]
DAYS_TO_COMPARE = 3
"""Fewer shared days than this are corrections, and say nothing of scale."""
ROUNDING = 0.01
"""Closes that differ by less than this share are on one scale."""


def join(old: History, new: History) -> History:
    """Every date of either. Where both have a date, the one that reaches later wins; in a tie, `new`."""
    # Cleaning refuses weekly or intraday bars, which a join would hide.
    old_leads = old.clean().dates[-1] > new.clean().dates[-1]
    leader, other = (old, new) if old_leads else (new, old)
    is_plain = "adj_close" not in old.rows and "adj_close" not in new.rows
    if is_plain and other.rows.index.max() < leader.rows.index.min():  # an exchange's next day
        rows = pd.concat([other.rows, leader.rows])
    else:
        rows, differing = _on_one_scale(leader, other)
        if old_leads and differing:
            log.warning("%s: where closes differ (%d), the later history's were kept.", old.symbol, differing)
    return History(
        old.symbol,
        rows,
        name=leader.name or other.name,
        currency=leader.currency or other.currency,
        calendar=leader.calendar or other.calendar,
        source=new.source,
        repairs=(*old.repairs, *new.repairs),
    )


def _on_one_scale(leader: History, other: History) -> tuple[pd.DataFrame, int]:
    """The rows of both on the leader's scale, and the number of days on which the other was overruled."""
    rows, others = _priced(leader.rows), _priced(other.rows)
    shared = rows.index.intersection(others.index)
    if len(shared) > DAYS_TO_COMPARE:
        _check_same_security(leader.symbol, rows.loc[shared], others.loc[shared])
    if ("adj_close" in rows) != ("adj_close" in others):
        rows, others = _with_adjusted_close(leader, rows), _with_adjusted_close(other, others)
    others = _rescaled(others, rows, shared)
    differing = shared[np.abs(np.log(rows.loc[shared, "close"] / others.loc[shared, "close"])) > ROUNDING]
    # A file of closes alone takes nothing away from a day that is known in full.
    return rows.combine_first(others.drop(differing)), len(differing)


def _priced(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each date that has a close. A split listed in a row of its own joins its day's prices."""
    rows = rows.dropna(axis="columns", how="all")
    rows.index = pd.DatetimeIndex(rows.index).normalize()
    if "close" not in rows:
        rows["close"] = rows["adj_close"]
    priced = rows[(rows["close"] > 0) & (rows["close"] < np.inf)]
    priced = priced[~priced.index.duplicated(keep="last")].sort_index()
    return priced.assign(split=rows["split"].groupby(level=0).max()) if "split" in rows else priced


def _check_same_security(symbol: str, rows: pd.DataFrame, others: pd.DataFrame) -> None:
    """Rescaling changes the ratio of two histories on a few days. Another security changes it daily."""
    moves = np.diff(np.log([rows["close"], others["close"]]))
    disagreement = np.median(np.abs(moves[0] - moves[1]))
    if disagreement > max(0.5 * np.median(np.abs(moves)), 0.001):
        raise TickercastError(
            f"Two histories of {symbol} don't move together on the {len(rows):,} days that they share, so "
            "they were not joined. Give one another name with --symbol, or import with --replace."
        )


def _with_adjusted_close(history: History, rows: pd.DataFrame) -> pd.DataFrame:
    """An adjusted close is trusted as it is, so the part that lacks one gets what cleaning makes of it."""
    if "adj_close" in rows:
        return rows
    return rows.assign(adj_close=replace(history, rows=rows).clean().bars["adj_close"])


def _rescaled(others: pd.DataFrame, rows: pd.DataFrame, shared: pd.Index) -> pd.DataFrame:
    """`others` on the scale of `rows`, each day going by the shared days nearest after it."""

    def spread(ratios: pd.Series) -> pd.Series:
        return ratios.reindex(others.index).bfill().ffill().fillna(1.0)

    others = others.copy()
    if len(shared) >= DAYS_TO_COMPARE:
        ratios = (rows["close"] / others["close"]).dropna().rolling(5, center=True, min_periods=1).median()
        scale = spread(ratios.where(np.abs(np.log(ratios)) > ROUNDING, 1.0))
        for column in others.columns.intersection([*PRICE_COLUMNS, "adj_close", "volume"]):
            others[column] *= 1 / scale if column == "volume" else scale
    if "adj_close" in rows:
        factors, other_factors = ((part["adj_close"] / part["close"]).dropna() for part in (rows, others))
        if len(shared):
            others["adj_close"] *= spread(factors / other_factors)
        elif others.index[-1] < rows.index[0] and other_factors.iloc[-1] == 1:
            others["adj_close"] *= factors.iloc[0]  # it was adjusted only up to its own last day
    return others
