"""Any file's sheets of text cells. Its first bytes tell its kind, whatever its name."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

from tickercast.prices.messages import refusal
from tickercast.prices.read import archives
from tickercast.prices.read.html_tables import sheets_of_page, sheets_of_spreadsheet_xml
from tickercast.prices.read.json_tables import sheets_of_json
from tickercast.prices.read.table import Sheet
from tickercast.prices.read.text import SAMPLE_BYTES, decoded, pieces_of, sheet_of_text
from tickercast.prices.read.vocabulary import VOCABULARY
from tickercast.prices.read.workbook import sheets_of_workbook

SIGNATURE_BYTES = 4096
LARGEST_DOCUMENT = 200 * 1024**2
"""JSON and markup are parsed whole, and then take ten times their size."""
DEEPEST_ARCHIVE = 2
_DOCUMENT_READERS = {
    "json": sheets_of_json,
    "spreadsheetXml": sheets_of_spreadsheet_xml,
    "page": sheets_of_page,
}


def sheets_of(source: Any, name: str, encoding: str | None, depth: int = 0) -> Iterator[Sheet]:
    """The tables in a file of any kind.

    `source` is a binary file. Each sheet must be read before the next is asked for.
    """
    file = io.BufferedReader(source, SAMPLE_BYTES)
    start = file.peek(SAMPLE_BYTES)
    signature = start[:SIGNATURE_BYTES].decode("latin-1")
    if kind := _kind_of(signature, "kinds"):
        if depth > DEEPEST_ARCHIVE:
            raise refusal("wrongKind", name=name, kind="an archive inside archives. Unpack it first")
        whole = file if file.seekable() else io.BytesIO(file.read(archives.MOST_BYTES))
        yield from _sheets_of_packed(whole, kind, name, encoding, depth)
        return
    for pattern, words in VOCABULARY["otherKinds"]:
        if re.search(pattern, signature):
            if not depth:
                raise refusal("wrongKind", name=name, kind=words)
            yield Sheet(name, [])
            return
    with decoded(file, start, encoding) as text:
        if kind := kind_of_text(start[:SIGNATURE_BYTES].decode(text.encoding, "replace")):
            if len(document := text.read(LARGEST_DOCUMENT + 1)) > LARGEST_DOCUMENT:
                raise refusal("tooLarge", name=name, limit="200 MB for JSON or a page")
            yield from _DOCUMENT_READERS[kind](document, name)
        else:
            yield sheet_of_text(pieces_of(text, name), name)


def kind_of_text(start: str) -> str | None:
    """The kind of document that starts like this, or None for a plain table."""
    return _kind_of(start.lstrip("\ufeff").lower(), "textKinds")


def _kind_of(start: str, kinds: str) -> str | None:
    return next((kind for kind, pattern in VOCABULARY[kinds].items() if re.search(pattern, start)), None)


def _sheets_of_packed(
    file: IO[bytes], kind: str, name: str, encoding: str | None, depth: int
) -> Iterator[Sheet]:
    if kind == "gzip":
        yield from sheets_of(archives.gunzipped(file, name), name, encoding, depth + 1)
    elif kind == "zip" and not archives.is_workbook(archive := archives.open_zip(file, name)):
        for member, its_name in archives.members_of(archive):
            yield from sheets_of(member, its_name, encoding, depth + 1)
    else:
        file.seek(0)
        yield from sheets_of_workbook(file, name)
