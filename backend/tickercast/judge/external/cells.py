"""Read a file or a frame of forecasts into headers and columns, by the price reader's rules."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tickercast.judge.external.columns import header_of, roles_of
from tickercast.prices.messages import refusal
from tickercast.prices.options import ReadOptions
from tickercast.prices.read.archives import unpacking
from tickercast.prices.read.dates import are_written_dates
from tickercast.prices.read.days import timestamps_of
from tickercast.prices.read.frames import cells_of
from tickercast.prices.read.header import HEAD_ROWS
from tickercast.prices.read.numbers import (
    Cells,
    are_numbers,
    is_text,
    mark_votes,
    matches,
    text_at,
    to_numbers,
)
from tickercast.prices.read.sheets import sheets_in
from tickercast.prices.read.table import Block, rows_of
from tickercast.support.arrays import Bools, Floats
from tickercast.support.errors import TickercastError

LARGEST_FILE = 500 * 1024**2
"""Four years of daily quantiles for 400 symbols. A table is held whole, at about three times its size."""
_MISSING = r"(?i)^\s*(|-+|–|—|\.|#?n/?a|nan|nat|null|none|<na>)\s*$"
_WRAPPED = r"^\s*(?:\[+|(?:tensor|array|np\.float\d+)\(\[*)([^\[\]()]*?)(?:\].*|\))\s*$"
"""As an array of one number is printed: [101.5], or tensor(101.5)."""
_TIME = r"[T ]\d\d?:\d\d.*"
_LEVEL_OR_END = re.compile(r"0[.,]\d+|lower|upper")
_INDEX = re.compile(r"(?i)|unnamed: 0|index")


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    headers: list[str]
    columns: list[Cells]
    first_row: int = 1
    """What its owner would call the first row under the header."""

    @property
    def roles(self) -> dict[str, int]:
        """Say what each column holds. An unnamed index of dates, as pandas saves it, is the date."""
        roles = roles_of(self.headers)
        if not roles.keys() & {"date", "origin"} and _INDEX.fullmatch(self.headers[0]):
            return roles | {"date": 0}
        return roles

    def has_numbers(self, place: int) -> bool:
        cells = self.columns[place]
        if not is_text(cells):
            return not pa.types.is_temporal(cells.type) and cells.null_count < len(cells)
        filled = cells[:HEAD_ROWS].filter(~matches(cells[:HEAD_ROWS], _MISSING))
        if not len(filled):  # as over the days that a model was trained on
            filled = cells.filter(~matches(cells, _MISSING))[:HEAD_ROWS]
        return bool(2 * are_numbers(_unwrapped(filled).to_pylist()).sum() > len(filled))

    def days(self, day_first: bool | None) -> dict[str, Floats]:
        """The columns that it has of `date` and `origin`, as days since 1970 or NaN."""
        found: dict[str, Floats] = {}
        roles, is_in_utc = self.roles, False
        for role in (role for role in ("date", "origin") if role in roles):
            cells = self.columns[roles[role]]
            # The reader takes times at weekends for a sign of another zone, but cutoffs fall there anyway.
            if role == "origin" and found and not is_in_utc:
                cells = pc.replace_substring_regex(cells.cast(pa.string()), _TIME, "")
            stamps = timestamps_of(cells, None, self.name, day_first)
            found[role], is_in_utc = stamps.days, any(one.kind == "movedDates" for one in stamps.repairs)
        return found

    def numbers(self, places: Iterable[int], rows: Bools, options: ReadOptions) -> dict[int, Floats]:
        """These columns' numbers, by place. In the dated `rows`, a cell must hold a number or nothing."""
        numbers, texts = {}, {}
        for place in places:
            if is_text(cells := self.columns[place]):
                texts[place] = _unwrapped(cells)
            else:
                numbers[place] = np.asarray(cells.cast(pa.float64(), safe=False))
        votes = dict(zip(texts, mark_votes(list(texts.values())), strict=True))
        for place, cells in texts.items():
            lead = votes[place][0] or sum(vote for vote, _ in votes.values())
            if not (lead or options.decimal) and "," in votes[place][1]:
                raise refusal("decimalMark", name=self.name, example=votes[place][1])
            values = to_numbers(cells, "," if lead < 0 else "." if lead else options.decimal or ".")
            if (unread := rows & np.isnan(values)).any():
                self.refuse_any(unread & ~matches(cells, _MISSING), place, "a number")
            numbers[place] = np.where(np.asarray(pc.match_substring(cells, "%")), values / 100, values)
        return numbers

    def refuse_any(self, wrong: Bools, place: int, need: str) -> None:
        if wrong.any():
            row, header = int(wrong.argmax()), self.headers[place] or "the first column"
            raise TickercastError(
                f"{self.name}, row {self.first_row + row}: {header} must be {need}. "
                f'Received: "{text_at(self.columns[place], row)[:80]}".'
            )


