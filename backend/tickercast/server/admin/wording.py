"""Figures and times as the templates write them."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

from tickercast.api.update import last_update
from tickercast.server.admin.access import LARGEST_UPLOAD
from tickercast.server.jobs import records
from tickercast.support.words import plural

NONE = "–"


def number(value: float | None, decimals: int = 0) -> str:
    return NONE if value is None else f"{value:,.{decimals}f}"


def share(value: float | None, decimals: int = 0) -> str:
    return NONE if value is None else f"{value:.{decimals}%}"


def change(value: float) -> str:
    return f"{value:+.1%}".replace("-", "−")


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


def coded(message: str) -> Markup:
    """Messages put commands and names between backticks. All else stays text."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(message))))


FILTERS: dict[str, Callable[..., str]] = {
    function.__name__: function for function in (number, share, change, duration, moment, plural, coded)
}
GLOBALS: dict[str, Any] = {
    "clock": time.time,
    "last_update": last_update.load,
    "open_jobs": records.unfinished,
    "largest_upload": LARGEST_UPLOAD,
}
