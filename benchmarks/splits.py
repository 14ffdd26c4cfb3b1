"""How well splits are told from real moves: `python benchmarks/splits.py PANEL_FOLDER [SEED]`.

The folder holds Parquet files of adjusted bars. Each symbol is cleaned as it is, and again with a split
planted on a random day. A split counts as undone only if the adjusted returns come back exactly.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from tickercast.prices.clean import clean
from tickercast.prices.read import read_file

RATIOS: dict[str, list[float]] = {
    "2:1 to 20:1": [2, 2, 2, 3, 4, 5, 7, 10, 20],
    "1:2 to 1:20": [1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 8, 1 / 10, 1 / 20],
    "3:2": [1.5],
}
FORMS = {"full bars": ["open", "high", "low", "close", "volume"], "closes only": ["close"]}
PLANTED_EACH = 3


def plant(rows: pd.DataFrame, row: int, ratio: float, volume_in_shares: bool) -> pd.DataFrame:
    scales = [(1 / ratio if volume_in_shares else 1) if name == "volume" else ratio for name in rows]
    return rows * np.where(np.arange(len(rows))[:, None] < row, scales, 1)


def measure(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    undone: Counter[tuple[str, str]] = Counter()
    changed: dict[str, list[str]] = {form: [] for form in FORMS}
    symbols = 0
    for path in sorted(folder.glob("*.parquet")):
        book = read_file(path)
        for symbol in book:
            symbols += 1
            for form, columns in FORMS.items():
                rows = book.raw(symbol).rows[columns].astype(float)
                untouched = clean(symbol, rows, calendar="24/7")
                if not untouched.bars["adj_close"].equals(rows["close"].rename("adj_close")):
                    changed[form].append(symbol)
                for kind, ratios in RATIOS.items():
                    for row in random.integers(1, len(rows), PLANTED_EACH):
                        planted = plant(rows, row, random.choice(ratios), path.stem != "brazil")
                        found = clean(symbol, planted, calendar="24/7")
                        undone[form, kind] += np.allclose(found.log_closes, untouched.log_closes)
    for form in FORMS:
        print(f"{form}: {len(changed[form])} of {symbols} untouched symbols changed:", *changed[form])
        for kind in RATIOS:
            print(f"  {kind}: {undone[form, kind] / (symbols * PLANTED_EACH):.1%} undone")


if __name__ == "__main__":
    measure(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
