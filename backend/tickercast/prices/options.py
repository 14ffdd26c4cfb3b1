"""What a user may say about a file. Free of heavy imports, since the command line loads it for `--help`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from tickercast.support.errors import TickercastError

Splits = Literal["auto", "undo", "keep"]
Join = Literal["ask", "split", "as-is"]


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
    join: Join = "ask"
    """Two histories of a symbol that don't clearly agree: refuse, or join them at a `split`, or `as-is`."""
    earnings: Any = None
    """Report dates: a date, a range such as `2025-04-28..2025-05-02`, several of those, a file or a frame."""

    @classmethod
    def of(cls, keywords: Mapping[str, Any], others: Iterable[str] = ()) -> "ReadOptions":
        """From a function's spare keywords, of which it takes the `others` itself."""
        known = [*others, *cls.__dataclass_fields__]
        for name in keywords.keys() - known:
            raise TickercastError(f"There is no option `{name}`. The options are {', '.join(known)}.")
        return cls(**{name: keywords[name] for name in keywords.keys() & cls.__dataclass_fields__})
