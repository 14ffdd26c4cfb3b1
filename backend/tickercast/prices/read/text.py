"""Split a text file into cells, whatever its encoding and separator."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import IO, TextIO

import pyarrow as pa

from tickercast.prices.messages import refusal
from tickercast.prices.read.dates import are_written_dates
from tickercast.prices.read.header import HEAD_ROWS, SAMPLE_ROWS, Rows
from tickercast.prices.read.numbers import are_numbers, matches
from tickercast.prices.read.pasted_page import table_in_page
from tickercast.prices.read.separated import are_well_quoted, split, strip_padding
from tickercast.prices.read.table import Block, Sheet, blocks_of, rows_of
from tickercast.prices.read.vocabulary import TERMS, VOCABULARY, key_of

SAMPLE_BYTES = 200_000
SEPARATORS = ("\t", ";", ",", "|", "  ", " ")
PIECE = 1_000_000
"""Characters that are split at once. No line of a table is as long as two."""
LINES_IN_A_CELL = 100
_INVISIBLE = "\x1c\x1d\x1e\x1f\x85\ufeff"
"""Python and JavaScript differ on which of these are spaces."""


def decoded(file: IO[bytes], start: bytes, encoding: str | None = None) -> TextIO:
    """Open a binary file as text.

    `start` is the file's first bytes. Its long runs of ASCII are cut, as digits would drown the letters. If
    that is all there is, none is left, which spares chardet loading its tables.
    """
    import chardet  # noqa: PLC0415 (slow to import, and frames, Parquet and the store need none)

    letters = re.sub(rb"\A[\t-~]++\Z|([\t-~]{8})[\t-~]+([\t-~]{8})", rb"\1\2", start)
    encoding = encoding or chardet.detect(letters, include_encodings=VOCABULARY["encodings"])["encoding"]
    try:
        return io.TextIOWrapper(file, encoding or "utf-8", errors="replace")
    except LookupError:
        raise refusal("noSuchEncoding", encoding=encoding) from None


def pieces_of(text: TextIO, name: str) -> Iterator[str]:
    """Runs of whole lines, cut outside quotes, each without its last line break."""
    rest = ""
    while more := text.read(PIECE):
        for character in _INVISIBLE:
            more = more.replace(character, " ")
        rest += more
        if len(more) == PIECE and (end := _last_break(rest)) >= 0:
            yield rest[:end]
            rest = rest[end + 1 :]
        elif len(rest) >= 2 * PIECE and "\n" not in rest:
            raise refusal("noTable", name=name)
    if rest:
        yield rest.removesuffix("\n")


def _last_break(text: str) -> int:
    end = last = text.rfind("\n")
    quotes = text.count('"', 0, end)
    for _ in range(LINES_IN_A_CELL):
        if quotes % 2 == 0 or end < 0:
            break
        earlier = text.rfind("\n", 0, end)
        end, quotes = earlier, quotes - text.count('"', earlier + 1, end)
    return end if end >= 0 and quotes % 2 == 0 else last


def sheet_of_text(pieces: Iterator[str], name: str) -> Sheet:
    first = next(pieces, "").removeprefix(" ")
    if table := table_in_page(first):
        first, pieces = table, ("\n".join(re.findall(".*\t.*", piece)) for piece in pieces)
    head = first.split("\n", HEAD_ROWS)[:HEAD_ROWS]
    with_digits = [line for line in head if re.search("[0-9]", line)]
    sample = [line[:2000] for line in with_digits[-SAMPLE_ROWS:] or head[:1]]
    pieces = chain([first], pieces)
    if all(re.fullmatch(r'"([^"]|"")*"\s*', line) for line in sample):
        # A spreadsheet took each line for one cell, and saved it in quotes.
        sample, pieces = list(map(_unquoted, sample)), map(_unquoted, pieces)
    separator = max(SEPARATORS, key=lambda candidate: _characters_in_values(sample, candidate))
    blocks = _without_cut_cell(_block_of(piece, separator, name) for piece in pieces)
    if separator.startswith(" "):
        blocks = blocks_of(_cut_ragged_rows(chain.from_iterable(map(rows_of, blocks)), sample, separator))
    return Sheet(name, blocks, has_decimal_points=separator == ",")


def _unquoted(lines: str) -> str:
    return re.sub(r'(?m)^"|"[^\S\n]*$', "", lines).replace('""', '"')


def _split_each(lines: list[str], separator: str) -> Rows:
    """The cells of those lines whose quotes fit this separator."""
    text, separator = strip_padding("\n".join(lines), separator)
    lines = text.split("\n")
    block = split("\n".join(compress(lines, are_well_quoted(lines, separator))), separator)
    return rows_of(block) if block else []


def _characters_in_values(sample: list[str], separator: str) -> int:
    """Score a separator by how much text it leaves in cells that are a number, a date or a header."""
    if not any(separator in line for line in sample):
        return 0
    rows = [row for row in _split_each(sample, separator) if len(row) > 1]
    if separator == "  " and rows:
        # It splits at tabs too, so it must not win by a double space in a title, which it would then cut.
        [(width, _)] = Counter(map(len, rows)).most_common(1)
        rows = [row for row in rows if len(row) == width]
    cells = [text.strip() for row in rows for text in row if not re.search('[";|\t]|,$', text.strip())]
    values = are_numbers(cells) | are_written_dates(cells)
    return sum(
        len(text) for text, is_value in zip(cells, values, strict=True) if is_value or _is_header(text)
    )


def _is_header(text: str) -> bool:
    return "," not in text and key_of(text) in TERMS


def _block_of(piece: str, separator: str, name: str) -> Block:
    """Split text into cells, and refuse quotes that are never closed or that swallow rows."""
    text, character = strip_padding(piece, separator)
    if '"' in text and not all(are_well_quoted([text], character)):
        raise refusal("strayQuote", name=name)
    block = split(text, character)
    if block is None:
        raise refusal("noTable", name=name)
    if '"' in text and len(block) <= text.count("\n"):
        swallowed = f"\n.*[0-9] ?[{separator}] ?[0-9]"
        if any(matches(cells.fill_null(""), swallowed).any() for cells in block.columns):
            raise refusal("strayQuote", name=name)
    return block


def _without_cut_cell(blocks: Iterator[Block]) -> Iterator[Block]:
    """Drop the last cell of a download that stops in mid-row."""
    block, earlier = next(blocks), []
    for following in blocks:
        yield block
        block, earlier = following, rows_of(block.slice(len(block) - 1))
    *earlier, last = earlier + rows_of(block.slice(max(0, len(block) - 2)))
    if earlier and any(earlier[-1]) and 1 < len(last) < len(earlier[-1]):
        block = pa.concat_tables(
            [block.slice(0, len(block) - 1), *blocks_of([last[:-1]])], promote_options="default"
        )
    yield block


def _cut_ragged_rows(rows: Iterable[list[str]], sample: list[str], separator: str) -> Iterator[list[str]]:
    """Cut a row of unusual length to its first cell, since spaces can't mark which cell is empty."""
    [(width, _)] = Counter(map(len, _split_each(sample, separator))).most_common(1)
    for row in rows:
        lacks_first_name = len(row) == width - 1 and not re.search("[0-9]", "".join(row))
        yield row if len(row) == width or lacks_first_name else row[:1]
