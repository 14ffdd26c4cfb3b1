"""Inspect a table's first rows for times within a day, hidden symbols, and their order."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tickercast.prices.read.dates import readings_of, seconds_of
from tickercast.prices.read.days import likeliest_days
from tickercast.prices.read.header import Header, cell
from tickercast.prices.read.inference import RULES, Logs, logs_of
from tickercast.prices.read.vocabulary import Term

MOST_KEYS = 3


@dataclass(frozen=True)
class Sample:
    header: Header
    runs: list[list[int]]
    """Each symbol's dated rows, oldest first."""
    has_many_a_day: bool = False
    clock: int | None = None
    """A column of times beside the dates."""
    keys: tuple[int, ...] = ()
    """In a table with no symbol column that is known, those that could turn out to be one."""

    def logs(self, columns: list[int]) -> Logs:
        """Take the logs of these columns, with an empty row between symbols so that none are compared."""
        rows = [row for run in self.runs for row in [*(self.header.rows[at] for at in run), []]][:-1]
        return logs_of({column: [cell(row, column) for row in rows] for column in columns})


def sample_of(header: Header, terms: list[Term | None], symbol: int | None, taken: set[int | None]) -> Sample:
    if header.date is None:
        return Sample(header, [[row] for row in range(len(header.rows))])
    readings = readings_of(header.texts(header.date))
    days = likeliest_days(readings)
    dated = np.flatnonzero(~np.isnan(days)).tolist()
    owners = [""] * len(days) if symbol is None else header.texts(symbol)
    has_many_a_day = len(dated) >= RULES["rowsPerDay"] * len({(owners[row], days[row]) for row in dated})
    free = [at for at, term in enumerate(terms[: RULES["mostColumns"]]) if not term or term.role == "date"]
    free = [column for column in free if column not in taken]
    texts = {column: [cell(header.rows[row], column) for row in dated] for column in free}

    clocks = (
        at for at in free if _is_clock(texts[at], terms[at], not header.names[at] and at == header.date + 1)
    )
    clock = next(clocks, None) if has_many_a_day and np.isnan(readings.times).all() else None
    times = np.nan_to_num(readings.times if clock is None else seconds_of(header.texts(clock)))
    keys = [at for at in free if symbol is None and at != clock and not terms[at]]
    keys = [at for at in keys if _could_name_symbols(texts[at], has_many_a_day)][:MOST_KEYS]
    names = [header.texts(column) for column in (keys if symbol is None else [symbol])]
    is_interleaved = len({(days[row], times[row]) for row in dated}) < (1 - RULES["repeatedShare"]) * len(
        dated
    )
    runs = defaultdict(list)
    for row in sorted(dated, key=lambda row: (days[row], times[row])):
        runs[tuple(one[row] for one in names if is_interleaved)].append(row)
    return Sample(header, list(runs.values()), has_many_a_day, clock, tuple(keys))


def _is_clock(texts: list[str], term: Term | None, follows_the_date: bool) -> bool:
    """Whether a column holds times. Bare digits do only under such a header, or just after the date."""
    may_be_bare = follows_the_date or (term and term.role == "date")
    pattern = r"[0-9]{1,2}:[0-9]{2}.{0,12}" + ("|[0-9]{1,6}" if may_be_bare else "")
    return all(re.fullmatch(pattern, text) for text in texts) and not np.isnan(seconds_of(texts)).any()


def _could_name_symbols(texts: list[str], has_many_a_day: bool) -> bool:
    are_names = all(text and not re.fullmatch(r"[-+]?[0-9]*[.,][0-9.,]+%?|0", text) for text in texts)
    return are_names and (has_many_a_day or len(set(texts)) <= 1 + len(texts) // 10)
