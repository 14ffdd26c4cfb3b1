"""The base class of sources, their errors, and the offline switch."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar
from urllib.parse import urlsplit

import pandas as pd

from tickercast.prices.earnings import EarningsDate
from tickercast.prices.history import History
from tickercast.support.errors import TickercastError

Clock = Callable[[], pd.Timestamp]
"""Gives the time now, with a zone."""
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def utc_now() -> pd.Timestamp:
    return pd.Timestamp.now("UTC")


class UnknownSymbolError(TickercastError):
    """The source has no prices for this symbol."""


class ChangedFormError(TickercastError):
    """The source answered, but not in a form that can be read."""


class OfflineError(TickercastError):
    """TICKERCAST_OFFLINE forbids the request."""


class OutageError(TickercastError):
    """Trouble that has nothing to do with the symbol, and may pass. Only this kind is tried again."""


class RateLimitError(OutageError):
    """The source wants fewer requests."""


class NoNetworkError(OutageError):
    """The source cannot be reached at all."""


class CertificateError(TickercastError):
    """Something answers for the source, but cannot prove that it is the source."""


def untrusted(host: str) -> CertificateError:
    return CertificateError(
        f"{host} answered with a certificate that could not be verified. Check this machine's clock. Behind "
        "a proxy that inspects traffic, name the proxy's certificate file in REQUESTS_CA_BUNDLE."
    )


def no_network(host: str) -> NoNetworkError:
    return NoNetworkError(f"{host} cannot be reached. Check the network connection and try again.")


def rate_limited(host: str) -> RateLimitError:
    return RateLimitError(
        f"{host} is refusing requests for now (rate limit). Try again in a few minutes, or download a file "
        "of the prices and open that."
    )


def check_status(host: str, status: int) -> None:
    """Raise for the HTTP statuses that speak of the service and not of the thing asked for."""
    if status == 429:
        raise rate_limited(host)
    if status >= 500 or status in (401, 403):
        raise OutageError(f"{host} is down or refusing requests (HTTP {status}). Try again later.")


def mirror_of(source: str) -> str:
    """A variable such as TICKERCAST_YAHOO_PAGE_URL names a mirror or a test server."""
    return os.environ.get(f"TICKERCAST_{source.upper().replace('-', '_')}_URL", "")


def check_online(address: str) -> None:
    offline = os.environ.get("TICKERCAST_OFFLINE", "") not in ("", "0")
    if offline and urlsplit(address).hostname not in LOOPBACK:
        raise OfflineError("Fetching is switched off by TICKERCAST_OFFLINE. Unset it, or import a file.")


class Source(ABC):
    """A place to get daily prices. Making one is free: nothing is contacted until `history` is called."""

    name: ClassVar[str]
    usual_address: ClassVar[str]
    pause: float = 0.5
    """Seconds between symbols, and the unit of the waits between tries."""

    def __init__(self, address: str | None = None, now: Clock = utc_now) -> None:
        self.address = (address or mirror_of(self.name) or self.usual_address).rstrip("/")
        self.now = now
        if urlsplit(self.address).hostname in LOOPBACK:
            self.pause = 0.0

    @abstractmethod
    def history(self, symbol: str) -> History:
        """Every finished daily bar that the source has, oldest first."""

    def whole_history(self, symbol: str) -> History:
        """What replaces the stored rows, for a source whose `history` leaves out what is stored already."""
        return self.history(symbol)

    def earnings(self, symbol: str, known: Sequence[EarningsDate]) -> tuple[EarningsDate, ...]:
        """Get the earnings dates of the symbol just fetched. Those already `known` may be left out."""
        return ()

    def rest(self) -> None:
        """Called between symbols."""
        time.sleep(self.pause)

    def close(self) -> None:  # noqa: B027 (most sources start nothing)
        """Release whatever `history` started."""
