"""Which rows belong to which symbol."""

import re
import unicodedata
from collections.abc import Iterator
from typing import SupportsInt

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.prices.read.numbers import Cells
from tickercast.prices.read.words import VOCABULARY
from tickercast.support.arrays import Ints


def text_at(cells: Cells, row: SupportsInt) -> str:
    value = cells[int(row)].as_py()
    return "" if value is None else str(value).strip()


def symbol_in(text: str) -> str:
    """Without the marks that keep a spreadsheet from reading '000001 as a number."""
    return re.sub(r"""^(?:'|=")|"$""", "", unicodedata.normalize("NFKC", text).strip())


def rows_by_symbol(labels: dict[str, Cells], rows: Ints, default: str) -> Iterator[tuple[str, Ints]]:
    """In order of first appearance. A row with an empty symbol continues the one above it."""
    symbols, codes = _distinct(labels.get("symbol"), rows)
    written = np.array([bool(symbol) for symbol in symbols], bool)[codes]
    codes = codes[np.maximum.accumulate(np.where(written, np.arange(len(rows)), 0))]
    kinds, series = _distinct(labels.get("series"), rows)
    order = np.argsort(codes, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(rows) else []:
        symbol = symbols[codes[own[0]]] or default
        present = [0] if len(kinds) == 1 else list(dict.fromkeys(series[own].tolist()))
        main = [kind for kind in present if not re.fullmatch(VOCABULARY["sideSeries"], kinds[kind])]
        if len(main) == len(present) or len(present) == 1:
            yield symbol, rows[own]
        elif main:  # India lists block deals and bonds under the symbol of the shares
            yield symbol, rows[own[np.isin(series[own], main)]]
        else:
            yield from ((f"{symbol}-{kinds[kind]}", rows[own[series[own] == kind]]) for kind in present)


def _distinct(cells: Cells | None, rows: Ints) -> tuple[list[str], Ints]:
    """The texts in these rows, and which each row has. Letter case makes no difference."""
    if cells is None:
        return [""], np.zeros(len(rows), np.int32)
    cells = cells.take(rows)
    distinct = cells.unique()
    texts = [symbol_in(text) for text in distinct.cast(pa.string()).fill_null("").to_pylist()]
    firsts: dict[str, int] = {}
    codes = np.array([firsts.setdefault(text.upper(), at) for at, text in enumerate(texts)], np.int32)
    return texts, codes[np.asarray(pc.index_in(cells, distinct))]
