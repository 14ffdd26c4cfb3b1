"""The tables in a web page or in Excel's XML. Many a download that is named .xls is one of these."""

from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree  # type: ignore[import-untyped]

from tickercast.prices.messages import refusal
from tickercast.prices.read.header import Rows
from tickercast.prices.read.table import Sheet, blocks_of

Element: TypeAlias = etree._Element
WIDEST = 1000
"""Columns that a cell may span or skip."""
_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"


def parse_page(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    return etree.fromstring(f"{text}<p>".encode(), parser)  # so that an empty page has a root too


def text_in(element: Element) -> str:
    return " ".join(" ".join(map(str, element.itertext())).split())


def tables_in(page: Element) -> list[Rows]:
    """The longest first."""
    etree.strip_elements(page, "script", "style", with_tail=False)
    for tooltip in page.findall(".//th//*[@role='tooltip']"):
        tooltip.clear(keep_tail=True)
    tables = [
        [_html_cells(row) for row in table.iter("tr") if next(row.iterancestors("table")) is table]
        for table in page.iter("table")
    ]
    return sorted(tables, key=len, reverse=True)


def sheets_of_page(text: str, name: str) -> Iterator[Sheet]:
    for rows in tables_in(parse_page(text))[:1]:
        yield Sheet(name, blocks_of(rows))


def sheets_of_spreadsheet_xml(text: str, name: str) -> Iterator[Sheet]:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)  # vendors leave & bare
    book = etree.fromstring(text[text.index("<") :].encode(), parser)
    if book is None:
        raise refusal("damaged", name=name)
    for sheet in book.iter(f"{_EXCEL}Worksheet"):
        rows = map(_excel_cells, sheet.iter(f"{_EXCEL}Row"))
        yield Sheet(name, blocks_of(rows), sheet.get(f"{_EXCEL}Name", ""), has_decimal_points=True)


def _html_cells(row: Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren("td", "th"):
        cells += [text_in(cell), *[""] * (_count(cell, "colspan") - 1)]
    return cells


def _excel_cells(row: Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren(f"{_EXCEL}Cell"):
        cells += [""] * (_count(cell, f"{_EXCEL}Index") - 1 - len(cells))
        cells += [cell.findtext(f"{_EXCEL}Data", ""), *[""] * _count(cell, f"{_EXCEL}MergeAcross")]
    return cells


def _count(cell: Element, attribute: str) -> int:
    text = cell.get(attribute, "")
    return min(int(text[:9]), WIDEST) if text.isdecimal() else 0
