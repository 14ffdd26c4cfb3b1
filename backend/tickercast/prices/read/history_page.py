"""The table of prices on a web page, above all Yahoo's history page in its old form and its new one."""

import re
from dataclasses import replace
from pathlib import PurePath

from bs4 import BeautifulSoup, Tag

from tickercast.prices.calendars import calendar_for
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Repair
from tickercast.prices.read import read_rows
from tickercast.sources.source import ChangedFormError
from tickercast.support.errors import TickercastError

CONSENT_FORM = "form.consent-form"
MORE_TO_COME = "Loading more data"
MOST_TABLES = 5
_MARKET_NOTICE = "#quote-market-notice, [slot=marketTimeNotice]"
_HEADING = re.compile(r"(.+) \(([A-Z0-9^.&=-]+)\)")


class ConsentError(TickercastError):
    """Yahoo showed its cookie question in place of the page."""


def read_page(html: str | bytes, name: str, options: ReadOptions = ReadOptions()) -> History:
    """`name` is the file's, or whatever else messages should call the page."""
    page = BeautifulSoup(html, "lxml")
    symbol, company = _identity(page)
    symbol = options.symbol or symbol or PurePath(name).stem
    history = _read_table(page, name, replace(options, symbol=symbol))
    rows, repairs = history.rows.sort_index(kind="stable"), history.repairs

    notice = page.select_one(_MARKET_NOTICE)
    if notice and "market open" in notice.get_text(" ").lower():
        rows = rows[rows.index < history.clean().dates[-1]]
    text = page.get_text(" ")
    if MORE_TO_COME in text and len(rows):
        first = f"{rows.index[0]:%Y-%m-%d}"
        repairs += (Repair("missing", first, f"The page had not yet loaded its rows from before {first}."),)
    currency = re.search(r"Currency in (\w{3})\b", text)
    return replace(
        history,
        rows=rows,
        name=company,
        currency=currency[1] if currency else history.currency,
        calendar=calendar_for(symbol) if company and not options.symbol else "",
        repairs=repairs,
    )


def _read_table(page: BeautifulSoup, name: str, options: ReadOptions) -> History:
    """Class names are generated, so the table is simply the longest whose headers can be read."""
    reasons = []
    for cells in sorted(map(_cells, page.find_all("table")), key=len, reverse=True)[:MOST_TABLES]:
        try:
            return read_rows(cells, name, options).raw(options.symbol or "")
        except TickercastError as error:
            reasons.append(str(error))
    if page.select_one(CONSENT_FORM):
        raise ConsentError(
            f"{name} is Yahoo's cookie consent page, which has no prices. Answer it in a browser and save "
            "the history page that follows, or use `--source yahoo`."
        )
    raise ChangedFormError(reasons[0] if reasons else f"{name} has no table of prices.")


def _cells(table: Tag) -> list[list[str]]:
    for tooltip in table.select("th [role=tooltip]"):
        tooltip.extract()
    return [
        [" ".join(cell.get_text(" ").split()) for cell in row.find_all(["td", "th"], recursive=False)]
        for row in table.find_all("tr")
    ]


def _identity(page: BeautifulSoup) -> tuple[str, str]:
    """Yahoo heads its page "Tesla, Inc. (TSLA)". Elsewhere, what is in brackets could be anything."""
    headings = [
        tag.get_text(" ", strip=True) for tag in [*page.find_all("h1"), *page.find_all("title", limit=1)]
    ]
    named = next(filter(None, map(_HEADING.match, headings)), None)
    return (named[2], named[1]) if named and any("Yahoo" in heading for heading in headings) else ("", "")
