"""The table of prices on a web page, above all Yahoo's history page in its old form and its new one."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from tickercast.prices.calendars import calendar_for
from tickercast.prices.history import History
from tickercast.prices.options import ReadOptions
from tickercast.prices.prices import Repair
from tickercast.prices.read import read_rows
from tickercast.prices.read.html_tables import parse, tables_in, text_in
from tickercast.prices.read.tickers import symbol_of_file
from tickercast.support.errors import TickercastError

if TYPE_CHECKING:
    from bs4 import Tag

CONSENT_FORM = "form.consent-form"
MORE_TO_COME = "Loading more data"
MOST_TABLES = 5
_MARKET_NOTICE = "#quote-market-notice, [slot=marketTimeNotice]"
_HEADING = re.compile(r"(.+) \(([A-Z0-9^.&=-]+)\)")


class ConsentError(TickercastError):
    """Yahoo showed its cookie question in place of the page."""


class NoTableError(TickercastError):
    """The page has no table of prices that can be read."""


def read_page(html: str, name: str, options: ReadOptions = ReadOptions()) -> History:
    """Read the prices in Yahoo's history page.

    `name` is the file's, or whatever else messages should call the page.
    """
    page = parse(html)
    symbol, company = _identity(page)
    symbol = options.symbol or symbol or symbol_of_file(name)
    history = _read_table(page, name, replace(options, symbol=symbol))
    rows, repairs = history.rows.sort_index(kind="stable"), history.repairs

    notice = page.select_one(_MARKET_NOTICE)
    if notice and "market open" in text_in(notice).lower():
        rows = rows[rows.index < history.clean().dates[-1]]
    text = text_in(page)
    if MORE_TO_COME in text and len(rows):
        first = f"{rows.index[0]:%Y-%m-%d}"
        repairs += (Repair("missing", first, f"The page had not yet loaded its rows from before {first}."),)
    currency = re.search(r"Currency in (\w{3})\b", text)
    return replace(history, rows=rows, repairs=repairs).with_security(
        name=company,
        currency=currency[1] if currency else history.security.currency,
        exchange=calendar_for(symbol) if company and not options.symbol else "",
    )


def _read_table(page: "Tag", name: str, options: ReadOptions) -> History:
    """Class names are generated, so the table is simply the longest whose headers can be read."""
    reasons = []
    for cells in tables_in(page)[:MOST_TABLES]:
        try:
            return read_rows(cells, name, options).raw(options.symbol or "")
        except TickercastError as error:
            reasons.append(str(error))
    if page.select_one(CONSENT_FORM):
        raise ConsentError(
            f"{name} is Yahoo's cookie consent page, which has no prices. Answer it in a browser and save "
            "the history page that follows, or fetch the symbol with `source=yahoo`."
        )
    raise NoTableError(reasons[0] if reasons else f"{name} has no table of prices.")


def _identity(page: "Tag") -> tuple[str, str]:
    """Yahoo heads its page "Tesla, Inc. (TSLA)". Elsewhere, what is in brackets could be anything."""
    headings = [text_in(tag) for tag in [*page.find_all("h1"), *page.find_all("title", limit=1)]]
    named = next(filter(None, map(_HEADING.match, headings)), None)
    return (named[2], named[1]) if named and any("Yahoo" in heading for heading in headings) else ("", "")
