"""An xlsx workbook's sheets, as rows of text cells."""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tickercast.prices.messages import refusal


def is_workbook(path: Path, most_bytes: int) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise refusal("tooLarge", name=path.name, limit="2 GB")
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile as error:
        raise refusal("damaged", name=path.name) from error


def sheets_of(path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    from openpyxl import load_workbook

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        except Exception as error:  # a damaged workbook raises whatever its zip or XML parser does
            raise refusal("damaged", name=path.name) from error
        for sheet in sheets:
            yield sheet.title, _rows(sheet, path.name)


def _rows(sheet: Any, name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    try:
        for row in sheet.values:
            yield ["" if value is None else str(value) for value in row]
    except Exception as error:
        raise refusal("damaged", name=name) from error
