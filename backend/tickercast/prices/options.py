"""What a user may say about a file. Free of heavy imports, since the command line loads it for `--help`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal

Splits = Literal["auto", "undo", "keep"]


@dataclass(frozen=True)
class ReadOptions:
    symbol: str | None = None
    """The one to take from a file of many, or the name for a file that gives none."""
    as_of: str | date | None = None
    """Later rows are cut before anything is cleaned."""
    day_first: bool | None = None
    """How to read 01/02/2024, for a file that doesn't show it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file that doesn't show it."""
    columns: Mapping[str, str | int] | None = None
    """Headers, or positions from 1, by what they hold: `{"date": "When", "close": 3}`."""
    splits: Splits = "auto"
    """A jump that could be a split or a real move: take the likelier, `undo` it, or `keep` it."""
