"""Reading a year of COTAHIST, against `pandas.read_fwf`: `python benchmarks/cotahist.py DAY_FILE`.

The year is the day's quotes repeated on 250 dates. Both sides read the same fields, keep the same quotes
and must give the same numbers.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tickercast.sources.cotahist import FIELDS, read_quotes

DAYS = 250
PRICES = ["open", "high", "low", "close"]


def build_year(day_file: Path, year_file: Path) -> None:
    header, *quotes, trailer = day_file.read_bytes().splitlines(keepends=True)
    with year_file.open("wb") as year:
        year.write(header)
        for day in pd.bdate_range("2021-01-04", periods=DAYS):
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


def timed(read: Callable[[Path], pd.DataFrame], path: Path) -> tuple[float, pd.DataFrame]:
    start = time.process_time()
    quotes = read(path)
    return time.process_time() - start, quotes


def measure(day_file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "COTAHIST_A2021.TXT")
        build_year(day_file, path)
        ours, quotes = timed(read_quotes, path)
        theirs, expected = timed(read_with_pandas, path)
        pd.testing.assert_frame_equal(quotes, expected[quotes.columns], check_dtype=False)
        print(f"{path.stat().st_size / 1e6:.0f} MB, {len(quotes):,} cash-market quotes")
        print(f"tickercast {ours:.2f} s, pandas.read_fwf {theirs:.2f} s of CPU: {theirs / ours:.0f}x")


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
