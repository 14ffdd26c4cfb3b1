"""The stored symbols: add, upload, refresh, look over and remove."""

import re
import shutil
import uuid
from dataclasses import replace
from pathlib import Path

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from tickercast.prices import store
from tickercast.prices.calendars import describe_age
from tickercast.publishing.plan import load_plan, save_plan
from tickercast.server.admin import stored
from tickercast.server.admin.charts import price_chart
from tickercast.server.admin.forms import back_to, go, named, paged, queued, stored_symbols, text, ticked
from tickercast.server.jobs import files
from tickercast.sources.catalog import SOURCES
from tickercast.sources.refreshing import is_behind
from tickercast.sources.source import utc_now
from tickercast.sources.symbols import as_symbol
from tickercast.support.errors import TickercastError

_FRESHNESS = {"is_behind": is_behind, "describe_age": describe_age}
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def index() -> ResponseReturnValue:
    entries = stored.symbols()
    return render_template(
        "symbols.html",
        page=paged(entries, lambda entry: f"{entry.symbol} {entry.name}"),
        count=len(entries),
        any_fetched=any(entry.fetched_at for entry in entries),
        sources=SOURCES,
        now=utc_now(),
        **_FRESHNESS,
    )


def show() -> ResponseReturnValue:
    prices = store.load(request.args["symbol"])
    entry, chart = store.entry(prices.symbol), price_chart(prices)
    return render_template(
        "symbol.html", prices=prices, entry=entry, chart=chart, now=utc_now(), **_FRESHNESS
    )


@back_to(index)
def fetch() -> ResponseReturnValue:
    symbols = [as_symbol(name) for name in re.split(r"[\s,;]+", text("symbols")) if name]
    if not symbols:
        raise TickercastError("Type at least one symbol, such as AAPL.")
    source = text("source") or None
    return queued(
        "fetch", f"Fetch {named(symbols)}", symbols=symbols, source=source, replace=ticked("refetch")
    )


@back_to(index)
def refresh() -> ResponseReturnValue:
    symbols = stored_symbols("symbol") or [entry.symbol for entry in stored.symbols() if entry.fetched_at]
    return queued("fetch", f"Refresh {named(symbols)}", symbols=symbols)


@back_to(index)
def upload() -> ResponseReturnValue:
    sent = [file for file in request.files.getlist("files") if file.filename]
    if not sent:
        raise TickercastError("Choose a file to upload.")
    reading = _reading_options()
    batch, names = uuid.uuid4().hex, [_file_name(file.filename or "") for file in sent]
    try:
        for place, (file, name) in enumerate(zip(sent, names, strict=True)):
            folder = files.uploads(batch) / f"{place:04}"
            folder.mkdir(parents=True)
            file.save(folder / name)
    except OSError:
        shutil.rmtree(files.uploads(batch), ignore_errors=True)
        raise
    title = f"Import {names[0] if len(names) == 1 else f'{len(names):,} files'}"
    return queued("upload", title, batch=batch, replace=ticked("replace"), reading=reading)


@back_to(index)
def remove() -> ResponseReturnValue:
    symbol, plan = request.form["symbol"], load_plan()
    store.remove(symbol)
    if plan.symbols and symbol in plan.symbols:
        plan = replace(plan, symbols=[name for name in plan.symbols if name != symbol])
    save_plan(replace(plan, opening="") if plan.opening == symbol else plan)
    flash(f"Removed the prices of {symbol}. Its models and its ledger stay.", "good")
    return go("symbols_index")


def _file_name(sent: str) -> str:
    """A file's name may be its symbol, so ^GSPC and M&M must survive, which `secure_filename` would drop."""
    name = Path(_UNSAFE_IN_NAMES.sub("_", re.split(r"[/\\]", sent)[-1]).strip(". ") or "upload")
    is_device = name.is_reserved()  # CON and PRN, on Windows only
    return "_" * is_device + name.stem[:50] + name.suffix[:10]


def _reading_options() -> dict[str, object]:
    columns = {role: text(f"{role}_column") for role in ("date", "close") if text(f"{role}_column")}
    return {
        "symbol": text("name") or None,
        "day_first": {"day": True, "month": False}.get(text("dates")),
        "decimal": {"point": ".", "comma": ","}.get(text("decimal")),
        "columns": {role: int(at) if at.isdecimal() else at[:200] for role, at in columns.items()} or None,
        "splits": text("splits") if text("splits") in ("undo", "keep") else "auto",
    }
