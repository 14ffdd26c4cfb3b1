"""The stored symbols: add, upload, refresh, look over and remove."""

import re
from dataclasses import replace

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileRequired, MultipleFileField
from wtforms import BooleanField, SelectField, StringField
from wtforms.validators import DataRequired

from tickercast.prices import store
from tickercast.prices.calendars import describe_age
from tickercast.publishing.plan import load_plan, save_plan
from tickercast.server.admin import charts, listings
from tickercast.server.admin.access import takes_uploads
from tickercast.server.admin.forms import AdminForm, StoredSymbols, go, receives, stripped, watch
from tickercast.server.admin.paging import paged
from tickercast.server.admin.uploads import keep_uploads
from tickercast.server.admin.wording import named
from tickercast.server.jobs import queue, tasks
from tickercast.sources.catalog import SOURCES
from tickercast.sources.refreshing import is_behind
from tickercast.sources.source import utc_now
from tickercast.sources.symbols import as_symbol
from tickercast.support.errors import TickercastError

SOURCE_NAMES = {
    "yahoo": "Yahoo Finance",
    "yahoo-page": "Yahoo’s history page, in a browser",
    "b3": "B3, the Brazilian exchange",
}

pages = Blueprint("symbols", __name__)


class FetchForm(AdminForm):
    symbols = StringField("Symbols", [DataRequired("Type at least one, such as AAPL.")])
    source = SelectField(
        "Source",
        choices={"": "As before, or else Yahoo"} | {name: SOURCE_NAMES.get(name, name) for name in SOURCES},
        default="",
    )
    refetch = BooleanField("Replace what is stored")


class RefreshForm(AdminForm):
    symbol = StoredSymbols("Symbol")


class UploadForm(AdminForm):
    files = MultipleFileField(
        "Price files",
        [FileRequired("Choose at least one.")],
        description="CSV, Excel, Parquet, a saved Yahoo page or COTAHIST; up to 100 MB.",
    )
    name = StringField("Symbol", filters=[stripped])
    dates = SelectField(
        "Dates", choices={"": "Work it out", "day": "Day first", "month": "Month first"}, default=""
    )
    decimal = SelectField(
        "Decimal mark", choices={"": "Work it out", "point": "Point", "comma": "Comma"}, default=""
    )
    date_column = StringField("Date column", filters=[stripped])
    close_column = StringField("Close column", filters=[stripped])
    splits = SelectField(
        "A jump that may be a split",
        choices={"auto": "Work it out", "undo": "Undo it", "keep": "Keep it"},
        default="auto",
    )
    replace = BooleanField("Replace what is stored")

    def reading_options(self) -> dict[str, object]:
        columns = {"date": self.date_column.data, "close": self.close_column.data}
        given = {role: int(at) if at.isdecimal() else at for role, at in columns.items() if at}
        return {
            "symbol": self.name.data or None,
            "day_first": {"day": True, "month": False}.get(self.dates.data),
            "decimal": {"point": ".", "comma": ","}.get(self.decimal.data),
            "columns": given or None,
            "splits": self.splits.data,
        }


@pages.context_processor
def _freshness() -> dict[str, object]:
    return {"is_behind": is_behind, "describe_age": describe_age, "now": utc_now()}


@pages.get("/")
def index() -> ResponseReturnValue:
    entries = listings.symbols()
    return render_template(
        "symbols.html",
        page=paged(entries, lambda entry: f"{entry.symbol} {entry.name}"),
        count=len(entries),
        any_fetched=any(entry.fetched_at for entry in entries),
        fetch=FetchForm.shown(),
        upload=UploadForm.shown(),
    )


@pages.get("/symbol")
def show() -> ResponseReturnValue:
    prices = store.load(request.args["symbol"])
    return render_template("symbol.html", prices=prices, entry=store.entry(prices.symbol))


@pages.get("/symbol/chart.svg")
def chart() -> ResponseReturnValue:
    return charts.send(charts.price_chart(store.load(request.args["symbol"])))


@pages.post("/symbols/fetch")
@receives(FetchForm, index)
def fetch(form: FetchForm) -> ResponseReturnValue:
    symbols = [as_symbol(name) for name in re.split(r"[\s,;]+", form.symbols.data) if name]
    if not symbols:
        raise TickercastError("Type at least one symbol, such as AAPL.")
    source, title = form.source.data or None, f"Fetch {named(symbols)}"
    return watch(queue.submit(title, tasks.fetch, symbols=symbols, source=source, replace=form.refetch.data))


@pages.post("/symbols/refresh")
@receives(RefreshForm, index)
def refresh(form: RefreshForm) -> ResponseReturnValue:
    symbols = form.symbol.data or [entry.symbol for entry in listings.symbols() if entry.fetched_at]
    return watch(queue.submit(f"Refresh {named(symbols)}", tasks.fetch, symbols=symbols))


@pages.post("/symbols/upload")
@takes_uploads
@receives(UploadForm, index)
def upload(form: UploadForm) -> ResponseReturnValue:
    reading, (batch, names) = form.reading_options(), keep_uploads(form.files.data)
    title = f"Import {names[0] if len(names) == 1 else f'{len(names):,} files'}"
    return watch(queue.submit(title, tasks.upload, batch=batch, replace=form.replace.data, reading=reading))


@pages.post("/symbols/remove")
def remove() -> ResponseReturnValue:
    symbol, plan = request.form["symbol"], load_plan()
    store.remove(symbol)
    if plan.symbols and symbol in plan.symbols:
        plan = replace(plan, symbols=[name for name in plan.symbols if name != symbol])
    save_plan(replace(plan, opening="") if plan.opening == symbol else plan)
    flash(f"Removed the prices of {symbol}. Its models and its ledger stay.", "good")
    return go(".index")
