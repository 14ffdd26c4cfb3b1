"""The results of work on one symbol or many."""

import logging
from collections.abc import Mapping
from typing import TypeVar

from tickercast.support.errors import TickercastError

R = TypeVar("R")

log = logging.getLogger(__name__)


class BySymbol(dict[str, R]):
    """Results by symbol. Those that failed are logged and kept in `failures`; if all did, that is raised."""

    def __init__(self, results: Mapping[str, R | TickercastError]) -> None:
        self.failures: dict[str, TickercastError] = {}
        for symbol, result in results.items():
            if isinstance(result, TickercastError):
                self.failures[symbol] = result
            else:
                self[symbol] = result
        unreported = list(self.failures.items())
        fatal = unreported.pop()[1] if unreported and not self else None
        for symbol, error in unreported:
            log.error("Skipped %s. %s", symbol, error)
        if fatal:
            raise fatal
