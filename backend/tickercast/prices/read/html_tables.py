"""The tables in a web page or in Excel's XML. Many a download that is named .xls is one of these."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tickercast.prices.read.header import Rows
from tickercast.prices.read.table import Sheet, blocks_of

if TYPE_CHECKING:
    from bs4 import Tag

WIDEST = 1000
"""Columns that a cell may span or skip."""


def parse(text: str, parser: str = "lxml") -> "Tag":
    from bs4 import BeautifulSoup  # noqa: PLC0415 (slow to import)

    return BeautifulSoup(text, parser)


def text_in(tag: "Tag") -> str:
    return " ".join(tag.get_text(" ").split())


def tables_in(page: "Tag") -> list[Rows]:
    """The longest first."""
    for tooltip in page.select("th [role=tooltip]"):
        tooltip.extract()
    tables = [
        [_html_cells(row) for row in table.find_all("tr") if row.find_parent("table") is table]
        for table in page.find_all("table")
    ]
    return sorted(tables, key=len, reverse=True)


def sheets_of_page(text: str, name: str) -> Iterator[Sheet]:
    for rows in tables_in(parse(text))[:1]:
        yield Sheet(name, blocks_of(rows))


def sheets_of_spreadsheet_xml(text: str, name: str) -> Iterator[Sheet]:
    for sheet in parse(text[text.index("<") :], "lxml-xml").find_all("Worksheet"):
        rows = map(_excel_cells, sheet.find_all("Row"))
        yield Sheet(name, blocks_of(rows), str(sheet.get("ss:Name", "")), has_decimal_points=True)


def _html_cells(row: "Tag") -> list[str]:
    cells: list[str] = []
    for cell in row.find_all(["td", "th"], recursive=False):
        cells += [text_in(cell), *[""] * (_count(cell, "colspan") - 1)]
    return cells


def _excel_cells(row: "Tag") -> list[str]:
    cells: list[str] = []
    for cell in row.find_all("Cell", recursive=False):
        cells += [""] * (_count(cell, "ss:Index") - 1 - len(cells))
        value = cell.find("Data", recursive=False)
        cells += [text_in(value) if value else "", *[""] * _count(cell, "ss:MergeAcross")]
    return cells


def _count(cell: "Tag", attribute: str) -> int:
    text = str(cell.get(attribute, ""))
    return min(int(text[:9]), WIDEST) if text.isdecimal() else 0
