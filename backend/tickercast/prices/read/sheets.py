"""Turn any file into sheets of text cells. Its first bytes tell its kind, whatever its name."""

import io
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, TextIO

import pyarrow.parquet as pq

from tickercast.prices.messages import refusal
from tickercast.prices.read import archives
from tickercast.prices.read.frames import sheet_of_frame
from tickercast.prices.read.json_tables import sheets_of_json
from tickercast.prices.read.parquet import reading_parquet
from tickercast.prices.read.table import Sheet
from tickercast.prices.read.text import SAMPLE_BYTES, decoded, pieces_of, sheet_of_text
from tickercast.prices.read.vocabulary import VOCABULARY
from tickercast.prices.read.workbook import check_sheets, sheets_of_spreadsheet_xml, sheets_of_workbook

SIGNATURE_BYTES = 4096
DOCUMENT_MEGABYTES = {"json": 200, "spreadsheetXml": 200, "page": 50}
"""These are parsed whole, and then take many times their size."""
DEEPEST_ARCHIVE = 2


@contextmanager
def opened(path: Path) -> Iterator["io.BufferedReader[io.FileIO]"]:
    """Open a file, and refuse one that is too large or turns out to be a damaged archive."""
    if path.stat().st_size > archives.MOST_BYTES:
        raise refusal("tooLarge", name=path.name, limit=archives.LIMIT)
    with io.BufferedReader(io.FileIO(path)) as file, archives.unpacking(path.name):
        yield file


def is_parquet(file: "io.BufferedReader[io.FileIO]") -> bool:
    return file.peek().startswith(b"PAR1")


def sheets_of_file(path: Path, encoding: str | None, most_rows: int) -> Generator[Sheet]:
    """The tables in a file that is small enough to be read as text, even if it is Parquet."""
    with opened(path) as file:
        if not is_parquet(file):
            yield from sheets_in(file, path.name, encoding)
            return
    with reading_parquet(path), pq.ParquetFile(path) as parquet:
        frames = [batch.to_pandas() for batch in islice(parquet.iter_batches(most_rows), 1)]
    yield from (sheet_of_frame(frame, path.name) for frame in frames)


def sheets_in(source: Any, name: str, encoding: str | None, depth: int = 0) -> Iterator[Sheet]:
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
        if kind := _kind_of(
            start[:SIGNATURE_BYTES].decode(text.encoding, "replace").lstrip("\ufeff").lower(), "textKinds"
        ):
            yield from _sheets_of_document(text, kind, name)
        else:
            yield sheet_of_text(pieces_of(text, name), name)


def _sheets_of_document(text: TextIO, kind: str, name: str) -> Iterable[Sheet]:
    largest = DOCUMENT_MEGABYTES[kind] * 1024**2
    if len(document := text.read(largest + 1)) > largest:
        raise refusal("tooLarge", name=name, limit=f"{DOCUMENT_MEGABYTES[kind]} MB for its kind")
    if kind == "page":
        from tickercast.prices.read.html_tables import sheets_of_page  # noqa: PLC0415 (slow to import)

        return sheets_of_page(document, name)
    return (sheets_of_json if kind == "json" else sheets_of_spreadsheet_xml)(document, name)


def _kind_of(start: str, kinds: str) -> str | None:
    return next((kind for kind, pattern in VOCABULARY[kinds].items() if re.search(pattern, start)), None)


def _sheets_of_packed(
    file: IO[bytes], kind: str, name: str, encoding: str | None, depth: int
) -> Iterator[Sheet]:
    if kind == "gzip":
        yield from sheets_in(archives.gunzipped(file, name), name, encoding, depth + 1)
    elif kind == "zip" and not archives.is_workbook(archive := archives.open_zip(file, name)):
        for member, its_name in archives.members_of(archive):
            yield from sheets_in(member, its_name, encoding, depth + 1)
    else:
        if kind == "zip":
            check_sheets(archive, name)
        file.seek(0)
        yield from sheets_of_workbook(file, name)
