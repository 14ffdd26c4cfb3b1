"""A guard for the files that a command is told to write."""

from collections.abc import Iterable
from pathlib import Path

from tickercast.support.errors import TickercastError


def require_apart(name: str, output: str | Path | None, inputs: Iterable[object]) -> None:
    """Refuse an output file that is one of the inputs, by any spelling or link."""
    if output is None or not (target := Path(output).expanduser()).is_file():
        return
    for given in inputs:
        if isinstance(given, str | Path) and _is_same_file(target, Path(given).expanduser()):
            raise TickercastError(f"`{name}` would overwrite {given}, which is an input. Name another file.")


def _is_same_file(target: Path, other: Path) -> bool:
    try:
        return target.samefile(other)
    except OSError:  # A symbol, and no file.
        return False
