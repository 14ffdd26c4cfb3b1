"""The sheets of an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from tickercast.prices.messages import refusal
from tickercast.prices.read.table import Sheet, blocks_of


def sheets_of_workbook(file: IO[bytes], name: str) -> Iterator[Sheet]:
    with _opening(name):
        book = CalamineWorkbook.from_filelike(file)
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            yield Sheet(name, blocks_of(_rows(book, sheet.name, name)), sheet.name, has_decimal_points=True)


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
