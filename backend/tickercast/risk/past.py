"""Every asset's price, or its stand-in's, on every calendar day. The twin of web/src/risk/past.ts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.risk.assets import Asset
from tickercast.risk.market import sensitivity_of
from tickercast.risk.series import OLDEST_PRICE_DAYS, RULES, PriceSeries
from tickercast.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Past:
    first: int
    """The day of the first column."""
    closes: Floats
    """(assets, days), each asset on a scale of its own."""
    is_own: Bools
    """(assets, days): whether that is its own price."""


def past_of(assets: Sequence[Asset], market: PriceSeries) -> Past:
    """Where a security has no prices it follows the market, or else the others. A currency stays still."""
    securities = [asset for asset in assets if not asset.is_currency]
    last = max(one.days[-1] for one in (market, *securities))
    earliest = last - RULES["worstStretch"]["searchedDays"]
    days = np.arange(min([market.days[0], *(max(one.days[0], earliest) for one in securities)]), last + 1)
    logs = np.array([_daily_logs(asset, days) for asset in assets]).reshape(len(assets), len(days))
    of_market = np.diff(_daily_logs(market, days), prepend=np.nan)
    moves = np.diff(logs[[not asset.is_currency for asset in assets]], prepend=np.nan)
    of_others = np.nansum(moves, axis=0) / np.maximum(np.isfinite(moves).sum(axis=0), 1)
    closes = np.empty_like(logs)
    for place, asset in enumerate(assets):
        stand_in = np.zeros(len(days))
        if not asset.is_currency:
            stand_in = np.where(np.isnan(of_market), of_others, sensitivity_of(asset, market) * of_market)
        closes[place] = _filled(logs[place], stand_in.cumsum())
    return Past(int(days[0]), closes, np.isfinite(logs))


def _daily_logs(series: PriceSeries, days: Ints) -> Floats:
    """NaN on days that the history doesn't cover."""
    if not len(series.days):
        return np.full(len(days), np.nan)
    carries_on = np.append(np.diff(series.days) <= OLDEST_PRICE_DAYS, False)
    is_covered = carries_on[series.days.searchsorted(days, side="right") - 1]
    logs: Floats = np.log(np.where(is_covered, series.close_on(days), series.close_on(days, 0)))
    return logs


def _filled(logs: Floats, stand_in: Floats) -> Floats:
    """Closes that follow the stand-in's logs back from the first known day, and through every later gap."""
    known = np.isfinite(logs)
    anchors = np.maximum.accumulate(np.where(known, np.arange(len(logs)), known.argmax()))
    closes: Floats = np.exp(np.nan_to_num(logs[anchors]) + stand_in - stand_in[anchors])
    return closes
