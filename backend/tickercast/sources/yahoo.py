"""Yahoo's chart service, through yfinance: stocks, funds, indices, currencies and coins."""

import logging
import re
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from tickercast.prices.calendars import calendar_for
from tickercast.prices.history import History
from tickercast.sources.source import (
    ChangedFormError,
    Clock,
    OutageError,
    Source,
    UnknownSymbolError,
    check_online,
    check_status,
    no_network,
    rate_limited,
    utc_now,
)
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

ADDRESS = "https://query2.finance.yahoo.com"
COLUMNS = {
    "Open": "open",
    "High": "high",
    "Low": "low",
    "Close": "close",
    "Adj Close": "adj_close",
    "Volume": "volume",
    "Stock Splits": "split",
}

Reply = tuple[Any, Mapping[str, Any]]
"""yfinance's table of bars, and the facts that came with it."""

_turn = threading.Lock()  # yfinance has one session and one set of settings for the whole process


class Yahoo(Source):
    name = "yahoo"
    usual_address = ADDRESS

    def __init__(self, address: str | None = None, now: Clock = utc_now, session: Any = None) -> None:
        """A `session`, such as one that replays recordings, is handed to yfinance even when offline."""
        super().__init__(address, now)
        self.session = session

    def history(self, symbol: str) -> History:
        if self.session is None:
            check_online(self.address)
        table, facts = _download_in_background(symbol, self.session or _session(self.address))
        if facts.get("dataGranularity") != "1d":
            raise TickercastError(
                f"Yahoo sent bars of {facts.get('dataGranularity')} for {symbol}, and daily ones are needed."
            )
        rows = table.rename(columns=COLUMNS).reindex(columns=list(COLUMNS.values())).astype(float)
        rows.index = pd.DatetimeIndex(table.index.tz_localize(None).normalize(), name="date")
        rows["split"] = rows["split"].where(rows["split"] > 0)
        rows = rows[rows["close"].notna() & (rows.index != _unfinished_day(facts, self.now()))]
        return History(
            symbol,
            rows,
            name=facts.get("longName") or facts.get("shortName") or "",
            currency=facts.get("currency") or "",
            calendar=calendar_for(symbol, facts["exchangeTimezoneName"]),
            source=self.name,
        )


def unknown_symbol(symbol: str) -> UnknownSymbolError:
    return UnknownSymbolError(
        f"Yahoo has no prices for {symbol}: the symbol is unknown or delisted. Outside the US, add the "
        "exchange's suffix (PETR4.SA, VOD.L); a share class takes a dash (BRK-B)."
    )


def _download_in_background(symbol: str, session: Any) -> Reply:
    """curl doesn't hear Ctrl-C while it waits for a reply, and this thread, waiting for it, does."""
    outcome: Future[Reply] = Future()

    def work() -> None:
        try:
            with _turn:
                outcome.set_result(_download(symbol, session))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome.result()


def _download(symbol: str, session: Any) -> Reply:
    import yfinance
    from peewee import PeeweeException
    from yfinance import exceptions

    try:
        with _strict_yfinance():
            ticker = yfinance.Ticker(symbol, session=session)
            table = ticker.history(period="max", interval="1d", auto_adjust=False, keepna=True)
            return table, ticker.history_metadata
    except exceptions.YFRateLimitError as error:
        raise rate_limited("Yahoo") from error
    except exceptions.YFTickerMissingError as error:
        # yfinance takes any error in JSON for a delisted symbol, the server's own included.
        check_status("Yahoo", getattr(session, "chart_status", 200))
        raise unknown_symbol(symbol) from error
    except (exceptions.YFDataException, ValueError) as error:  # a page where JSON should be
        raise OutageError("Yahoo is down: it sent a page in place of prices. Try again later.") from error
    except OSError as error:
        raise no_network("Yahoo") from error
    except PeeweeException as error:  # locked by another command, damaged, or on a full disk
        raise OutageError(
            f"yfinance cannot use its cache ({error}). The folder {_place_cache()} is safe to delete."
        ) from error
    except (LookupError, TypeError, AttributeError) as error:
        raise ChangedFormError(
            "Yahoo's reply has changed its form. Upgrade yfinance, or use `--source yahoo-page`."
        ) from error


@contextmanager
def _strict_yfinance() -> Iterator[None]:
    """Make yfinance raise and not print, and then put its settings back for the caller's own use."""
    import yfinance

    _place_cache()
    # It remembers the reply to its time zone question, even a failure, which would doom every retry.
    yfinance.data.YfData.cache_get.cache_clear()
    log = logging.getLogger("yfinance")
    hidden, level = yfinance.config.debug.hide_exceptions, log.level
    yfinance.config.debug.hide_exceptions = False
    log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        yfinance.config.debug.hide_exceptions = hidden
        log.setLevel(level)


@cache
def _place_cache() -> Path:
    """yfinance's cache of time zones and cookies, which can be placed only before its first use."""
    import yfinance

    folder = home() / "cache" / "yfinance"
    yfinance.set_tz_cache_location(str(folder))
    return folder


@cache
def _session(address: str) -> Any:
    """The session that yfinance would make, which also follows `address` and notes the last status."""
    from curl_cffi import Response, Session

    class YahooSession(Session[Response]):
        def request(self, method: Any, url: str, *args: Any, **options: Any) -> Any:
            if address != ADDRESS:
                url = re.sub(r"^https?://[^/]+", address, url)
            reply = super().request(method, url, *args, **options)
            if "/finance/chart/" in url:
                self.chart_status = reply.status_code
            return reply

    return YahooSession(impersonate="chrome", use_thread_local_curl=False)


def _unfinished_day(facts: Mapping[str, Any], now: pd.Timestamp) -> pd.Timestamp | None:
    """The day of the current session, unless its last trade or the clock shows that it has ended."""
    session = facts.get("currentTradingPeriod", {}).get("regular")
    traded = facts.get("regularMarketTime")
    if session is None or (traded is not None and traded >= session["end"]):
        return None
    # A thin stock's last trade comes before the close. Quotes lag, and a days-old reply is a cached one.
    if pd.Timedelta(hours=1) <= now - session["end"] <= pd.Timedelta(days=4):
        return None
    start: pd.Timestamp = session["start"]
    return start.tz_localize(None).normalize()
