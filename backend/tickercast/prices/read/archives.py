"""Unpack a gzip or zip archive. One that unpacks past the limit is refused before any is read."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, cast

from tickercast.prices.messages import refusal
from tickercast.prices.read.inference import RULES
from tickercast.prices.read.vocabulary import VOCABULARY

MOST_BYTES = 2 * 1024**3
LIMIT = "2 GB"
PACKING = RULES["tightestPacking"]


def gunzipped(file: IO[bytes], name: str) -> IO[bytes]:
    """Unpack a gzip file and measure it, since the size that it states is only modulo 4 GB."""
    size = file.seek(0, 2)
    file.seek(0)
    unpacked = gzip.GzipFile(mode="rb", fileobj=file)
    with unpacking(name):
        while unpacked.read(1024**2) and unpacked.tell() <= MOST_BYTES:
            expected = unpacked.tell() * size / file.tell()
            if unpacked.tell() > PACKING["fromBytes"] and expected > 1.25 * MOST_BYTES:
                raise refusal("unpacksTooLarge", name=name, limit=LIMIT)
    _check_size(unpacked.tell(), size, name)
    unpacked.seek(0)
    return cast(IO[bytes], unpacked)


def open_zip(file: IO[bytes], name: str) -> zipfile.ZipFile:
    with unpacking(name):
        archive = zipfile.ZipFile(file)
    _check_size(sum(member.file_size for member in archive.infolist()), file.seek(0, 2), name)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise refusal("locked", name=name)
    return archive


def _check_size(unpacked: int, packed: int, name: str) -> None:
    """Refuse an archive that is too large, or packed so tightly that it must be filler."""
    if unpacked > MOST_BYTES:
        raise refusal("unpacksTooLarge", name=name, limit=LIMIT)
    if unpacked > max(PACKING["fromBytes"], PACKING["ratio"] * packed):
        raise refusal("repetitive", name=name)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not set(VOCABULARY["workbookParts"]).isdisjoint(archive.namelist())


def members_of(archive: zipfile.ZipFile) -> Iterator[tuple[IO[bytes], str]]:
    """Open a zip's files, with their names. Folders and hidden files, such as macOS adds, are skipped."""
    for member in archive.infolist():
        if not re.search(r"(^|/)\.[^/]*$|/$", member.filename):
            yield archive.open(member), PurePosixPath(member.filename).name


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise refusal("damaged", name=name) from error
    except NotImplementedError as error:
        raise refusal("wrongKind", name=name, kind="packed in an unusual way. Unpack it first") from error
