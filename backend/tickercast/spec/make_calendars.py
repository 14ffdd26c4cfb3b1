"""Write calendars.json from exchange_calendars: `python -m tickercast.spec.make_calendars`.

Both languages read that file. The browser has no other way, and building one calendar takes Python
longer than reading and cleaning a large file.
"""

import json
from pathlib import Path
from typing import Any

import exchange_calendars
import numpy as np

from tickercast.spec import load_spec

FIRST, LAST = np.datetime64("2000-01-01"), np.datetime64("2032-12-31")
HOURS_SINCE = "2025-01-01"
"""Closing times matter only around the present, so the browser is spared the earlier ones."""
MORE_HOLIDAYS = {
    "XJSE": "2022-12-27 2023-12-15 2024-05-29 2026-11-04",
    "XKRX": "2026-07-17 2027-07-19 2028-04-12 2028-07-17 2029-07-17 2030-03-27 2030-06-12 2030-07-17 "
    "2031-07-17 2032-04-14 2032-05-17 2032-07-19 2032-12-27",
    "XMEX": "2024-10-01 2030-10-01",
    "XMIL": " ".join(f"{year}-12-24 {year}-12-31" for year in range(2027, 2033)),
}
"""Closures that exchange_calendars 4.13 lacks, as the `holidays` package (0.111) lists them."""


def describe(name: str) -> dict[str, Any]:
    """An exchange's trading days, as calendars.json holds them.

    `flips` are the days that break the weekly pattern, each as days after the one before.

    `otherCloses` are the half days and the like: the local closing minute, by day.
    """
    if name == "TARGET":  # The ECB fixes its rates at 14:10, on the days that Euronext trades.
        return describe("XAMS") | {"zone": "Europe/Berlin", "closeMinutes": 14 * 60 + 10, "otherCloses": {}}
    kind = type(exchange_calendars.get_calendar(name, start="2021-01-04", end="2021-01-08"))
    first = max(FIRST, np.datetime64(kind.bound_min() or FIRST, "D"))
    last = min(LAST, np.datetime64(kind.bound_max() or LAST, "D"))
    calendar = exchange_calendars.get_calendar(name, start=str(first), end=str(last))
    days = np.arange(first, last + 1)
    usual = np.is_busday(days, weekmask=calendar.weekmask)
    closed = np.array(MORE_HOLIDAYS.get(name, "").split(), "datetime64[D]")
    sessions = np.isin(days, calendar.sessions.to_numpy("datetime64[D]")) & ~np.isin(days, closed)
    flips = np.flatnonzero(usual != sessions)
    close = calendar.close_times[-1][1]
    usual_close = (24 * calendar.close_offset + close.hour) * 60 + close.minute
    closes = calendar.closes[HOURS_SINCE:].dt.tz_convert(calendar.tz).dt.tz_localize(None)
    minutes = (closes - closes.index).dt.total_seconds().astype(int) // 60
    other = minutes[minutes != usual_close]
    return {
        "zone": str(calendar.tz),
        "closeMinutes": usual_close,
        "otherCloses": dict(zip(other.index.strftime("%Y-%m-%d"), other.tolist(), strict=True)),
        "week": calendar.weekmask,
        "first": int(first.astype(int)),
        "last": int(last.astype(int)),
        "flips": np.diff(flips, prepend=0).tolist(),
    }


def calendar_names() -> list[str]:
    markets = load_spec("markets")
    # Where a file's dates fit several calendars the first is taken, and only the ECB's rates follow TARGET.
    return [*sorted({name for _, name in markets["symbols"]} | set(markets["suffixes"].values())), "TARGET"]


if __name__ == "__main__":
    lines = [f'"{name}":{json.dumps(describe(name), separators=(",", ":"))}' for name in calendar_names()]
    Path(__file__).with_name("calendars.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
