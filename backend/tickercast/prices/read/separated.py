"""Split text into cells at one separator."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tickercast.prices.read.table import Block

MOST_CELLS = 50_000_000
"""In one piece of text. More come only of one very long line among many short ones."""


def strip_padding(text: str, separator: str) -> tuple[str, str]:
    """The text without the spaces that pad its cells, and the one character that then separates them."""
    if separator.startswith(" "):
        text = "\n".join(line.strip() for line in text.split("\n"))
        if separator == "  ":
            return re.sub(" {2,}", "\t", text), "\t"
        return re.sub(r"(?i)\b(adj\.?) ", r"\1_", re.sub(" +", " ", text)), " "
    if ' "' in text or '\t"' in text:
        text = re.sub(f'(?m)(^|[{separator}])[^\\S\n{separator}]+"', r'\1"', text)
    if '" ' in text or '"\t' in text:
        text = re.sub(f'(?m)"[^\\S\n{separator}]+(?=[{separator}]|$)', '"', text)
    return text, separator


def are_well_quoted(texts: list[str], separator: str) -> list[bool]:
    """Whether, in each text, every quote that opens a cell also closes it."""
    cell = f'(?:"(?:[^"]|"")*"|[^"{separator}\n][^{separator}\n]*)?'
    found = pc.match_substring_regex(pa.array(texts, pa.string()), f"^{cell}(?:[{separator}\n]{cell})*$")
    return list(found.to_pylist())


def split(text: str, separator: str) -> Block | None:
    """Split text into columns.

    None if it is too ragged for a table. Arrow takes rows of one length, so it gets each in turn.
    """
    middle = text.rfind("\n", 0, len(text) // 2) + 1
    line = text[middle : end if (end := text.find("\n", middle)) >= 0 else None]
    width = re.sub('"[^"]*"', "", line).count(separator) + 1
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parsed(rows: str, width: int) -> Block:
        names, data = list(map(str, range(width))), f"{rows}\n".encode()
        return csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    if len(text) * width > MOST_CELLS and text.count("\n") * width > MOST_CELLS:
        return None
    usual = parsed(text, width)
    if not others:
        return usual
    places = [place for rows in others.values() for place in rows]
    count = len(usual) + len(places)
    if count * max(others) > MOST_CELLS:
        return None
    blocks = [usual, *(parsed("\n".join(rows.values()), width) for width, rows in others.items())]
    order = np.argsort(np.append(np.delete(np.arange(count), places), places), kind="stable")
    return pa.concat_tables(blocks, promote_options="default").take(order)
