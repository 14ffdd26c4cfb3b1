"""Yahoo's chart service, through yfinance: stocks, funds, indices, currencies and coins."""

import logging
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import curl_cffi
import pandas as pd
import yfinance
from curl_cffi.requests.exceptions import HTTPError, SSLError
from peewee import PeeweeException
from yfinance import exceptions

from tickercast.prices.calendars import calendar_for
from tickercast.prices.earnings import EarningsDate, merged
from tickercast.prices.history import History
from tickercast.prices.read.unfinished import finished_rows
from tickercast.prices.security import Dividend, Kind, Security
from tickercast.sources.source import (
    ChangedFormError,
    Clock,
    OutageError,
    Source,
    check_online,
    check_status,
    no_network,
    rate_limited,
    untrusted,
    utc_now,
)
from tickercast.sources.symbol_syntax import is_symbol, unknown_to_yahoo
from tickercast.sources.yahoo_earnings import next_earnings, past_earnings
from tickercast.support.errors import TickercastError
from tickercast.support.home import home

T = TypeVar("T")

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
EARNINGS_SECONDS = 5
"""The longest wait for each reply about earnings, since a forecast is waiting too."""
MOST_PAST_DATES = 100
"""The most that Yahoo's page gives at once."""
SEARCH_SECONDS = 5
ENOUGH_PAST_DATES = 4
"""With a year of past dates stored, each next one adds itself, and the page is not asked for."""

KINDS: dict[str, Kind] = {
    "EQUITY": "stock",
    "ETF": "fund",
    "MUTUALFUND": "fund",
    "MONEYMARKET": "fund",
    "INDEX": "index",
    "CURRENCY": "currency",
    "CRYPTOCURRENCY": "coin",
    "FUTURE": "future",
}

_turn = threading.Lock()  # yfinance has one session and one set of settings for the whole process


class Yahoo(Source):
    name = "yahoo"
    usual_address = ADDRESS

    def __init__(self, address: str | None = None, now: Clock = utc_now, session: Any = None) -> None:
        """A `session`, such as one that replays recordings, is handed to yfinance even when offline."""
        super().__init__(address, now)
        self.session = session
        self._company_zones: dict[str, str] = {}
        self._earnings_outage: OutageError | None = None

    def history(self, symbol: str) -> History:
        table, facts = self.ask(symbol, _chart)
        if facts.get("dataGranularity") != "1d":
            raise TickercastError(
                f"Yahoo sent bars of {facts.get('dataGranularity')} for {symbol}, and daily ones are needed."
            )
        if facts.get("instrumentType") == "EQUITY":
            self._company_zones[symbol] = facts["exchangeTimezoneName"]
        rows = table.rename(columns=COLUMNS).reindex(columns=list(COLUMNS.values())).astype(float)
        rows.index = pd.DatetimeIndex(table.index.tz_localize(None).normalize(), name="date")
        rows["split"] = rows["split"].where(rows["split"] > 0)
        exchange = calendar_for(symbol, facts["exchangeTimezoneName"])
        rows = finished_rows(rows, rows.index != _unfinished_day(facts, self.now()), exchange)
        priced = rows["close"].notna()
        paid = table["Dividends"][table["Dividends"] > 0]
        return History(
            symbol,
            # Null rows are mostly holidays. Those at the end stay, for cleaning to report.
            rows[priced | (rows.index > rows.index[priced].max())],
            Security(
                name=facts.get("longName") or facts.get("shortName") or "",
                kind=KINDS.get(facts.get("instrumentType", ""), ""),
                exchange=exchange,
                currency=facts.get("currency") or "",
                dividends=tuple(Dividend(f"{day:%Y-%m-%d}", float(amount)) for day, amount in paid.items()),
            ),
            source=self.name,
        )

    def earnings(self, symbol: str, known: Sequence[EarningsDate]) -> tuple[EarningsDate, ...]:
        if (zone := self._company_zones.get(symbol)) is None:
            return ()
        if self._earnings_outage:  # Asking on would cost the other symbols their prices too.
            raise self._earnings_outage
        exchange, today = calendar_for(symbol, zone), f"{self.now():%Y-%m-%d}"
        try:
            coming = self.ask(symbol, partial(_next_earnings, zone=zone, exchange=exchange), EARNINGS_SECONDS)
        except OutageError as error:
            self._earnings_outage = error
            raise
        past = [one for one in known if one.last < today]
        if not coming or (len(past) >= ENOUGH_PAST_DATES and past[-1].is_exact):
            return coming
        with suppress(TickercastError):  # The page breaks often, and the next date is what matters most.
            found = self.ask(symbol, partial(_past_earnings, zone=zone, exchange=exchange), EARNINGS_SECONDS)
            exact = [one for one in known if one.is_exact]
            return merged(coming, (one for one in found if not any(map(one.is_near, exact))))
        return coming

    def search(self, query: str) -> list[dict[str, str]]:
        """The `symbol`, `name` and `market` of each security that Yahoo finds for a name, ticker or ISIN."""

        def find(session: Any) -> list[dict[str, str]]:
            found = yfinance.Search(
                query, news_count=0, lists_count=0, include_cb=False, session=session, timeout=SEARCH_SECONDS
            )
            return [
                {
                    "symbol": quote["symbol"],
                    "name": quote.get("longname") or quote.get("shortname") or "",
                    "market": quote.get("exchDisp") or quote.get("exchange") or "Yahoo",
                }
                for quote in found.quotes
                if quote.get("quoteType") in KINDS and is_symbol(quote["symbol"])
            ]

        return self._run(query, find, SEARCH_SECONDS)

    def ask(self, symbol: str, question: Callable[[Any], T], seconds: float | None = None) -> T:
        """Put a question to the symbol's yfinance ticker."""
        return self._run(symbol, lambda session: question(yfinance.Ticker(symbol, session=session)), seconds)

    def _run(self, symbol: str, request: Callable[[Any], T], seconds: float | None) -> T:
        """Make a request with yfinance's session, and name any failure.

        curl doesn't hear Ctrl-C while it waits for a reply, so it waits in a thread of its own.
        """
        if self.session is None:
            check_online(self.address)
        session, outcome = self.session or _session(self.address), Future[T]()

        def work() -> None:
            try:
                with _turn, _failures_named(symbol, session), _strict_yfinance():
                    answer = request(session)
                outcome.set_result(answer)
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return outcome.result(seconds)
        except TimeoutError:
            raise OutageError("Yahoo did not answer in time. Try again later.") from None


