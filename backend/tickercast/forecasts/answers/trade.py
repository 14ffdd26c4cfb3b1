"""How many shares, and what are the odds of the stop and of the target?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.answers.amounts import Level
from tickercast.forecasts.answers.outlook import Answer, Answers, Outlook
from tickercast.forecasts.answers.text import describe_trades
from tickercast.forecasts.paths import joined
from tickercast.forecasts.touches import price_touched
from tickercast.forecasts.trades import plan_trade, shares_for
from tickercast.support.errors import TickercastError

_TIGHTEST_STOP = 1e-6
"""As a share of the close. Nearer is the close itself, which a file may hold as 170.729996."""


@dataclass(frozen=True)
class Order:
    stop: Level | float
    """A float is the chance with which the stop is to be touched."""
    target: Level
    account: float | None
    risk: float


class Trades(Answers):
    def __init__(self, outlooks: Iterator[tuple[str, Outlook | TickercastError]], order: Order) -> None:
        super().__init__(outlooks, lambda batch: _trade_rows(batch, order))
        self.account = order.account

    def __repr__(self) -> str:
        return describe_trades(self, self.account)


def _trade_rows(outlooks: Sequence[Outlook], order: Order) -> Iterator[Answer]:
    paths = joined([outlook.paths for outlook in outlooks])
    targets = np.array([order.target.price(outlook.close) for outlook in outlooks])
    if isinstance(order.stop, Level):
        stops = np.array([order.stop.price(outlook.close) for outlook in outlooks])
    else:
        stops = price_touched(paths, np.array(order.stop), above=targets < paths.closes)
    shares = np.ones(len(outlooks))
    # A stop at the close makes endless shares, and is refused below.
    with np.errstate(divide="ignore", invalid="ignore"):
        if order.account:
            coins = np.array([outlook.is_coin for outlook in outlooks])
            shares = shares_for(order.account * order.risk, paths.closes, stops, coins)
        plan = plan_trade(paths, stops, targets, shares)
    columns = {
        "stop": stops,
        "target": targets,
        "shares": shares,
        "p_stop_first": plan.stop_first,
        "p_target_first": plan.target_first,
        "p_neither": plan.neither,
        "loss_if_stopped": plan.loss_if_stopped,
        "origin_close": paths.closes,
        "cost": plan.cost,
        "loss_at_stop": plan.loss_at_stop,
        "gain_at_target": plan.gain_at_target,
    }
    for place, outlook in enumerate(outlooks):
        row = {name: getattr(outlook, name) for name in ("symbol", "origin", "horizon")}
        row |= {name: float(column[place]) for name, column in columns.items()} | {"date": outlook.date}
        if problem := _problem(outlook, order, row["stop"], row["target"]):
            yield TickercastError(f"{outlook.symbol} closed at {outlook.close:g}. {problem}")
        else:
            outlook.notes.extend(_on_size(row["shares"], row["cost"], order.account))
            yield [row]


def _problem(outlook: Outlook, order: Order, stop: float, target: float) -> str | None:
    close = outlook.close
    at_close = abs(stop / close - 1) < _TIGHTEST_STOP
    if at_close and not isinstance(order.stop, Level):
        return (
            "It moves so little against this trade that no stop is touched that often. Give `stop` a price."
        )
    if at_close or (stop - close) * (target - close) >= 0:
        return (
            "`stop` and `target` must lie on opposite sides of that: -5% and +10% to buy, or +5% and -10% "
            f"to sell short. Received: {stop:g} and {target:g}."
        )
    return None


def _on_size(shares: float, cost: float, account: float | None) -> list[str]:
    if not shares:
        return ["Even one share would risk more than that share of the account."]
    if account and cost > account:
        return [f"The position is {cost / account:,.1f} times the account, so it needs borrowed money."]
    return []
