"""Work out whether a point or a comma marks each column's decimals."""

import re

import pyarrow as pa

from tickercast.prices.messages import refusal
from tickercast.prices.read.header import cell
from tickercast.prices.read.numbers import is_text, mark_votes, matches
from tickercast.prices.read.table import Table
from tickercast.prices.read.vocabulary import VOCABULARY, key_of


def decimal_marks(table: Table, given: str | None) -> dict[int, str]:
    """Choose each column's decimal mark by its cells, or else other columns', or else the first rows'."""
    roles = {column: role for group in table.layout.groups.values() for role, column in group.items()}
    written = [column for column in roles if is_text(table.columns[column])]
    votes = dict(zip(written, mark_votes([table.columns[column] for column in written]), strict=True))
    usual = given or mark_of(sum(vote for vote, _ in votes.values()))
    doubts = {
        column: example for column, (_, example) in votes.items() if example and roles[column] != "volume"
    }
    if not usual and doubts:
        others = [text for row in table.layout.header.samples for text in row]
        usual = mark_of(mark_votes([pa.array(others, pa.string())])[0][0])
        column, example = next(iter(doubts.items()))
        if not usual and ("," in example or _may_group_with_points(table, column)):
            raise refusal("decimalMark", name=table.name, example=example)
    # With nothing else to go by, the mark in a volume of 1.234 groups thousands.
    grouping = "," if not doubts and any("." in example for _, example in votes.values()) else "."
    return {column: mark_of(vote) or usual or grouping for column, (vote, _) in votes.items()}


def mark_of(votes: int) -> str:
    return "." if votes > 0 else "," if votes < 0 else ""


def _may_group_with_points(table: Table, column: int) -> bool:
    """Whether prices that are all like 5.124 may mean thousands, as on a page but not from a program."""
    header, date = table.layout.header, table.layout.date
    if date is not None and key_of(cell(header.names, date)) in VOCABULARY["decimalCommaDateHeaders"]:
        return True
    cells = table.columns[column]
    if matches(cells, "^[^0-9]*[1-9][0-9]{2}[^0-9]*$").any() and matches(cells, r"^[^0-9]*1\.[0-9]").any():
        return True  # 998, then 1.004
    is_year_first = date is None or any(re.match("[0-9]{4}", text) for text in header.texts(date))
    return not (table.has_decimal_points or (is_year_first and (any(header.names) or len(header.names) > 2)))
