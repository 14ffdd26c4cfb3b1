"""Guards for the files that a command is told to write."""

import logging
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tickercast.support.errors import TickercastError

log = logging.getLogger(__name__)


def require_not_an_input(name: str, output: str | Path | None, inputs: object) -> None:
    """Refuse an output file that is an input, by any spelling or link, or a file of an input folder.

    `inputs` may be nested in lists and dicts. Whatever is no path is passed over.
    """
    if output is None or not (target := Path(output).expanduser()).is_file():
        return
    for given in _paths_in(inputs):
        if any(_is_same(place, given) for place in (target, target.resolve().parent)):
            raise TickercastError(f"`{name}` would overwrite {output}, which is an input. Name another file.")


def keep_other_file(target: Path, opening: bytes) -> None:
    """Copy aside a file that is about to be replaced, unless its opening shows it to be an earlier output."""
    if not target.is_file():
        return
    with target.open("rb") as file:
        # An empty file holds nothing to lose.
        if file.read(len(opening)) in (opening, b""):
            return
    names = (target.with_name(f"{target.name}.bak{number or ''}") for number in count())
    copy = shutil.copy2(target, next(name for name in names if not name.exists()))
    log.warning("%s held something else, which is kept as %s.", target, copy)


def _paths_in(inputs: object) -> Iterator[Path]:
    if isinstance(inputs, str | Path) and str(inputs):
        yield Path(inputs)
    elif isinstance(inputs, dict | list | tuple):
        for part in inputs.values() if isinstance(inputs, dict) else inputs:
            yield from _paths_in(part)


def _is_same(place: Path, given: Path) -> bool:
    try:
        return place.samefile(given.expanduser())
    except (OSError, ValueError, RuntimeError):  # A symbol or an option's value, and no file.
        return False
