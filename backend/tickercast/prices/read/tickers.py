"""Work out which rows belong to which symbol."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tickercast.prices.read.numbers import Cells, distinct_texts
from tickercast.prices.read.vocabulary import VOCABULARY
from tickercast.support.arrays import Ints, places_of


def symbol_of_file(name: str) -> str:
    """Name a symbol by its file: PETR4.SA.csv and a second copy, PETR4.SA (1).csv, are both PETR4.SA."""
    return re.sub(VOCABULARY["fileEndings"], "", name, flags=re.IGNORECASE) or name


def symbol_in(text: str) -> str:
    """A cell's symbol, without the marks that keep a spreadsheet from reading '000001 as a number."""
    return re.sub(r"""^(?:'|=")|"$""", "", unicodedata.normalize("NFKC", text).strip())


def rows_by_symbol(labels: dict[str, Cells], rows: Ints, default: str) -> Iterator[tuple[str, Ints]]:
    """Each symbol's rows, in order of first appearance. A row with no symbol continues the one above."""
    symbols, codes = _distinct(labels.get("symbol"), rows)
    if "" in symbols:
        written = np.array([bool(symbol) for symbol in symbols], bool)[codes]
        codes = codes[np.maximum.accumulate(np.where(written, np.arange(len(rows)), 0))]
    kinds, series = _distinct(labels.get("series"), rows)
    if np.count_nonzero(codes[1:] < codes[:-1]):
        order = np.argsort(codes, kind="stable")
        rows, codes, series = rows[order], codes[order], series[order]
    starts = places_of(codes[1:] != codes[:-1]) + 1
    for start, stop in pairwise([0, *starts, len(rows)] if len(rows) else []):
        symbol, own, own_series = symbols[codes[start]] or default, rows[start:stop], series[start:stop]
        present = [0] if len(kinds) == 1 else list(dict.fromkeys(own_series.tolist()))
        main = [kind for kind in present if not re.fullmatch(VOCABULARY["sideSeries"], kinds[kind])]
        if len(main) == len(present) or len(present) == 1:
            yield symbol, own
        elif main:  # India lists block deals and bonds under the symbol of the shares
            yield symbol, own[np.isin(own_series, main)]
        else:
            yield from ((f"{symbol}-{kinds[kind]}", own[own_series == kind]) for kind in present)


def _distinct(cells: Cells | None, rows: Ints) -> tuple[list[str], Ints]:
    """The texts in these rows, and which each row has. Letter case makes no difference."""
    if cells is None:
        return [""], np.zeros(len(rows), np.uint8)
    distinct, codes = distinct_texts(cells if len(rows) == len(cells) else cells.take(rows))
    texts = [symbol_in(text) for text in distinct.to_pylist()]
    firsts: dict[str, int] = {}
    alike = [firsts.setdefault(text.upper(), at) for at, text in enumerate(texts)]
    return texts, np.array(alike, np.min_scalar_type(len(texts)))[codes]  # small codes sort quickest
