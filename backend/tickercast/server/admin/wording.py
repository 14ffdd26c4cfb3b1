"""Figures, times and advice as the templates write them."""

import re
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

from tickercast.api.update import last_update
from tickercast.prices.calendars import describe_age
from tickercast.server.admin.access import LARGEST_UPLOAD
from tickercast.server.jobs import records
from tickercast.sources.refreshing import is_behind
from tickercast.sources.source import utc_now
from tickercast.support.errors import reworded
from tickercast.support.plurals import plural

NONE = "–"
QUOTES = "'\""
FIELDS = {
    "symbol": "an upload’s “Symbol”",
    "replace": "“Replace what is stored”",
    "source": "“Source”",
    "source=yahoo": "the source “Yahoo Finance”",
    "source=yahoo-page": "the source “Yahoo’s history page, in a browser”",
    "day_first=True": "“Day first” under “Dates”",
    "day_first=False": "“Month first” under “Dates”",
    "day_first": "“Dates”",
    "decimal=.": "“Point” under “Decimal mark”",
    "decimal=,": "“Comma” under “Decimal mark”",
    "decimal": "“Decimal mark”",
    "columns": "“Date column” or “Close column”",
    "currency": "“Currency”",
    "lot": "“Shares in a lot”",
    "encoding": "“Text encoding”",
    "splits=undo": "“Undo it” under an upload’s “A jump that may be a split”",
    "splits=keep": "“Keep it” under an upload’s “A jump that may be a split”",
    "splits": "“A jump that may be a split”",
    "join=split": "“It is a split” under an upload’s “A doubtful join to the stored rows”",
    "join=as-is": "“It is one security, as it is” under an upload’s “A doubtful join to the stored rows”",
    "stock_data": "“Keyless stock prices”",
    "samples": "“Add the samples”",
    "units": "“Layer sizes”",
    "window": "“Window, in days”",
    "epochs": "“Epochs, at most”",
    "rate": "“Learning rate”",
    "seed": "“Seed”",
    "cutoff": "“Last day to train on”",
    "extras": "“Extra series”",
    "features": "“Features”",
    "until": "“Learn from days up to”",
    "resume": "“The current model” under “Start from”",
    "horizons": "“Days ahead”",
    "start": "“First day”",
    "folder": "“Folder”",
    "opening": "“Opens on”",
}
"""What the forms call each option that advice may name, by `keyword=value` or else by keyword."""
PHRASES = {
    "`columns`: date=HEADER": "“Date column”: its header",
    "`columns`: close=HEADER": "“Close column”: its header",
    "`tickercast find-rate`": "“Find a learning rate”",
    "`start` or `end`": "`start`",
    "called symbol, or choose one with `symbol`": "called symbol, or tick only one",
    "Add `n_jobs=1`, or take": "Take",
}
"""Advice that takes more than a field's name to put in the admin's words."""
FEW_FIELDS = {
    "reproduce": {"epochs"},
    "pretrain": {"until", "epochs"},
    "backtest": {"start"},
    "judge": {"start", "horizons", "day_first", "decimal"},
}
"""The jobs whose form has only these of its command's options. Advice on any other names the flag."""
FLAGS = {"extras": "with", "end": "to", "horizons": "horizon"}
"""Those that are not spelled like their keyword."""


def number(value: float | None, decimals: int = 0) -> str:
    return NONE if value is None else f"{value:,.{decimals}f}"


def share(value: float | None, decimals: int = 0) -> str:
    return NONE if value is None else f"{value:.{decimals}%}"


def change(value: float) -> str:
    return f"{value:+z.1%}".replace("-", "−")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def moment(when: float | str | datetime, form: str = "%Y-%m-%d %H:%M UTC") -> str:
    if isinstance(when, float):
        when = datetime.fromtimestamp(when, UTC)
    return (datetime.fromisoformat(when) if isinstance(when, str) else when).astimezone(UTC).strftime(form)


def named(names: Sequence[str], kind: str = "symbols") -> str:
    return ", ".join(names) if len(names) <= 3 else f"{len(names):,} {kind}"


def in_fields(message: str, kind: str = "") -> str:
    """A message with the forms' fields in place of Python's keywords. `kind` is its job's, if it has one."""

    def field_for(keyword: str, value: str | None) -> str | None:
        if kind in FEW_FIELDS and keyword not in FEW_FIELDS[kind]:
            return f"the command line’s `--{FLAGS.get(keyword, keyword).replace('_', '-')}`"
        if keyword == "extras" and value:  # Only publishing names the series, and there it is a symbol.
            return f"{value} to the ticked symbols"
        return FIELDS.get(f"{keyword}={(value or '').strip(QUOTES)}") or FIELDS.get(keyword)

    for phrase, own in PHRASES.items():
        message = message.replace(phrase, own)
    return reworded(message, field_for)


def worded(message: str, kind: str = "") -> Markup:
    """A message for a page. What is still between backticks is set as code, and all else stays text."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(in_fields(message, kind)))))


FILTERS: dict[str, Callable[..., str]] = {
    function.__name__: function for function in (number, share, change, duration, moment, plural, worded)
}
GLOBALS: dict[str, Any] = {
    "clock": time.time,
    "is_behind": lambda entry: is_behind(entry, utc_now()),
    "age_of": lambda entry: describe_age(entry.last, utc_now()),
    "last_update": last_update.load,
    "open_jobs": records.unfinished,
    "largest_upload": LARGEST_UPLOAD,
}
