"""Reading a year of COTAHIST, against `pandas.read_fwf`.

The year is the day's quotes repeated on 250 dates. Both sides read the same fields, keep the same quotes
and must give the same numbers.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from inputs import Inputs
from measuring import Figure, cpu_seconds, race
from tickercast.prices.read.cotahist import FIELDS, read_quotes

PRICES = ["open", "high", "low", "close"]


def build_year(day_file: Path, year_file: Path, days: int) -> None:
    header, *quotes, trailer = day_file.read_bytes().splitlines(keepends=True)
    with year_file.open("wb") as year:
        year.write(header)
        for day in pd.bdate_range("2021-01-04", periods=days):
            start = f"01{day:%Y%m%d}".encode()
            year.writelines(start + quote[len(start) :] for quote in quotes)
        year.write(trailer)


def read_with_pandas(path: Path) -> pd.DataFrame:
    spans = [(first - 1, last) for first, last in FIELDS.values()]
    lines = pd.read_fwf(path, colspecs=spans, names=list(FIELDS), skiprows=1, encoding="latin-1")
    quotes = lines.iloc[:-1]
    quotes = quotes[(quotes["market"].astype(int) == 10) & ~quotes["bdi"].astype(int).isin([10, 22])]
    quotes[PRICES] = quotes[PRICES].div(100 * quotes["shares_per_quote"], axis=0)
    quotes["turnover"] /= 100
    quotes["date"] = pd.to_datetime(quotes["date"], format="%Y%m%d")
    return quotes.reset_index(drop=True)


def measure(inputs: Inputs) -> Iterator[Figure]:
    path = inputs.scratch / "COTAHIST_A2021.TXT"
    build_year(inputs.data / "b3" / "COTAHIST_D25062021.TXT", path, inputs.size(250, 5))
    ours, quotes = cpu_seconds(lambda: read_quotes(path))
    theirs, expected = cpu_seconds(lambda: read_with_pandas(path))
    pd.testing.assert_frame_equal(quotes, expected[quotes.columns], check_dtype=False)
    note = f"{path.stat().st_size / 1e6:.0f} MB, {len(quotes):,} cash-market quotes"
    yield race("Read a year of COTAHIST, against `pandas.read_fwf`", ours, theirs, note)
