"""A trade's odds and results. The twin of web/src/forecasts/trades.ts."""

from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.touches import first_touch
from tickercast.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class TradePlan:
    """A trade's odds and results, each (origins,). Money is for the whole position, entered at `closes`."""

    shares: Floats
    cost: Floats
    stop_first: Floats
    target_first: Floats
    neither: Floats
    loss_at_stop: Floats
    loss_if_stopped: Floats
    """The average, with gaps through the stop, and the dividends that were paid or received by then."""
    gain_at_target: Floats
    dividends: Floats
    """What the position receives if it is held to the last day. It is negative for a short, who pays."""


def plan_trade(daily: DailyQuantiles, stops: Floats, targets: Floats, shares: Floats) -> TradePlan:
    """A stop above the last close means a short. The target lies on the other side."""
    first = first_touch(daily, stops, targets)
    held = np.where(stops > daily.closes, -shares, shares)
    return TradePlan(
        shares=shares,
        cost=shares * daily.closes,
        stop_first=first.stop,
        target_first=first.target,
        neither=first.neither,
        loss_at_stop=shares * np.abs(stops - daily.closes),
        loss_if_stopped=held * (daily.closes - first.fills - first.dividends),
        gain_at_target=shares * np.abs(targets - daily.closes),
        dividends=held * daily.dividends.sum(axis=-1) + 0.0,  # Adding zero turns -0 into 0.
    )
