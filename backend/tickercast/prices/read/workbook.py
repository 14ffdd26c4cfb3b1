"""Read the sheets of an Excel or OpenDocument workbook, or of Excel's XML."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from tickercast.prices.messages import refusal
from tickercast.prices.read.inference import RULES
from tickercast.prices.read.table import Sheet, blocks_of

if TYPE_CHECKING:
    from bs4 import Tag

WIDEST = 1000
"""Columns that a cell in Excel's XML may span or skip."""
STRAY = RULES["strayCell"]


def sheets_of_workbook(file: IO[bytes], name: str) -> Iterator[Sheet]:
    with _opening(name):
        book = CalamineWorkbook.from_filelike(file)
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            yield Sheet(name, blocks_of(_rows(book, sheet.name, name)), sheet.name, has_decimal_points=True)


def check_sheets(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a damaged workbook, or a vast and nearly empty sheet, which calamine would fill in."""
    if archive.testzip():
        raise refusal("damaged", name=name)
    for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with archive.open(member) as xml:
            start = xml.read(4096)
            size = re.search(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"', start)
            if size and _area(*size.groups()) <= STRAY["leastArea"]:
                continue
            # The stated size also counts cells that are only formatted.
            filled = re.findall(
                rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)><[^/]', start + xml.read()
            )
        column = max(
            (letters for letters, _ in filled), key=lambda letters: (len(letters), letters), default=b"A"
        )
        row = max((digits for _, digits in filled), key=int, default=b"1")
        if _area(column, row) > max(STRAY["leastArea"], len(filled) / STRAY["filledShare"]):
            raise refusal("strayCell", name=name, cell=(column + row).decode())


def _area(column: bytes, row: bytes) -> int:
    """The number of cells from A1 to this one."""
    return int(row) * sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(column[::-1]))


def sheets_of_spreadsheet_xml(text: str, name: str) -> Iterator[Sheet]:
    from bs4 import BeautifulSoup  # noqa: PLC0415 (slow to import)

    for sheet in BeautifulSoup(text[text.index("<") :], "lxml-xml").find_all("Worksheet"):
        rows = map(_xml_cells, sheet.find_all("Row"))
        yield Sheet(name, blocks_of(rows), str(sheet.get("ss:Name", "")), has_decimal_points=True)


def _xml_cells(row: "Tag") -> list[str]:
    cells: list[str] = []
    for cell in row.find_all("Cell", recursive=False):
        cells += [""] * (_count(cell, "ss:Index") - 1 - len(cells))
        value = cell.find("Data", recursive=False)
        cells += [value.get_text().strip() if value else "", *[""] * _count(cell, "ss:MergeAcross")]
    return cells


def _count(cell: "Tag", attribute: str) -> int:
    text = str(cell.get(attribute, ""))
    return min(int(text[:9]), WIDEST) if text.isdecimal() else 0


def _rows(book: CalamineWorkbook, title: str, name: str) -> Iterator[list[str]]:
    with _opening(name):
        rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
    for row in rows:
        yield [_text_of(value) for value in row]


def _text_of(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise refusal("locked", name=name) from error
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        raise refusal("damaged", name=name) from error
