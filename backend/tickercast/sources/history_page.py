"""The table on Yahoo's history page, in its old form and its new one."""

import logging
import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup, Tag

from tickercast.errors import TickercastError
from tickercast.prices.calendars import calendar_for
from tickercast.prices.history import History
from tickercast.sources.source import ChangedFormError

log = logging.getLogger(__name__)

CONSENT_FORM = "form.consent-form"
MORE_TO_COME = "Loading more data"
_HEADERS = ("date", "open", "high", "low", "close", "adj close", "volume")
_MARKET_NOTICE = "#quote-market-notice, [slot=marketTimeNotice]"


class ConsentError(TickercastError):
    """Yahoo showed its cookie question in place of the page."""


def read_page(html: str | bytes, fallback_symbol: str) -> History:
    page = BeautifulSoup(html, "lxml")
    table, headers = _find_table(page)
    lines = [[cell.get_text(" ", strip=True) for cell in _cells(row)] for row in table.find_all("tr")]
    rows = _rows(lines, headers)
    notice = page.select_one(_MARKET_NOTICE)
    if notice and "market open" in notice.get_text(" ").lower():
        rows = rows.iloc[:-1]
    table.decompose()
    text = page.get_text(" ")
    symbol, name = _identity(page, fallback_symbol)
    if MORE_TO_COME in text:
        log.warning("%s: the page had not loaded all its rows, so older prices are missing.", symbol)
    currency = re.search(r"Currency in (\w{3})\b", text)
    return History(symbol, rows, name, currency[1] if currency else "", calendar_for(symbol), "yahoo-page")


def _find_table(page: BeautifulSoup) -> tuple[Tag, list[str]]:
    """Class names are generated, so the table is known by how its headers start."""
    for table in page.find_all("table"):
        titles = [" ".join(cell.get_text(" ").lower().split()) for cell in table.find_all("th")]
        headers = [next((known for known in _HEADERS if title.startswith(known)), "") for title in titles]
        if sorted(filter(None, headers)) == sorted(_HEADERS):
            return table, headers
    if page.select_one(CONSENT_FORM):
        raise ConsentError(
            "This is Yahoo's cookie consent page, which has no prices. Answer it in a browser and save "
            "the history page that follows, or use `--source yahoo`."
        )
    raise _changed("it has no table of Date, Open, High, Low, Close, Adj Close and Volume")


def _cells(row: Tag) -> list[Tag]:
    return [cell for cell in row.children if isinstance(cell, Tag) and cell.name == "td"]


def _rows(lines: list[list[str]], headers: list[str]) -> pd.DataFrame:
    cells = pd.DataFrame([line for line in lines if len(line) == len(headers)], columns=headers, dtype=str)
    numbers = cells[list(_HEADERS[1:])].apply(lambda column: column.str.replace(",", ""))
    try:
        rows = numbers.mask(numbers.isin(["-", "--", "", "N/A", "null"])).astype(float)
    except ValueError as error:
        raise _changed("its table holds something other than numbers") from error
    rows = rows.rename(columns={"adj close": "adj_close"}).set_index(_dates(cells["date"].tolist()))
    rows["split"] = np.nan
    for line in lines:
        ratio = len(line) == 2 and re.match(r"([\d.]+)\s*[:/]\s*([\d.]+)\s*Stock Split", line[1])
        if ratio and float(ratio[2]):
            rows.loc[rows.index == _dates(line[:1])[0], "split"] = float(ratio[1]) / float(ratio[2])
    return rows[rows["close"].notna()].sort_index()


def _dates(texts: list[str]) -> pd.DatetimeIndex:
    """The American site writes Jul 3, 2023, and the other English ones 3 Jul 2023 or 4 Sept 2023."""
    short = [re.sub(r"([A-Za-z]{3})[a-z.]*", r"\1", text).replace(",", "") for text in texts]
    form = "%d %b %Y" if short and short[0][:1].isdigit() else "%b %d %Y"
    try:
        return pd.DatetimeIndex(pd.to_datetime(short, format=form), name="date")
    except ValueError as error:
        raise _changed("its dates cannot be read") from error


def _identity(page: BeautifulSoup, fallback_symbol: str) -> tuple[str, str]:
    """The symbol and the name, from a heading such as "Tesla, Inc. (TSLA)" or else the page's address."""
    for heading in [*page.find_all("h1"), *page.find_all("title", limit=1)]:
        if named := re.match(r"(.+) \(([A-Z0-9^.&=-]+)\)", heading.get_text(" ", strip=True)):
            return named[2], named[1]
    link = page.select_one("link[rel=canonical]")
    address = re.search(r"/quote/([^/?]+)", str(link["href"])) if link and link.has_attr("href") else None
    return unquote(address[1]) if address else fallback_symbol, ""


def _changed(reason: str) -> ChangedFormError:
    return ChangedFormError(
        f"This is not Yahoo's history page, or the page has changed: {reason}. Try `--source yahoo`."
    )