def grid_of_frame(frame: pd.DataFrame, name: str) -> Grid:
    frame = frame.set_axis([header_of(column) for column in frame], axis="columns")
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(_index_names(frame.index.names)).reset_index(allow_duplicates=True)
    if frame.empty:
        raise refusal("empty", name=name)
    return Grid(name, [str(header).strip() for header in frame], [cells_of(own) for _, own in frame.items()])


def _index_names(names: Sequence[Hashable]) -> list[Hashable]:
    """Name the levels of an index that lack a name. In sktime, the series comes before the date."""
    return [names[0] or "id", names[1] or "date"] if len(names) == 2 else list(names)


def grid_of_file(path: Path) -> Grid:
    """Read the first sheet that has a header."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise refusal("tooLarge", name=path.name, limit="500 MB for forecasts")
        with path.open("rb") as file, unpacking(path.name):
            if file.peek().startswith(b"PAR1"):
                return grid_of_frame(pd.read_parquet(path), path.name)
            for sheet in sheets_in(file, path.name, None):
                blocks = list(sheet.blocks)
                if blocks and (
                    grid := _grid_of(pa.concat_tables(blocks, promote_options="default"), path.name)
                ):
                    return grid
    except pa.ArrowInvalid as error:
        raise refusal("damaged", name=path.name) from error
    except OSError as error:
        raise TickercastError(f"The forecasts in {path} can't be read: {error.strerror or error}.") from error
    raise lacks_dates(path.name)


def lacks_dates(name: str) -> TickercastError:
    return TickercastError(
        f"{name} needs a header that names a column of dates and one of forecasts, as in date,prediction. "
        "The date is the day predicted."
    )


def _grid_of(block: Block, name: str) -> Grid | None:
    rows = [[text.strip() for text in row] for row in rows_of(block.slice(0, HEAD_ROWS))]
    for first in range(len(rows)):
        headers, place = _headers_at(rows, first)
        if len(headers) < 2 or not any(headers[1:]) or are_written_dates(headers).any():
            continue
        columns = [column.combine_chunks().fill_null("") for column in block.slice(place + 1).columns]
        grid = Grid(name, headers, columns[: len(headers)], place + 2)
        if grid.roles.keys() & {"date", "origin"}:
            if not len(columns[0]):
                raise refusal("empty", name=name)
            # An unquoted 1,234.5 pushes every later cell one column on.
            if len(columns) > len(headers) and (spilled := are_numbers(columns[len(headers)])).any():
                raise refusal("extraCells", name=name, row=grid.first_row + spilled.argmax())
            return grid
    return None


def _headers_at(rows: Sequence[list[str]], first: int) -> tuple[list[str], int]:
    """The headers that start in this row, and their last row.

    pandas saves sktime's frames with a row for the series, one for the levels, perhaps one for the ends of
    the intervals, and perhaps one that names the index.
    """
    top, last = rows[first], first
    indexes = next((place for place, text in enumerate(top) if text), 0)
    while indexes and last + 1 < len(rows) and _is_row_of_levels(rows[last + 1], indexes):
        last += 1
    if last == first:
        return top, last
    headers = [header_of(parts) for parts in zip(*rows[first : last + 1], strict=False)][indexes:]
    if last + 1 < len(rows) and not any(rows[last + 1][indexes:]):
        last += 1
    return [*map(str, _index_names(rows[last][:indexes])), *headers], last


def _is_row_of_levels(row: list[str], indexes: int) -> bool:
    return any(row) and not any(row[:indexes]) and all(map(_LEVEL_OR_END.fullmatch, row[indexes:]))


def _unwrapped(cells: Cells) -> Cells:
    is_wrapped = matches(cells[:HEAD_ROWS], _WRAPPED).any() or matches(cells[-1:], _WRAPPED).any()
    return pc.replace_substring_regex(cells, _WRAPPED, r"\1") if is_wrapped else cells
