"""The one way that tables are written as CSV."""

from pathlib import Path
from typing import IO

import pandas as pd

FORMULA_STARTS = tuple("=+-@\t\r")


def write_csv(frame: pd.DataFrame, file: Path | IO[str], *, header: bool = True) -> None:
    """Write the columns, without the index. Text that a spreadsheet would run gets a leading apostrophe."""
    formulas = {
        name: {text: f"'{text}" for text in column.unique() if _is_formula(text)}
        for name, column in frame.items()
        if column.dtype.kind == "O"
    }
    for name, harmless in formulas.items():
        if harmless:
            frame = frame.assign(**{str(name): frame[name].astype(object).replace(harmless)})
    frame.to_csv(file, index=False, header=header, lineterminator="\n")


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith(FORMULA_STARTS)
