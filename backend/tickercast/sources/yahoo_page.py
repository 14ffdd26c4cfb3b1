"""Yahoo's history page, read in a real browser: the way in when the chart service refuses."""

from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlsplit

from selenium.common.exceptions import JavascriptException, TimeoutException, WebDriverException
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait
from urllib3.exceptions import HTTPError as LostDriverError

from tickercast.prices.calendars import calendar_for, last_session
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.read import read_sheets
from tickercast.prices.read.html_tables import YAHOO, sheets_of_page
from tickercast.prices.read.unfinished import finished_rows
from tickercast.sources.browser import first_line, start_browser
from tickercast.sources.source import (
    ChangedFormError,
    Clock,
    OutageError,
    Source,
    check_online,
    check_status,
    no_network,
    untrusted,
    utc_now,
)
from tickercast.sources.symbol_syntax import unknown_to_yahoo
from tickercast.support.errors import TickercastError

ADDRESS = "https://finance.yahoo.com"
HOSTS = ("*.yahoo.com", "*.yimg.com")
CONSENT_FORM = f"form.{YAHOO['consentForm']}"
SINCE_1927 = -1_356_998_400
MOST_SCROLLS = 600
"""At 100 rows each, more than any symbol has."""

_LOOK = """return {
    rows: document.querySelectorAll("table tr").length,
    loading: document.body?.textContent.includes(arguments[0]) ?? false,
    wall: document.querySelector(arguments[1]) !== null,
    status: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
    failed: location.protocol === "chrome-error:",
    ready: document.readyState !== "loading",
    path: location.pathname,
}"""
_REFUSE_COOKIES = """const form = document.querySelector(arguments[0]);
(form.querySelector("[name=reject]") ?? form.querySelector("[name=agree]"))?.click()"""
_SCROLL = "scrollTo(0, document.documentElement.scrollHeight)"


class ConsentError(TickercastError):
    """Yahoo kept showing its cookie question in place of the page."""


class YahooPage(Source):
    name = "yahoo-page"
    usual_address = ADDRESS
    pause = 2.0

    def __init__(self, address: str | None = None, now: Clock = utc_now, patience: float = 10.0) -> None:
        """`patience` is the seconds to wait for a page that says it has more to show."""
        super().__init__(address, now)
        self.patience = patience
        self._browser: WebDriver | None = None

    def history(self, symbol: str) -> History:
        check_online(self.address)
        try:
            html = self._whole_page(symbol)
        except (WebDriverException, LostDriverError) as error:
            reason = first_line(error) if isinstance(error, WebDriverException) else "chromedriver stopped"
            if "net::ERR_CERT" in reason:
                raise untrusted("Yahoo") from error
            if "net::ERR_" in reason:
                raise no_network("Yahoo") from error
            self.close()  # the next try gets a new browser
            raise OutageError(f"The browser could not load Yahoo's page: {reason}") from error
        history, calendar = _read_history(html, symbol), calendar_for(symbol)
        finished = finished_rows(
            history.rows, history.rows.index <= last_session(calendar, self.now()), calendar
        )
        return replace(history, rows=finished, source=self.name).with_security(exchange=calendar)

    def close(self) -> None:
        if self._browser is not None:
            self._browser.quit()
            self._browser = None

    @property
    def browser(self) -> WebDriver:
        if self._browser is None:
            self._browser = start_browser(
                HOSTS if self.address == ADDRESS else [urlsplit(self.address).hostname or ""]
            )
        return self._browser

    def _whole_page(self, symbol: str) -> str:
        period = f"period1={SINCE_1927}&period2={int(self.now().timestamp())}"
        self.browser.get(f"{self.address}/quote/{quote(symbol, safe='')}/history/?{period}")
        if self._look()["wall"]:
            self.browser.execute_script(_REFUSE_COOKIES, CONSENT_FORM)
            self._wait(lambda page: page["ready"] and not page["wall"], self.patience)
        page = self._look()
        check_status("Yahoo", page["status"])
        if page["status"] == 404 or page["path"].startswith("/lookup"):
            raise unknown_to_yahoo(symbol)
        if page["failed"]:
            raise untrusted("Yahoo") if "ERR_CERT" in self.browser.page_source else no_network("Yahoo")
        if page["wall"]:
            raise ConsentError(
                "Yahoo's cookie consent page would not go away. Fetch the symbol with `source=yahoo`."
            )
        if self._wait(lambda page: page["rows"] > 1, self.patience):
            self._scroll_to_the_end()
        return self.browser.page_source

    def _scroll_to_the_end(self) -> None:
        for _ in range(MOST_SCROLLS):
            before = self._look()
            self.browser.execute_script(_SCROLL)
            seconds = self.patience if before["loading"] else self.patience / 10
            if not self._wait(lambda page, rows=before["rows"]: page["rows"] > rows, seconds):
                return

    def _look(self) -> Any:
        return self.browser.execute_script(_LOOK, YAHOO["moreToCome"], CONSENT_FORM)

    def _wait(self, is_so: Any, seconds: float) -> bool:
        with suppress(TimeoutException):
            # A script that runs as the page is replaced fails, and is simply run again.
            waiting = WebDriverWait(self.browser, seconds, 0.05, ignored_exceptions=[JavascriptException])
            return bool(waiting.until(lambda _: is_so(self._look())))
        return False


def _read_history(html: str, symbol: str) -> History:
    changed = ChangedFormError("Yahoo's history page has changed, and cannot be read. Use `source=yahoo`.")
    try:
        name = f"The page for {symbol}"
        history = read_sheets(sheets_of_page(html, name), name, ReadOptions(symbol=symbol)).raw(symbol)
    except TickercastError as error:
        raise changed from error
    if not {"open", "high", "low", "close", "adj_close"} <= set(history.rows):
        raise changed
    return replace(history, rows=history.rows.sort_index(kind="stable"))
