"""Find the dividends that the rows show. The twin of web/src/prices/clean/dividends.ts.

The gap between the close and the adjusted close comes first, since it stays in the unit of the closes
through any split or join. Listed payments fill in where it is silent.
"""

import re

import numpy as np
import pandas as pd

from tickercast.prices.calendars import day_numbers, iso_date
from tickercast.prices.clean.bars import Bars, add_repair, log_returns
from tickercast.prices.prices import KNOWN_HEADER, Repair
from tickercast.prices.security import Dividend, Security
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats

_SPEC = load_spec("dividends")
_GAP, _LISTED, _CASH_FUND = _SPEC["gap"], _SPEC["listed"], _SPEC["cashFund"]


def settle_dividends(
    bars: Bars, has_both: bool, security: Security, repairs: list[Repair]
) -> tuple[Dividend, ...] | None:
    """The payments up to the last bar, or None if nothing tells of them.

    `has_both` says that a vendor gave both closes, and `security` has any payments that were listed.
    """
    # None come off an index or a currency, yet their options allow for a yield, so theirs stay unknown.
    if not security.may_be_share:
        return () if security.kind == "coin" else None
    has_gap = has_both or _add_back_payouts(bars, repairs)
    if not has_gap and security.dividends is None:
        return None
    shown = _in_gap(bars) if has_gap else []
    since = str(np.datetime64(shown[-1].date) + _LISTED["sameWithinDays"]) if shown else ""
    last = iso_date(bars.days[-1])
    return (*shown, *(paid for paid in security.dividends or () if since < paid.date <= last))


def listed_dividends(rows: pd.DataFrame) -> tuple[Dividend, ...] | None:
    """The payments in a file's column of dividends. One that has an amount on most days holds a rate.

    A few zeros, from a short file that was joined on, don't show that nothing was paid.
    """
    for header in rows.columns.tolist():
        if re.search(_SPEC["headers"], re.sub("^other:|[^a-z]", "", header.lower())):
            amounts = rows[header].to_numpy(float)
            paid = np.flatnonzero(np.isfinite(amounts) & (amounts > 0))
            is_telling = len(paid) or 2 * np.count_nonzero(amounts == 0) > len(amounts)
            if is_telling and len(paid) <= _LISTED["mostRows"] * len(amounts):
                by_day = dict(
                    zip(day_numbers(rows.index)[paid].tolist(), amounts[paid].tolist(), strict=True)
                )
                return tuple(Dividend(iso_date(day), by_day[day]) for day in sorted(by_day))
    return None


def is_marked_unknown(rows: pd.DataFrame, bars: Bars) -> bool:
    """Whether the rows say that their adjusted closes were made without dividends, as `clean` prints them."""
    header = f"other:{KNOWN_HEADER}"
    return header in rows and bool((rows[header] == 0).any()) and not _in_gap(bars)


def _add_back_payouts(bars: Bars, repairs: list[Repair]) -> bool:
    """Adjust the closes of a cash fund for its payouts, in place, and say whether it is one.

    Such a fund creeps up and drops on each ex-dividend day. A model would carry the creep on for a year.
    """
    returns = log_returns(bars.adj_close[-_CASH_FUND["rows"] :])
    if 2 * np.count_nonzero(np.abs(returns) < _CASH_FUND["usualMove"]) <= len(returns):
        return False
    creep, returns = returns[np.abs(returns) < _CASH_FUND["usualMove"]].mean(), log_returns(bars.adj_close)
    least, most = _CASH_FUND["drops"]
    sizes = np.pad(np.abs(returns), 1)
    stands_out = sizes[1:-1] > np.maximum(
        least, _CASH_FUND["overNeighbours"] * np.maximum(sizes[:-2], sizes[2:])
    )
    payouts = np.where(stands_out & (returns < 0) & (returns > -most), creep - returns, 0)
    recent = payouts[-_CASH_FUND["rows"] :]
    # The creep must earn about what the drops pay, which a thinly traded share's doesn't.
    if np.count_nonzero(recent) < _CASH_FUND["fewest"] or 2 * creep < recent.mean():
        return False
    bars.adj_close *= np.exp(payouts.cumsum() - payouts.sum())
    add_repair(repairs, "payouts", bars.days[payouts != 0])
    return True


def _in_gap(bars: Bars) -> list[Dividend]:
    """Each step up in the adjusted close's ratio to the close that is neither rounding nor a split."""
    steps = np.diff(_without_spikes(np.log(bars.adj_close / bars.close)), prepend=np.nan)
    steps[~(np.abs(steps) < _GAP["largest"])] = 0
    # Only rounding makes the ratio fall, and it makes it rise as much.
    in_money = steps * bars.adj_close
    falls = -np.minimum.reduceat(in_money, np.arange(0, len(steps), _GAP["block"]))
    rounding = np.maximum(falls, np.append(0, falls[:-1])).repeat(_GAP["block"])[: len(steps)]
    rows = np.flatnonzero((steps > _GAP["least"]) & (in_money > _GAP["overRounding"] * rounding))
    dates = bars.days[rows].astype("datetime64[D]").astype(str).tolist()
    amounts = (-np.expm1(-steps[rows]) * bars.close[rows - 1]).tolist()
    return [Dividend(date, float(f"{amount:.5g}")) for date, amount in zip(dates, amounts, strict=True)]


def _without_spikes(values: Floats) -> Floats:
    """The median of each value and its two neighbours, which keeps a step and drops one row's error."""
    before, after = np.append(values[0], values[:-1]), np.append(values[1:], values[-1])
    smooth: Floats = np.maximum(np.minimum(before, after), np.minimum(values, np.maximum(before, after)))
    return smooth
