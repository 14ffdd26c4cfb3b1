"""Odds, options and trades as tables and notes for people to read."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from tickercast.forecasts.answers.assumptions import Assumptions
from tickercast.forecasts.answers.horizon import HorizonForecast
from tickercast.forecasts.answers.interest import Interest
from tickercast.forecasts.answers.results import Answer, Row
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.entries import price_touched_after
from tickercast.forecasts.text import format_price, format_table
from tickercast.forecasts.touches import STOP_CHANCES, price_touched
from tickercast.prices.calendars import describe_age
from tickercast.support.plurals import plural

DISCLAIMER = "Fees are left out. Not investment advice."
NO_EDGE = "A further target pays more, but is reached less often. These odds are not a reason to trade."
OPTIONS_COST_MORE = (
    "Options usually cost more than the move that follows, as the seller bears the risk of a crash.\n"
    "So a premium above fair value is not in itself a reason to sell."
)


def describe_odds(answers: list[Answer], notes: list[str]) -> str:
    """Show one symbol with its expected move in a sentence, or many side by side."""
    rows = [row for answer in answers for row in answer.rows]
    first, several = rows[0], len(answers) > 1
    cells = [
        (_symbol_cells(row) if several else {})
        | {
            "Price": format_quoted(row, row["price"]),
            "Change": _change(row, row["price"]),
            "Touches it": format_chance(row["p_touch"]),
            "Closes beyond it": format_chance(row["p_close_beyond"]),
        }
        | ({"Expected move": f"±{row['expected_move']:.1%}"} if several else {})
        for row in rows
    ]
    parts = [title_of(answers), format_rows(cells)]
    if not several:
        move = first["expected_move"]
        amount = format_quoted(first, move * first["spot"])
        parts.append(
            f"The expected move, one standard deviation, is ±{move:.1%} (±{amount}), with about a 70% "
            f"chance of holding. That is a yearly volatility of {first['volatility']:.1%}."
        )
    if "kind" in first:
        parts += [format_rows([_option_cells(row, several) for row in rows]), OPTIONS_COST_MORE]
    return "\n\n".join([*parts, "\n".join([*notes, DISCLAIMER])])


def describe_trades(answers: list[Answer], notes: list[str], account: float | None) -> str:
    """Show one trade outcome by outcome, or many side by side."""
    if len(answers) > 1:
        rows = [answer.rows[0] for answer in answers]
        parts = [format_rows([_trade_cells(row, any(map(_waits, rows))) for row in rows])]
    else:
        forecast, (row,) = answers[0].forecast, answers[0].rows
        parts = [_order(row, account), format_rows(_outcome_cells(row)), _stops(forecast, row)]
    return "\n\n".join([title_of(answers), *parts, "\n".join([*notes, NO_EDGE, DISCLAIMER])])


def notes_on_options(assumed: Assumptions, doubts: Sequence[str]) -> list[str]:
    """Say what the options were priced with, and why any of them has no verdict."""
    style = "American" if assumed.american else "European"
    notes = [f"Options are priced as {style}, with {_interest(assumed.interest)}."]
    if "farStrike" in doubts:
        notes.append(
            f"The forecast knows little of moves rarer than {LEVELS[0]:.0%}, such as crashes, "
            "so it gives no premium of its own for a strike that far off."
        )
    if "guess" in doubts:
        guessed = {
            "`interest`": assumed.interest.basis != "typed",
            "`dividend_yield`": assumed.dividend_yield is None,
        }
        wanted = " and ".join(name for name, is_guess in guessed.items() if is_guess)
        notes.append(f"There is no verdict, since it depends on a guess. Give {wanted}.")
    if "dividendDays" in doubts:
        notes.append(
            "There is no verdict, since the day on which a dividend falls could explain this premium. "
            "Give the option's `iv`."
        )
    return notes


def impossible_premium(row: Row) -> str:
    return (
        f"No volatility makes a {row['kind']} struck at {row['price']:g} worth {row['premium']:g} when "
        f"{row['symbol']} is at {format_quoted(row, row['spot'])}. Give `premium` for one share, not for a "
        "contract, and check `kind`. If the price has moved, give `spot`."
    )


def format_amount(amount: float, currency: str) -> str:
    digits = f"{amount:.3g}" if 0 < amount < 0.1 else f"{amount:,.2f}"
    return f"{digits} {currency}".strip()


def _interest(interest: Interest) -> str:
    rate = f"{100 * interest.rate:.4g}% interest"
    if interest.basis == "typed":
        return rate
    if not interest.date:
        return f"{rate}, a guess: no rate is built in for its currency"
    guess = ", so a guess for this date" if interest.basis == "guess" else ""
    return f"{rate}, the built-in rate of {interest.date}{guess}"


def title_of(answers: list[Answer]) -> str:
    first = answers[0].forecast
    if len(answers) == 1:
        return f"{first.heading}\nUp to {first.date.date()}, {plural(first.horizon, 'trading day')} on."
    days = " or ".join(map(str, sorted({answer.forecast.horizon for answer in answers})))
    return f"Up to trading day {days} after each last close. Model: {first.model}."


def _symbol_cells(row: Row) -> dict[str, str]:
    age = describe_age(row["origin"].date(), date.today())
    return {"Symbol": row["symbol"], "Close": format_quoted(row, row["origin_close"]), "Last price": age}


def _option_cells(row: Row, with_symbol: bool) -> dict[str, str]:
    return ({"Symbol": row["symbol"]} if with_symbol else {}) | {
        "Option": f"{format_price(row['price'], row['spot'])} {row['kind']}",
        "Premium": format_quoted(row, row["premium"]),
        "Fair value": format_quoted(row, row["fair_premium"]),
        "Implied volatility": format_volatility(row["implied_volatility"]),
        "Ours": format_volatility(row["fair_volatility"]),
        "Breakeven": format_quoted(row, row["breakeven"]),
        "Verdict": row["verdict"].capitalize() or "-",
    }


def _order(row: Row, account: float | None) -> str:
    if not row["shares"]:
        return "No position is small enough for that risk."
    side = "Sell short" if _is_short(row) else "Buy"
    order = f"{side} {_shares(row)} share{'s' * (row['shares'] != 1)} for {_money(row, row['cost'])}."
    if account is None:
        order += " Give the account's size to have the shares worked out."
    else:
        order += f" That risks {row['loss_at_stop'] / account:.2%} of the account at the stop."
    order += f"\nReward to risk is {row['reward_to_risk']:.2f} to 1."
    if _waits(row):
        order += (
            f"\nThe entry at {format_quoted(row, row['entry'])} ({_change(row, row['entry'])}) has a "
            f"{format_chance(row['p_entry'])} chance of being reached. What follows is if it is."
        )
    if row["dividends"]:
        verb = "pays" if _is_short(row) else "receives"
        order += f"\nHeld to the last day, it {verb} {_money(row, abs(row['dividends']))} in dividends."
    return order


def _outcome_cells(row: Row) -> list[dict[str, str]]:
    stop, target = row["stop"], row["target"]
    average, exact = _result(row, -row["loss_if_stopped"]), _result(row, -row["loss_at_stop"])
    loss = f"{average} on average, {exact} at the stop"
    gain = _result(row, row["gain_at_target"])
    outcomes = (
        ("Stop", format_quoted(row, stop), _from_entry(row, stop), format_chance(row["p_stop_first"]), loss),
        (
            "Target",
            format_quoted(row, target),
            _from_entry(row, target),
            format_chance(row["p_target_first"]),
            gain,
        ),
        ("Neither", "", "", format_chance(row["p_neither"]), "still open"),
    )
    headings = ("Touched first", "Price", "Change", "Odds", "Result")
    return [dict(zip(headings, outcome, strict=True)) for outcome in outcomes]


def _stops(forecast: HorizonForecast, row: Row) -> str:
    above, entries = np.array([_is_short(row)]), np.array([row["entry"]])
    if _waits(row):
        stops = np.array(
            [price_touched_after(forecast.daily, entries, np.array(c), above) for c in STOP_CHANCES]
        )
    else:
        stops = price_touched(forecast.daily, np.array(STOP_CHANCES)[:, None], above)
    return "\n".join(
        f"A stop at {format_quoted(row, stop)} ({_from_entry(row, stop)}) "
        f"has a {chance:.0%} chance of being hit."
        for chance, (stop,) in zip(STOP_CHANCES, stops, strict=True)
    )


def _trade_cells(row: Row, with_entry: bool) -> dict[str, str]:
    entry = {"Entry": format_quoted(row, row["entry"]), "Reached": format_chance(row["p_entry"])}
    return _symbol_cells(row) | {
        "Shares": _shares(row) + " short" * _is_short(row),
        **(entry if with_entry else {}),
        "Stop": format_quoted(row, row["stop"]),
        "Target": format_quoted(row, row["target"]),
        "Stop first": format_chance(row["p_stop_first"]),
        "Target first": format_chance(row["p_target_first"]),
        "Neither": format_chance(row["p_neither"]),
        "Loss if stopped": _money(row, row["loss_if_stopped"]),
    }


def _is_short(row: Row) -> bool:
    return bool(row["stop"] > row["entry"])


def _waits(row: Row) -> bool:
    return bool(row["entry"] != row["spot"])


def _from_entry(row: Row, price: float) -> str:
    return f"{price / row['entry'] - 1:+.1%}"


def _shares(row: Row) -> str:
    return f"{row['shares']:,f}".rstrip("0").rstrip(".")


def _money(row: Row, amount: float) -> str:
    return format_amount(amount, row["account_currency"])


def _result(row: Row, amount: float) -> str:
    return ("-" if amount < 0 else "+" if amount else "") + _money(row, abs(amount))


def format_quoted(row: Row, price: float) -> str:
    return "-" if np.isnan(price) else f"{format_price(price, row['spot'])} {row['currency']}".strip()


def _change(row: Row, price: float) -> str:
    return f"{price / row['spot'] - 1:+.1%}"


def format_volatility(volatility: float) -> str:
    return "-" if np.isnan(volatility) else f"{volatility:.1%}"


def format_chance(chance: float) -> str:
    """A chance in percent. Nothing is called impossible or certain."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def format_rows(rows: list[dict[str, str]]) -> str:
    return format_table([list(row.values()) for row in rows], list(rows[0]))
