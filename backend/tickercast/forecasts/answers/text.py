"""Odds and trades as tables for people to read."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from tickercast.forecasts.answers.outlook import Answers, Outlook, Row
from tickercast.forecasts.text import format_price, format_table
from tickercast.forecasts.touches import STOP_CHANCES, price_touched
from tickercast.prices.calendars import describe_age
from tickercast.support.words import plural

DISCLAIMER = "Dividends and fees are left out. Not investment advice."
NO_EDGE = "A further target pays more, but is reached less often. These odds are not a reason to trade."
OPTIONS_COST_MORE = (
    "Options usually cost more than the move that follows, as the seller bears the risk of a crash.\n"
    "So a higher premium than ours is not in itself a reason to sell."
)


def describe_odds(answers: Answers) -> str:
    """One symbol with its expected move in a sentence, or many side by side."""
    rows = [row for own in answers.values() for row in own]
    first, several = rows[0], len(answers) > 1
    cells = [
        (_symbol_cells(row) if several else {})
        | {
            "Price": _price(row, "price"),
            "Change": _change(row, "price"),
            "Touches it": _chance(row["p_touch"]),
            "Closes beyond it": _chance(row["p_close_beyond"]),
        }
        | ({"Expected move": f"±{row['expected_move']:.1%}"} if several else {})
        for row in rows
    ]
    parts = [_title(list(answers.outlooks.values())), _table(cells)]
    if not several:
        move = format_price(first["expected_move"] * first["origin_close"], first["origin_close"])
        parts.append(
            f"The expected move is ±{first['expected_move']:.1%} (±{move}), which holds about 7 times in 10. "
            f"That is a yearly volatility of {first['volatility']:.1%}."
        )
    if "kind" in first:
        parts += [_table([_option_cells(row, several) for row in rows]), OPTIONS_COST_MORE]
    return "\n\n".join([*parts, "\n".join([*answers.notes, DISCLAIMER])])


def describe_trades(answers: Answers, account: float | None) -> str:
    """One trade outcome by outcome, or many side by side."""
    rows, outlooks = [row for (row,) in answers.values()], list(answers.outlooks.values())
    if len(rows) > 1:
        parts = [_table([_trade_cells(row) for row in rows])]
    else:
        parts = [_order(rows[0], account), _table(_outcome_cells(rows[0])), _stops(outlooks[0], rows[0])]
    return "\n\n".join([_title(outlooks), *parts, "\n".join([*answers.notes, NO_EDGE, DISCLAIMER])])


def _title(outlooks: Sequence[Outlook]) -> str:
    first = outlooks[0]
    if len(outlooks) == 1:
        return f"{first.heading}\nUp to {first.date.date()}, {plural(first.horizon, 'trading day')} on."
    days = " or ".join(map(str, sorted({outlook.horizon for outlook in outlooks})))
    return f"Up to trading day {days} after each last close. Model: {first.model}."


def _symbol_cells(row: Row) -> dict[str, str]:
    age = describe_age(row["origin"].date(), date.today())
    return {"Symbol": row["symbol"], "Close": _price(row, "origin_close"), "Last price": age}


def _option_cells(row: Row, with_symbol: bool) -> dict[str, str]:
    return ({"Symbol": row["symbol"]} if with_symbol else {}) | {
        "Option": f"{_price(row, 'price')} {row['kind']}",
        "Premium": _price(row, "premium"),
        "Our premium": _price(row, "fair_premium"),
        "Implied volatility": f"{row['implied_volatility']:.1%}",
        "Ours at that strike": "-" if np.isnan(row["fair_volatility"]) else f"{row['fair_volatility']:.1%}",
    }


def _order(row: Row, account: float | None) -> str:
    side = "Sell short" if _is_short(row) else "Buy"
    order = f"{side} {_shares(row)} share{'s' * (row['shares'] != 1)} for {_money(row['cost'])}."
    if account is None:
        return f"{order} Give the account's size to have the shares worked out."
    return f"{order} That risks {row['loss_at_stop'] / account:.2%} of the account at the stop."


def _outcome_cells(row: Row) -> list[dict[str, str]]:
    loss = f"-{_money(row['loss_if_stopped'])} with gaps, -{_money(row['loss_at_stop'])} without"
    outcomes = (
        ("Stop", _price(row, "stop"), _change(row, "stop"), _chance(row["p_stop_first"]), loss),
        (
            "Target",
            _price(row, "target"),
            _change(row, "target"),
            _chance(row["p_target_first"]),
            f"+{_money(row['gain_at_target'])}",
        ),
        ("Neither", "", "", _chance(row["p_neither"]), "still open"),
    )
    headings = ("Touched first", "Price", "Change", "Odds", "Average result")
    return [dict(zip(headings, outcome, strict=True)) for outcome in outcomes]


def _stops(outlook: Outlook, row: Row) -> str:
    stops = price_touched(outlook.paths, np.array(STOP_CHANCES)[:, None], np.array(_is_short(row)))
    return "\n".join(
        f"A stop at {format_price(stop, outlook.close)} ({stop / outlook.close - 1:+.1%}) "
        f"is touched 1 time in {1 / chance:.0f} by then."
        for chance, (stop,) in zip(STOP_CHANCES, stops, strict=True)
    )


def _trade_cells(row: Row) -> dict[str, str]:
    return _symbol_cells(row) | {
        "Shares": _shares(row) + " short" * _is_short(row),
        "Stop": _price(row, "stop"),
        "Target": _price(row, "target"),
        "Stop first": _chance(row["p_stop_first"]),
        "Target first": _chance(row["p_target_first"]),
        "Neither": _chance(row["p_neither"]),
        "Loss if stopped": _money(row["loss_if_stopped"]),
    }


def _is_short(row: Row) -> bool:
    return bool(row["stop"] > row["origin_close"])


def _shares(row: Row) -> str:
    return f"{row['shares']:,f}".rstrip("0").rstrip(".")


def _money(amount: float) -> str:
    return f"{amount:.3g}" if 0 < amount < 0.1 else f"{amount:,.2f}"


def _price(row: Row, name: str) -> str:
    return format_price(row[name], row["origin_close"])


def _change(row: Row, name: str) -> str:
    return f"{row[name] / row['origin_close'] - 1:+.1%}"


def _chance(chance: float) -> str:
    """A chance in percent. Nothing is called impossible or certain."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _table(rows: list[dict[str, str]]) -> str:
    return format_table([list(row.values()) for row in rows], list(rows[0]))
