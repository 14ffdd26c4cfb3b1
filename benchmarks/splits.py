"""How well splits are told from crashes: `python benchmarks/splits.py PANEL_FOLDER [SEED]`.

The folder holds Parquet files of adjusted bars. Each share or fund is cleaned as it is, and again with a
split or a crash planted in it. A split counts as undone only if the adjusted returns come back exactly. A
crash counts as erased if they don't show it in full.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices.calendars import day_numbers, is_share
from tickercast.prices.clean import clean
from tickercast.prices.clean.splits import RECENT
from tickercast.prices.read import read_file

RATIOS: dict[str, list[float]] = {
    "2:1 to 20:1": [2, 2, 2, 3, 4, 5, 7, 10, 20],
    "2, 3, 4, 5 and 10 to 1": [2, 3, 4, 5, 10],
    "2:1 alone": [2],
    "1:2 to 1:20": [1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 8, 1 / 10, 1 / 20],
    "3:2": [1.5],
}
CRASHES = (0.5, 0.9)
FORMS = {"full bars": ["open", "high", "low", "close", "volume"], "closes only": ["close"]}
REAL_FALL = 0.45
PLANTED_EACH = 3


def plant(rows: pd.DataFrame, row: int, ratio: float, volume_in_shares: bool = False) -> pd.DataFrame:
    """The rows with prices `ratio` times as high before `row`."""
    scales = [(1 / ratio if volume_in_shares else 1) if name == "volume" else ratio for name in rows]
    return rows * np.where(np.arange(len(rows))[:, None] < row, scales, 1)


def trials(
    symbol: str, rows: pd.DataFrame, volume_in_shares: bool, random: np.random.Generator
) -> Iterator[tuple[str, bool]]:
    """What was tried on one symbol, and whether it happened."""
    untouched = clean(symbol, rows)
    returns = np.diff(untouched.log_closes, prepend=np.nan)
    undone = [repair.date for repair in untouched.repairs if repair.kind == "split"]
    yield "untouched symbols given a split", bool(undone)
    for day in rows.index[rows["close"].pct_change() < -REAL_FALL]:
        yield f"real falls of over {REAL_FALL:.0%} undone", f"{day:%Y-%m-%d}" in undone

    # What cleaning leaves out or undoes anyway is not at issue, so plant in its output.
    scale = untouched.bars["adj_close"] / untouched.bars["close"]
    rows = untouched.bars[rows.columns].apply(
        lambda column: column * (1 if column.name == "volume" else scale)
    )
    earlier = len(rows) - RECENT

    def erases(row: int, fall: float) -> bool:
        found = clean(symbol, plant(rows, row, np.exp(returns[row]) / (1 - fall)))
        return len(found) != len(rows) or np.diff(found.log_closes)[row - 1] > np.log(1 - fall) + 0.01

    for _ in range(PLANTED_EACH):
        for kind, ratios in RATIOS.items():
            found = clean(
                symbol, plant(rows, int(random.integers(1, earlier)), random.choice(ratios), volume_in_shares)
            )
            same = len(found) == len(rows) and np.allclose(np.diff(found.log_closes), returns[1:], atol=1e-6)
            yield f"{kind} undone", same
        days = {
            "on the symbol's worst day": int(np.argmin(returns[1:earlier])) + 1,
            "on an ordinary day": int(random.integers(1, earlier)),
            f"on an ordinary day of the last {RECENT}": int(random.integers(earlier, len(rows))),
        }
        for kind, row in days.items():
            yield f"crashes erased, {kind}", erases(row, random.uniform(*CRASHES))


def measure(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    results: dict[str, dict[str, list[bool]]] = {form: defaultdict(list) for form in FORMS}
    for path in sorted(folder.glob("*.parquet")):
        book = read_file(path)
        for symbol in book:
            rows = book.raw(symbol).rows.astype(float)
            if is_share(symbol, day_numbers(rows.index)):
                for form, columns in FORMS.items():
                    for trial, happened in trials(symbol, rows[columns], path.stem != "brazil", random):
                        results[form][trial].append(happened)
    for form, outcomes in results.items():
        print(f"{form}:")
        for trial, happenings in outcomes.items():
            print(f"  {trial}: {np.mean(happenings):.1%} of {len(happenings):,}")


if __name__ == "__main__":
    measure(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
