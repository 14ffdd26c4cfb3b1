"""A trade's odds and results. The twin of web/src/forecasts/trades.ts."""

from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.entries import first_touch_after
from tickercast.forecasts.touches import first_touch, touch_odds
from tickercast.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class TradePlan:
    """A trade's odds and results, each (origins,). Money is for the whole position, from its entry."""

    shares: Floats
    cost: Floats
    entered: Floats
    """The odds that the entry is reached. The next three are those of a trade that does open."""
    stop_first: Floats
    target_first: Floats
    neither: Floats
    loss_at_stop: Floats
    loss_if_stopped: Floats
    """The average, with gaps past the entry and the stop, and the dividends paid or received by then."""
    gain_at_target: Floats
    dividends: Floats
    """What the position receives if it is held to the last day. It is negative for a short, who pays."""


def plan_trade(
    daily: DailyQuantiles, stops: Floats, targets: Floats, shares: Floats, entries: Floats | None = None
) -> TradePlan:
    """Work out a trade that waits for its entry, or else opens at the last close.

    A stop above the entry means a short. The target lies on the other side.
    """
    if entries is None:
        entries, entered, first = daily.closes, np.ones_like(stops), first_touch(daily, stops, targets)
    else:
        entered, first = touch_odds(daily, entries), first_touch_after(daily, entries, stops, targets)
    held = np.where(stops > entries, -shares, shares)
    return TradePlan(
        shares=shares,
        cost=shares * entries,
        entered=entered,
        stop_first=first.stop,
        target_first=first.target,
        neither=first.neither,
        loss_at_stop=shares * np.abs(stops - entries),
        loss_if_stopped=held * (entries - first.fills - first.dividends),
        gain_at_target=shares * np.abs(targets - entries),
        dividends=held * daily.dividends.sum(axis=-1) + 0.0,  # Adding zero turns -0 into 0.
    )
