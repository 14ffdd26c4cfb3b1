"""Find the tables in a web page, such as Yahoo's history page.

Many a download that is named .xls is one too.
"""

import re
from collections import defaultdict
from typing import Any

from bs4 import BeautifulSoup, Tag

from tickercast.prices.calendars import calendar_for
from tickercast.prices.messages import refusal, repair_for
from tickercast.prices.read.facts import facts_in_titles
from tickercast.prices.read.header import Rows
from tickercast.prices.read.table import Sheet, blocks_of
from tickercast.prices.read.vocabulary import VOCABULARY

YAHOO = VOCABULARY["yahooPage"]
WIDEST = 1000
"""Columns that a cell may span."""
DEEPEST = 1000
"""Elements inside one another. Browsers stop at about half as many."""
MOST_TABLES = 10


class _Page(BeautifulSoup):
    def handle_starttag(self, *args: Any, **keywords: Any) -> Tag | None:
        if len(self.tagStack) > DEEPEST:
            raise RecursionError
        return super().handle_starttag(*args, **keywords)


def sheets_of_page(html: str, name: str) -> list[Sheet]:
    """Give a page's longest tables, those with most figures first. The first that holds prices is meant."""
    try:
        page = _Page(html, "lxml")
    except RecursionError:
        raise refusal("tooDeep", name=name) from None
    tables = sorted(_tables_in(page), key=lambda rows: -sum(map(_has_digits, rows)))
    if not tables and page.find("form", class_=YAHOO["consentForm"]):
        raise refusal("consentPage", name=name)
    text = _text_in(page)
    titles = [
        _text_in(tag) for tag in [*page.find_all(["h1", "h2", "caption"]), *page.find_all("title", limit=1)]
    ]
    facts = [("currency", unit) for unit in re.findall(r"Currency in (\w{3})\b", text)]
    symbol = ""
    # Yahoo heads its page "Tesla, Inc. (TSLA)". Elsewhere, what is in brackets could be anything.
    heading = next(filter(None, (re.match(YAHOO["heading"], title) for title in titles)), None)
    if heading and any("Yahoo" in title for title in titles):
        symbol = heading[2]
        facts += [("name", heading[1]), ("exchange", calendar_for(symbol))]
        notice = page.find(lambda tag: _has_attribute(tag, YAHOO["marketNotice"]))
        if notice and "market open" in _text_in(notice).lower():
            tables = list(map(_without_newest_bar, tables))
    facts += facts_in_titles([title] for title in titles)
    notes = (repair_for("partlyLoaded"),) if YAHOO["moreToCome"] in text else ()
    return [
        Sheet(name, blocks_of(rows), symbol=symbol, facts=facts, notes=notes, is_fallback=at > 0)
        for at, rows in enumerate(tables)
    ]


def _tables_in(page: Tag) -> list[Rows]:
    """The cells of the longest tables. A row belongs to the innermost table around it."""
    tables: dict[int, list[Tag]] = defaultdict(list)
    for row in page.find_all("tr"):
        if table := next((parent for parent in row.parents if parent.name == "table"), None):
            tables[id(table)].append(row)
    longest = sorted(tables.values(), key=len, reverse=True)[:MOST_TABLES]
    return [list(map(_cells_in, rows)) for rows in longest]


def _cells_in(row: Tag) -> list[str]:
    cells: list[str] = []
    for cell in row.children:
        if isinstance(cell, Tag) and cell.name in ("td", "th"):
            for hidden in [
                tag
                for tag in cell.descendants
                if isinstance(tag, Tag) and _has_attribute(tag, VOCABULARY["hiddenMarkup"])
            ]:
                hidden.extract()
            span = re.match("[0-9]{1,9}", str(cell.get("colspan", "")))
            cells += [_text_in(cell), *[""] * (min(int(span[0]), WIDEST) - 1 if span else 0)]
    return cells


def _without_newest_bar(rows: Rows) -> Rows:
    """Drop Yahoo's top row of prices, which is the day so far. A dividend's row may stand above it."""
    newest = next((row for row in rows[1:] if all(row) and len(row) == len(rows[0])), None)
    return [row for row in rows if row is not newest]


def _has_attribute(tag: Tag, pattern: str) -> bool:
    return any(re.search(pattern, f"{key}={' '.join(tag.get_attribute_list(key))}") for key in tag.attrs)


def _has_digits(row: list[str]) -> bool:
    return bool(re.search("[0-9]", "".join(row)))


def _text_in(tag: Tag) -> str:
    return " ".join(tag.get_text(" ").split())
