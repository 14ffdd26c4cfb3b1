"""A strategy as a row, and as a table and notes for people to read."""

import math
from collections.abc import Iterable, Sequence

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.legs import MULTIPLIER, Leg
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.answers.strategy import Strategy, value_strategy
from tickercast.forecasts.answers.text import (
    DISCLAIMER,
    OPTIONS_COST_MORE,
    format_amount,
    format_chance,
    format_quoted,
    format_rows,
    notes_on_options,
    title_of,
)
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.text import format_table

_UNLIMITED = "The loss has no limit: it keeps growing as the price rises."
_TIMINGS = {"before": "fall before", "perhaps": "may fall before or after", "after": "fall after"}


def answer_strategy(
    forecast: HorizonForecast, assumed: Assumptions, legs: Sequence[Leg], multiplier: float | None
) -> Answer:
    """Value a position, with the usual number of shares in a contract where `multiplier` is unknown."""
    strategy = value_strategy(forecast, assumed, legs, multiplier or MULTIPLIER)
    notes = _notes_on(forecast, assumed, strategy)
    if multiplier is None and strategy.currency != "USD":
        notes.append(f"Outside the US, a contract may not be for {MULTIPLIER} shares. Check `multiplier`.")
    return Answer(forecast, [_row_of(forecast, strategy)], notes)


def _row_of(forecast: HorizonForecast, strategy: Strategy) -> Row:
    """Make the CSV's row. A cell that holds several prices or odds has spaces between them."""
    sold = {
        one.leg.strike: one.p_touch for one in strategy.legs if one.leg.is_option and one.leg.quantity < 0
    }
    return {
        "symbol": forecast.symbol,
        "origin": forecast.origin,
        "expiry": forecast.date,
        "cost": strategy.cost,
        "max_profit": strategy.max_profit,
        "max_loss": strategy.max_loss,
        "breakevens": _spaced(strategy.breakevens),
        "p_profit": strategy.p_profit,
        "p_max_loss": strategy.p_max_loss,
        "fair_value": strategy.fair_value,
        "short_strikes": _spaced(sold),
        "p_touch": _spaced(sold.values()),
        "dividends": strategy.dividends,
        "p_profit_with_dividends": strategy.p_profit_with_dividends,
        "earnings": strategy.earnings.timing(forecast.date) if strategy.earnings else "",
        "ex_dividend": strategy.assignment.date if strategy.assignment else "",
        "legs": "; ".join(f"{one.leg} @ {one.price:.6g}" for one in strategy.legs),
        "multiplier": strategy.multiplier,
        "spot": forecast.start,
        "currency": forecast.security.currency,
        "account_currency": strategy.currency,
    }


def _notes_on(forecast: HorizonForecast, assumed: Assumptions, strategy: Strategy) -> list[str]:
    """Say what may happen before the expiry, and what the figures rest on."""
    notes = [_UNLIMITED] if strategy.max_loss == math.inf else []
    if not strategy.max_loss:
        notes.append("These prices leave no way to lose, which no market offers for long. Check them.")
    if strategy.max_profit <= 0:
        notes.append("At these prices it can't make a profit. Check them.")
    if strategy.earnings:
        timing = _TIMINGS[strategy.earnings.timing(forecast.date)]
        notes.append(f"The next earnings ({strategy.earnings}) {timing} the expiry.")
    elif forecast.security.kind in ("stock", ""):
        notes.append("No earnings date is known. If one falls before the expiry, give it as `earnings`.")
    if strategy.assignment:
        notes.append(
            f"A dividend is due around {strategy.assignment.date}. A call that you sold may be assigned "
            "early if it is in the money the day before, and the dividend then goes to its buyer."
        )
    if strategy.dividends:
        amount = format_amount(abs(strategy.dividends), strategy.currency)
        notes.append(
            f"The shares should also {'receive' if strategy.dividends > 0 else 'owe'} {amount} in dividends, "
            "which the limits and breakevens leave out. With them, the chance of profit is "
            f"{format_chance(strategy.p_profit_with_dividends)}."
        )
    options = [one for one in strategy.legs if one.leg.is_option]
    if unquoted := ", ".join(f'"{one.leg}"' for one in options if not one.leg.is_quoted):
        notes.append(f"Our fair value stands in for the premium of {unquoted}. The market's will differ.")
    if far := ", ".join(f'"{one.leg}"' for one in options if one.is_far):
        notes.append(
            f"The forecast knows little of moves rarer than {LEVELS[0]:.0%}, such as crashes, "
            f"so its fair value for {far} is likely too low."
        )
    return [*notes, *notes_on_options(assumed, ())] if options else notes


def describe_strategies(answers: list[Answer], notes: list[str]) -> str:
    """Show one position figure by figure, or the same legs on many symbols side by side."""
    rows = [answer.rows[0] for answer in answers]
    warning = [_UNLIMITED] if rows[0]["max_loss"] == math.inf else []
    if len(rows) > 1:
        parts = [format_rows([{"Symbol": row["symbol"]} | _cells(row) for row in rows])]
    else:
        legs = [*rows[0]["legs"].split("; "), f"A contract is for {rows[0]['multiplier']:,g} shares."]
        figures = [list(cell) for cell in (_cells(rows[0]) | _touches(rows[0])).items()]
        parts = ["\n".join(legs), format_table(figures, ["At expiry", "The whole position"])]
    rest = [note for note in notes if not note.endswith(_UNLIMITED)]
    return "\n\n".join(
        [*warning, title_of(answers), *parts, OPTIONS_COST_MORE, "\n".join([*rest, DISCLAIMER])]
    )


def _cells(row: Row) -> dict[str, str]:
    def money(amount: float) -> str:
        if amount == math.inf:
            return "Unlimited"
        return "-" * (amount < 0) + format_amount(abs(amount), row["account_currency"])

    def net(amount: float) -> str:
        return f"{money(abs(amount))} {'credit' if amount < 0 else 'debit'}"

    return {
        "Cost": net(row["cost"]),
        "Fair value": net(row["fair_value"]),
        "Max profit": money(row["max_profit"]),
        "Max loss": money(row["max_loss"]),
        "Breakeven": " and ".join(_price(row, price) for price in row["breakevens"].split()) or "None",
        "Chance of profit": format_chance(row["p_profit"]),
        "Chance of max loss": format_chance(row["p_max_loss"]) if row["p_max_loss"] else "-",
    }


def _touches(row: Row) -> dict[str, str]:
    odds = zip(row["short_strikes"].split(), row["p_touch"].split(), strict=True)
    return {f"Chance of touching {_price(row, strike)}": format_chance(float(one)) for strike, one in odds}


def _price(row: Row, price: str) -> str:
    return format_quoted(row, float(price))


def _spaced(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.10g}" for number in numbers)
