"""The list of stored symbols, and the ways to add to it."""

import re

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileRequired, MultipleFileField
from wtforms import BooleanField, SelectField, StringField
from wtforms.validators import DataRequired, Optional

from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.prices.store import earlier
from tickercast.server.admin.access import takes_uploads
from tickercast.server.admin.forms import (
    AdminForm,
    TickedSymbols,
    WholeNumberField,
    receives,
    stripped,
    watch,
)
from tickercast.server.admin.paging import paged
from tickercast.server.admin.uploads import FileForm, keep_uploads
from tickercast.server.admin.wording import named
from tickercast.server.jobs import queue, tasks
from tickercast.sources.catalog import SOURCES
from tickercast.sources.symbol_syntax import as_symbol
from tickercast.support.errors import TickercastError

pages = Blueprint("symbols", __name__)


class FetchForm(AdminForm):
    symbols = StringField("Symbols", [DataRequired("Type at least one, such as AAPL.")])
    source = SelectField(
        "Source",
        choices={"": "As before, or else Yahoo"} | {name: source.label for name, source in SOURCES.items()},
        default="",
    )
    refetch = BooleanField("Replace what is stored")


class RefreshForm(AdminForm):
    symbol = TickedSymbols("Symbol")


class UploadForm(FileForm):
    files = MultipleFileField(
        "Price files",
        [FileRequired("Choose at least one.")],
        description="CSV, Excel, Parquet, a saved Yahoo page or COTAHIST; up to 100 MB.",
    )
    name = StringField("Symbol", filters=[stripped])
    date_column = StringField("Date column", filters=[stripped])
    close_column = StringField("Close column", filters=[stripped])
    currency = StringField("Currency", filters=[stripped])
    lot = WholeNumberField("Shares in a lot", [Optional()], least=1)
    encoding = StringField("Text encoding", filters=[stripped])
    splits = SelectField(
        "A jump that may be a split",
        choices={"auto": "Work it out", "undo": "Undo it", "keep": "Keep it"},
        default="auto",
    )
    join = SelectField(
        "A doubtful join to the stored rows",
        choices={"ask": "Ask me", "split": "It is a split", "as-is": "It is one security, as it is"},
        default="ask",
    )
    replace = BooleanField("Replace what is stored")

    def reading_options(self) -> dict[str, object]:
        columns = {"date": self.date_column.data, "close": self.close_column.data}
        given = {role: int(at) if at.isdecimal() else at for role, at in columns.items() if at}
        return {
            "symbol": self.name.data or None,
            **self.notation(),
            "columns": given or None,
            "encoding": self.encoding.data or None,
            "currency": ReadOptions(currency=self.currency.data or None).currency,
            "lot": self.lot.data,
            "splits": self.splits.data,
            "join": self.join.data,
        }


@pages.get("/")
def index() -> ResponseReturnValue:
    entries = store.listing()
    return render_template(
        "symbols.html",
        page=paged(entries, lambda entry: f"{entry.symbol} {entry.name}"),
        count=len(entries),
        any_fetched=any(entry.fetched_at for entry in entries),
        fetch=FetchForm.shown(),
        upload=UploadForm.shown(),
        removed=earlier.removed(),
    )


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
    symbols = form.symbol.data or [entry.symbol for entry in store.listing() if entry.fetched_at]
    return watch(queue.submit(f"Refresh {named(symbols)}", tasks.refresh, symbols=symbols))


@pages.post("/symbols/upload")
@takes_uploads
@receives(UploadForm, index)
def upload(form: UploadForm) -> ResponseReturnValue:
    reading, (batch, names) = form.reading_options(), keep_uploads(form.files.data)
    title = f"Import {names[0] if len(names) == 1 else f'{len(names):,} files'}"
    return watch(queue.submit(title, tasks.upload, batch=batch, replace=form.replace.data, reading=reading))