def _chart(ticker: Any) -> tuple[Any, Mapping[str, Any]]:
    """yfinance's table of bars, and the facts that came with it."""
    table = ticker.history(period="max", interval="1d", auto_adjust=False, keepna=True)
    return table, ticker.history_metadata


def _next_earnings(ticker: Any, zone: str, exchange: str) -> tuple[EarningsDate, ...]:
    address = f"{ADDRESS}/v10/finance/quoteSummary/{ticker.ticker}"
    reply = yfinance.data.YfData().get(address, {"modules": "calendarEvents", "formatted": "false"})
    check_status("Yahoo", reply.status_code)
    return next_earnings(reply.json(), zone, exchange)


def _past_earnings(ticker: Any, zone: str, exchange: str) -> tuple[EarningsDate, ...]:
    return past_earnings(ticker.get_earnings_dates(limit=MOST_PAST_DATES), zone, exchange)


@contextmanager
def _failures_named(symbol: str, session: Any) -> Iterator[None]:
    try:
        yield
    except exceptions.YFRateLimitError as error:
        raise rate_limited("Yahoo") from error
    except exceptions.YFTickerMissingError as error:
        # yfinance takes any error in JSON for a delisted symbol, the server's own included.
        check_status("Yahoo", getattr(session, "last_status", 200))
        raise unknown_to_yahoo(symbol) from error
    except (exceptions.YFException, ValueError, HTTPError) as error:  # a page where JSON should be
        raise OutageError("Yahoo is down: it sent a page in place of prices. Try again later.") from error
    except SSLError as error:
        raise untrusted("Yahoo") from error
    except OSError as error:
        raise no_network("Yahoo") from error
    except PeeweeException as error:  # locked by another command, damaged, or on a full disk
        raise OutageError(
            f"yfinance cannot use its cache ({error}). The folder {_place_cache()} is safe to delete."
        ) from error
    except (LookupError, TypeError, AttributeError) as error:
        raise ChangedFormError(
            "Yahoo's reply has changed its form. Upgrade yfinance, or use `source=yahoo-page`."
        ) from error


@contextmanager
def _strict_yfinance() -> Iterator[None]:
    """Make yfinance raise and not print, and then put its settings back for the caller's own use."""
    _place_cache()
    _drop_useless_cookies()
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
    folder = home() / "cache" / "yfinance"
    yfinance.set_tz_cache_location(str(folder))
    return folder


def _drop_useless_cookies() -> None:
    """yfinance keeps whatever cookies it was given, and then fails on every run if A3 is not among them."""
    cookies = yfinance.cache.get_cookie_cache()
    kept = cookies.lookup("curlCffi")
    if kept and not any("A3" in paths.get("/", {}) for paths in kept["cookie"].values()):
        cookies.store("curlCffi", None)


class _Session(curl_cffi.Session[curl_cffi.Response]):
    """The session that yfinance would make, which also follows `address` and notes the last status."""

    def __init__(self, address: str) -> None:
        super().__init__(impersonate="chrome", use_thread_local_curl=False)
        self.address = address

    def request(self, method: Any, url: str, *args: Any, **options: Any) -> Any:
        if self.address != ADDRESS:
            url = re.sub(r"^https?://[^/]+", self.address, url)
        reply = super().request(method, url, *args, **options)
        if re.search("/finance/(chart|options)/", url):
            self.last_status = reply.status_code
        return reply


_session = cache(_Session)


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
