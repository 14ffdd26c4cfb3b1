"""How the last update went, so that the admin can show a run from cron as well as its own."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass

from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, home, read_json

FORMAT = 1
FILE = "last-update.json"


@dataclass(frozen=True)
class LastUpdate:
    finished: float
    """A Unix time."""
    summary: str
    failures: list[str]


def save(last: LastUpdate) -> None:
    with suppress(OSError), atomically(home() / FILE) as draft:  # A full disk is among its failures already.
        draft.write_text(json.dumps({"format": FORMAT, **asdict(last)}))


def load() -> LastUpdate | None:
    """None if it is missing or unreadable: the next update writes it afresh."""
    with suppress(OSError, ValueError, TypeError, KeyError, TickercastError):
        saved = read_json(home() / FILE, FORMAT)
        return LastUpdate(float(saved["finished"]), str(saved["summary"]), [*map(str, saved["failures"])])
    return None
