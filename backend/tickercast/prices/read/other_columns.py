"""A table's columns of numbers that are no prices, such as indicators. They are kept for models to take."""

import numpy as np

from tickercast.prices.history import OTHER
from tickercast.prices.read.decimal_marks import mark_of
from tickercast.prices.read.intraday import Numbers
from tickercast.prices.read.numbers import is_text, mark_votes, to_numbers
from tickercast.prices.read.table import Table


def other_numbers(table: Table, symbol: str, usual_mark: str) -> Numbers:
    """A cell that is no number is unknown. These columns never cause a refusal or a note."""
    numbers: Numbers = {}
    for header, column in table.layout.others.get(symbol, {}).items():
        cells = table.columns[column]
        if is_text(cells):
            [(votes, _)] = mark_votes([cells])
            values = to_numbers(cells, mark_of(votes) or usual_mark)
        else:
            values = np.asarray(cells.cast("f8", False))
        if not np.isnan(values).all():
            numbers[OTHER + header] = values
    return numbers
