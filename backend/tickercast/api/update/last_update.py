"""Store how the last update went, so that the admin can show a run from cron as well as its own."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import get_ident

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
    warnings: list[str] = field(default_factory=list)
    """What it left out or doubted. Under cron, nobody may read them where they are printed."""


class _Warnings(logging.Handler):
    def __init__(self, texts: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._texts, self._thread = texts, get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread and not record.exc_info:  # An error is among the failures.
            self._texts.append(record.getMessage())


@contextmanager
def copying_warnings(texts: list[str]) -> Iterator[None]:
    """Add to `texts` what this thread warns of. It is still logged, or printed if logging is not set up."""
    logger = logging.getLogger("tickercast")
    handlers = list(filter(None, [_Warnings(texts), None if logger.hasHandlers() else logging.lastResort]))
    for handler in handlers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for handler in handlers:
            logger.removeHandler(handler)


def save(last: LastUpdate) -> None:
    with suppress(OSError):  # A full disk is among its failures already.
        stored.write(home() / FILE, last, FORMAT)


def load() -> LastUpdate | None:
    """The last update's record. None if it is missing or unreadable: the next update writes it afresh."""
    with suppress(OSError, ValueError, TickercastError):
        return stored.read(home() / FILE, LastUpdate, FORMAT)
    return None
