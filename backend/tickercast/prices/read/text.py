"""A text file's rows of cells, whatever its encoding and separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, compress, filterfalse, islice
from typing import BinaryIO, TextIO

import chardet

from tickercast.prices.messages import refusal
from tickercast.prices.read.dates import is_written_date
from tickercast.prices.read.header import HEAD_ROWS, SAMPLE_ROWS
from tickercast.prices.read.numbers import are_numbers
from tickercast.prices.read.page import PAGE_LINES, table_in_page
from tickercast.prices.read.words import TERMS, VOCABULARY, key_of

SAMPLE_BYTES = 65536
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", *VOCABULARY["encodings"])
"""A file of digits says little of its encoding, so the choice is kept short."""
SEPARATORS = ("\t", ";", ",", "|", "  ", " ")
LONGEST_LINE = 2_000_000
_INVISIBLE = re.compile("[\x1c-\x1f\x85\ufeff]")
"""Python and JavaScript differ on which of these are spaces."""


def decoded(file: BinaryIO, start: bytes) -> TextIO:
    plain = "cp1252" if file.seekable() else "utf-8"  # the rest of a pipe could not be looked at
    found = chardet.detect(
        _telling_lines(file, start), include_encodings=ENCODINGS, empty_input_encoding=plain
    )
    return io.TextIOWrapper(file, found["encoding"] or "utf-8", errors="replace")


def _telling_lines(file: BinaryIO, start: bytes) -> bytes:
    """The first few with a letter that isn't ASCII, however far down. Many more digits would drown them."""
    if b"\0" in start[:200]:  # UTF-16, whose lines cannot be told apart yet
        return start
    if _is_plain(start) and file.seekable():
        start = next(filterfalse(_is_plain, iter(partial(file.read, SAMPLE_BYTES), b"")), b"")
        file.seek(0)
    telling = filterfalse(_is_plain, start.splitlines(keepends=True))
    return b"".join(islice(telling, 3))


def _is_plain(data: bytes) -> bool:
    """chardet prefers letters to signs, and would read every £ as Ł."""
    return data.isascii() or data.translate(None, "£¥€\u00a0".encode("cp1252")).isascii()


def rows_of_text(text: TextIO, name: str) -> Iterator[list[str]]:
    lines: Iterator[str] = map(partial(_INVISIBLE.sub, " "), iter(partial(text.readline, LONGEST_LINE), ""))
    page = []
    for line in islice(lines, PAGE_LINES):
        if len(line) == LONGEST_LINE:
            raise refusal("noTable", name=name)
        page.append(line)
    lines = table_in_page(page, lines)
    head = list(islice(lines, HEAD_ROWS))
    with_digits = [line for line in head if re.search("[0-9]", line)]
    sample = [line[:2000].rstrip("\n") for line in with_digits[-SAMPLE_ROWS:] or head[:1]]
    lines = chain(head, lines)
    if sample and all(re.fullmatch(r'"([^"]|"")*"\s*', line) for line in sample):
        # A spreadsheet took each line for one cell, and saved it in quotes.
        sample, lines = list(map(_unquoted, sample)), map(_unquoted, lines)
    separator = max(SEPARATORS, key=lambda candidate: _characters_in_values(sample, candidate))
    rows = _checked(_split(lines, separator), separator, name)
    return _aligned(rows, sample, separator) if separator.startswith(" ") else rows


def _unquoted(line: str) -> str:
    return re.sub(r'^"|"\s*$', "", line).replace('""', '"')


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == "  ":
        lines, separator = (re.sub(" {2,}", "\t", line.strip()) for line in lines), "\t"
    elif separator == " ":
        lines = (re.sub(r"(?i)\b(adj\.?) ", r"\1_", re.sub(" +", " ", line.strip())) for line in lines)
    else:
        padding = re.compile(f'"[^\\S\n{separator}]+(?=[{separator}]|$)')
        lines = (padding.sub('"', line) if '"' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)


def _split_each(lines: list[str], separator: str) -> Iterator[list[str]]:
    """Those whose quotes fit this separator."""
    for line in lines:
        with suppress(csv.Error):
            yield from _split([line], separator)


def _characters_in_values(sample: list[str], separator: str) -> int:
    """The right separator leaves the most text in cells that are wholly a number, a date or a header."""
    rows = [row for row in _split_each(sample, separator) if len(row) > 1]
    cells = [text.strip() for row in rows for text in row if not re.search('[";|\t]|,$', text.strip())]
    numbers = are_numbers(cells)
    known = (
        number or is_written_date(text) or _is_header(text)
        for text, number in zip(cells, numbers, strict=True)
    )
    return sum(map(len, compress(cells, known)))


def _is_header(text: str) -> bool:
    return "," not in text and key_of(text) in TERMS


def _checked(rows: Iterator[list[str]], separator: str, name: str) -> Iterator[list[str]]:
    """Refuse quotes that swallow rows, and drop the last cell of a download that stops in mid-row."""
    swallowed = re.compile(f"\n.*[0-9] ?[{separator}] ?[0-9]").search
    width, last = 0, None
    try:
        for row in rows:
            if last is not None:
                width = len(last)
                yield last
            if "\n" in "".join(row) and any(map(swallowed, row)):
                raise csv.Error
            last = row
    except csv.Error as error:
        raise refusal("strayQuote", name=name) from error
    if last is not None:
        yield last[:-1] if 1 < len(last) < width else last


def _aligned(rows: Iterator[list[str]], sample: list[str], separator: str) -> Iterator[list[str]]:
    """Spaces can't mark an empty cell, so in a row of another length only the first cell's place is known."""
    [(width, _)] = Counter(map(len, _split_each(sample, separator))).most_common(1)
    for row in rows:
        lacks_first_name = len(row) == width - 1 and not re.search("[0-9]", "".join(row))
        yield row if len(row) == width or lacks_first_name else row[:1]
