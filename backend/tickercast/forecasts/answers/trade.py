"""A trade's size, odds and results in the account's currency.

The twin of web/src/forecasts/answers/trade.ts.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.answers.amounts import TypedPrice
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.answers.text import format_amount
from tickercast.forecasts.daily_quantiles import joined
from tickercast.forecasts.entries import price_touched_after
from tickercast.forecasts.touches import price_touched
from tickercast.forecasts.trades import plan_trade
from tickercast.prices.units import currency_of, in_wholes
from tickercast.spec import load_spec
from tickercast.support.errors import TickercastError

_SPEC = load_spec("answers")
USUAL_RISK: float = _SPEC["usualRisk"]
_FRACTIONS: int = 10 ** _SPEC["fractionDigits"]
_TIGHTEST_STOP: float = _SPEC["tightestStop"]
"""As a share of the price. Nearer is the price itself, which a file may hold as 170.729996."""
_ROUNDING = 1 + 1e-12
"""Keeps 100 ÷ (10 − 9.9) at 1,000 shares, where floats would leave 999."""


@dataclass(frozen=True)
class Order:
    stop: TypedPrice | float
    """A float is the chance with which the stop is to be touched."""
    target: TypedPrice
    account: float | None
    """In the whole currency: pounds, where prices are in pence. Without one, the plan is for one share."""
    risk: float
    entry: TypedPrice | None = None
    """The price that the trade waits for. The stop's and the target's percentages are measured from it."""


def answer_trades(forecasts: Sequence[HorizonForecast], order: Order) -> Iterator[Answer | TickercastError]:
    """Give each symbol one row."""
    answers: dict[HorizonForecast, Answer | TickercastError] = {}
    for waits in (False, True):
        if alike := [forecast for forecast in forecasts if _waits(order, forecast.start) == waits]:
            answers |= zip(alike, _answer_alike(alike, order, waits), strict=True)
    return (answers[forecast] for forecast in forecasts)


def _waits(order: Order, start: float) -> bool:
    """Whether the trade has an entry other than the price now."""
    return order.entry is not None and abs(order.entry.price(start) / start - 1) >= _TIGHTEST_STOP


def _answer_alike(
    forecasts: Sequence[HorizonForecast], order: Order, waits: bool
) -> Iterator[Answer | TickercastError]:
    daily = joined([forecast.daily for forecast in forecasts])
    entries = np.array([order.entry.price(at) if waits and order.entry else at for at in daily.closes])
    targets = np.array([order.target.price(entry) for entry in entries])
    if isinstance(order.stop, TypedPrice):
        stops = np.array([order.stop.price(entry) for entry in entries])
    elif waits:
        stops = price_touched_after(daily, entries, np.array(order.stop), above=targets < entries)
    else:
        stops = price_touched(daily, np.array(order.stop), above=targets < entries)
    with np.errstate(divide="ignore", invalid="ignore"):  # A stop at the entry is refused below.
        one_share = plan_trade(daily, stops, targets, np.ones(len(forecasts)), entries if waits else None)
    for place, forecast in enumerate(forecasts):
        entry, stop, target = (float(prices[place]) for prices in (entries, stops, targets))
        if problem := _problem(entry, order, stop, target):
            where = "is to be entered" if waits else "is"
            yield TickercastError(f"{forecast.symbol} {where} at {entry:g}. {problem}")
            continue
        shares, unit = _size(forecast, order, abs(entry - stop)), forecast.security.currency
        money = {name: in_wholes(shares * float(each[place]), unit) for name, each in vars(one_share).items()}
        row = {
            "symbol": forecast.symbol,
            "origin": forecast.origin,
            "horizon": forecast.horizon,
            "stop": stop,
            "target": target,
            "shares": shares,
            "p_stop_first": float(one_share.stop_first[place]),
            "p_target_first": float(one_share.target_first[place]),
            "p_neither": float(one_share.neither[place]),
            "loss_if_stopped": money["loss_if_stopped"],
            "origin_close": forecast.origin_close,
            "cost": money["cost"],
            "loss_at_stop": money["loss_at_stop"],
            "gain_at_target": money["gain_at_target"],
            "date": forecast.date,
            "dividends": money["dividends"],
            "spot": forecast.start,
            "currency": unit,
            "account_currency": currency_of(unit),
            "reward_to_risk": (target - entry) / (entry - stop),
            "entry": entry,
            "p_entry": float(one_share.entered[place]),
        }
        yield Answer(forecast, [row], _notes_on_size(forecast, order.account, row))


def _size(forecast: HorizonForecast, order: Order, to_stop: float) -> float:
    """The most shares that lose no more than the order's risk at the stop: whole lots, or parts of a coin."""
    if order.account is None:
        return 1.0
    security = forecast.security
    most = order.account * order.risk / in_wholes(to_stop, security.currency) * _ROUNDING
    if forecast.trades_every_day and not security.lot:
        return math.floor(most * _FRACTIONS) / _FRACTIONS
    lot = security.lot or 1
    return float(most // lot * lot)


def _problem(entry: float, order: Order, stop: float, target: float) -> str | None:
    at_entry = abs(stop / entry - 1) < _TIGHTEST_STOP
    if at_entry and not isinstance(order.stop, TypedPrice):
        return (
            "It moves so little against this trade that no stop is touched that often. Give `stop` a price."
        )
    if at_entry or (stop - entry) * (target - entry) >= 0:
        return (
            "`stop` and `target` must lie on opposite sides of that: -5% and +10% to buy, or +5% and -10% "
            f"to sell short. Received: {stop:g} and {target:g}."
        )
    return None


def _notes_on_size(forecast: HorizonForecast, account: float | None, row: Row) -> list[str]:
    if account is None:
        return []
    security, notes = forecast.security, []
    lot = security.lot or 1
    if not row["shares"]:
        least = in_wholes(lot * abs(row["entry"] - row["stop"]), security.currency)
        notes.append(
            f"Even one {f'lot of {lot:,} shares' if lot > 1 else 'share'} would lose "
            f"{format_amount(least, row['account_currency'])} at the stop, which is {least / account:.2%} of "
            "the account. Raise `risk`, or move `stop` nearer."
        )
    elif lot > 1:
        notes.append(f"It trades in lots of {lot:,} shares. `lot` changes that.")
    if row["cost"] > account:
        notes.append(
            f"The position is {row['cost'] / account:,.1f} times the account, so it needs borrowed money."
        )
    if not security.lot and security.exchange in _SPEC["exchangesWithOwnLots"]:
        notes.append(
            "On its exchange each stock has its own board lot, and this one's is unknown. Give `lot`."
        )
    if not security.currency:
        notes.append(
            "The prices name no currency, so the account is taken to be in their unit. Give `currency`."
        )
    return notes
