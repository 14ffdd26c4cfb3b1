"""One stored symbol: its chart and repairs, its earnings dates, and changes to it that can be undone."""

from dataclasses import replace

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import DateField, SelectField, StringField
from wtforms.validators import DataRequired, InputRequired, Optional

from tickercast.api import edit_store
from tickercast.prices import earnings, store
from tickercast.prices.earnings_input import parse_earnings
from tickercast.prices.store import earlier, saving
from tickercast.server.admin import charts
from tickercast.server.admin.forms import AdminForm, go, receives, stripped
from tickercast.support.errors import TickercastError

pages = Blueprint("symbol", __name__, url_prefix="/symbol")


class EarningsForm(AdminForm):
    day = DateField("Date", [InputRequired("Choose the day of the report.")])
    latest = DateField("If it is an estimate, the latest", [Optional()])
    when = SelectField(
        "Time of day",
        choices={"unknown": "Not known", "before": "Before the open", "after": "After the close"},
        default="unknown",
    )


class RenameForm(AdminForm):
    new_name = StringField("New name", [DataRequired("Type one.")], filters=[stripped])


@pages.get("")
def show() -> ResponseReturnValue:
    prices = store.load(request.args["symbol"])
    return render_template(
        "symbol.html",
        prices=prices,
        entry=store.entry(prices.symbol),
        copies=earlier.copies(prices.symbol),
        earnings=EarningsForm.shown(),
        rename=RenameForm.shown(new_name=prices.symbol),
    )


@pages.get("/chart.svg")
def chart() -> ResponseReturnValue:
    return charts.send(charts.price_chart(store.load(request.args["symbol"])))


@pages.post("/earnings")
@receives(EarningsForm, show)
def add_earnings(form: EarningsForm) -> ResponseReturnValue:
    [days] = parse_earnings(f"{form.day.data}..{form.latest.data or form.day.data}")
    typed = [replace(days, time=form.when.data)]
    with store.writing():
        known = store.load(request.args["symbol"])
        outcome = saving.set_earnings(known.symbol, earnings.merged(known.security.earnings, typed))
    return _told(outcome, f"Added the earnings date {form.day.data}.")


@pages.post("/earnings/remove")
def remove_earnings() -> ResponseReturnValue:
    with store.writing():
        known, day = store.load(request.form["symbol"]), request.form["day"]
        saving.set_earnings(known.symbol, [one for one in known.security.earnings if one.first != day])
    flash(f"Removed the earnings date {day}.", "good")
    return go(".show", symbol=known.symbol)


@pages.post("/rename")
@receives(RenameForm, show)
def rename(form: RenameForm) -> ResponseReturnValue:
    old = request.args["symbol"]
    outcome, warnings = edit_store.rename(old, form.new_name.data)
    _warn(warnings)
    return _told(outcome, f"Renamed {old} to {outcome.symbol}, with its models and ledger.")


@pages.post("/remove")
def remove() -> ResponseReturnValue:
    symbol = request.form["symbol"]
    warnings = edit_store.remove([symbol])
    flash(f"Removed the prices of {symbol}. They can be restored below. Its models and ledger stay.", "good")
    _warn(warnings)
    return go("symbols.index")


@pages.post("/forget")
def forget() -> ResponseReturnValue:
    symbol = request.form["symbol"]
    with store.writing():
        if store.has(symbol):  # The button was in a page from before it came back.
            raise TickercastError(f"{symbol} is stored again, so nothing was deleted.")
        saving.remove(symbol, for_good=True)
    flash(f"Deleted every copy of the prices of {symbol}.", "good")
    return go("symbols.index")


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    outcome = saving.undo(request.form["symbol"], request.form.get("number", type=int))
    return _told(outcome, f"Restored {outcome.symbol}.")


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        flash(warning, "warn")


def _told(outcome: saving.Outcome, done: str) -> ResponseReturnValue:
    flash(" ".join([done, *outcome.notes]), "good")
    return go(".show", symbol=outcome.symbol)
