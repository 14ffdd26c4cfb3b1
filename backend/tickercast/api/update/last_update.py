"""How the last update went, so that the admin can show a run from cron as well as its own."""

from contextlib import suppress
from dataclasses import dataclass

from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

FORMAT = 1
FILE = "last-update.json"


@dataclass(frozen=True)
class LastUpdate:
    finished: float
    """A Unix time."""
    summary: str
    failures: list[str]


def save(last: LastUpdate) -> None:
    with suppress(OSError):  # A full disk is among its failures already.
        stored.write(home() / FILE, last, FORMAT)


def load() -> LastUpdate | None:
    """None if it is missing or unreadable: the next update writes it afresh."""
    with suppress(OSError, ValueError, TickercastError):
        return stored.read(home() / FILE, LastUpdate, FORMAT)
    return None
