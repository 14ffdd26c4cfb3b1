"""The trained models: `models/<symbol>/<family>/<version>/` in the home folder, and the shipped ones."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from tickercast.registry import checksums
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, file_name, home, shipped, symbol_of

FORMAT = 1
PRETRAINED = "pretrained"
ANY_SYMBOL = "*"
"""Where pooled models are kept. Their version 0 is the shipped one."""
KERAS_FILE = "model.keras"
LITE_FILE = "model.tflite"
DELETED = ".deleted-"
CARD_KEYS = {"family", "window", "extras", "cutoff", "seconds", "seed", "settings", "history", "scorecard"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Version:
    symbol: str
    family: str
    number: int
    folder: Path

    def __str__(self) -> str:
        owner = "" if self.symbol == ANY_SYMBOL else f"{self.symbol}/"
        return f"{owner}{self.family}@{self.number}"

    @cached_property
    def card(self) -> dict[str, Any]:
        return read_card(self.folder)

    @property
    def is_current(self) -> bool:
        is_kept = self.number > 0 or self == shipped_version(self.family)
        return is_kept and self.number == _current_number(self.symbol, self.family)

    def bundle_files(self) -> list[Path]:
        """What a browser needs. Nothing, if the model was trained where it could not be exported."""
        if not checksums.are_sound(self.folder, ["model.json", "*.bin"]):
            log.warning("The browser's files of %s are damaged, so it is left out. Train it again.", self)
            return []
        if not (self.folder / "model.json").is_file():
            return []
        return [self.folder / "card.json", self.folder / "model.json", *sorted(self.folder.glob("*.bin"))]


def read_card(folder: Path) -> dict[str, Any]:
    try:
        card: dict[str, Any] = json.loads((folder / "card.json").read_bytes())
        newer = card["format"] > FORMAT
        if not newer and not card.keys() >= CARD_KEYS:
            raise KeyError(CARD_KEYS - card.keys())
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TickercastError(f"The model in {folder} has no readable card.json. Train it again.") from error
    if newer:
        raise TickercastError(f"The model in {folder} was made by a newer tickercast. Upgrade to use it.")
    return card


def family_folder(symbol: str, family: str) -> Path:
    return home() / "models" / file_name(symbol) / file_name(family)


def shipped_version(family: str) -> Version:
    return Version(ANY_SYMBOL, family, 0, shipped("models") / family)


def versions(symbol: str | None = None, family: str | None = None) -> list[Version]:
    """The versions in the home folder, oldest first within each symbol and family."""
    pattern = "/".join("*" if name is None else file_name(name) for name in (symbol, family))
    found = [
        Version(symbol_of(path.parent.parent.name), symbol_of(path.parent.name), int(path.name), path)
        for path in (home() / "models").glob(f"{pattern}/*")
        if path.name.isdecimal()
    ]
    return sorted(found, key=lambda version: (version.symbol, version.family, version.number))


def current(symbol: str, family: str) -> Version | None:
    number = _current_number(symbol, family)
    return next((version for version in versions(symbol, family) if version.number == number), None)


def pretrained() -> Version:
    return current(ANY_SYMBOL, PRETRAINED) or shipped_version(PRETRAINED)


def find(name: str, symbol: str | None = None) -> Version:
    """The version called `[SYMBOL/]FAMILY[@NUMBER]`, or the model in the folder `name`."""
    version = _named(name, symbol)
    if not checksums.are_sound(version.folder, [LITE_FILE]):  # Keras checks its own file
        raise TickercastError(f"{version} is damaged. Train it again, or promote another version.")
    return version


def _named(name: str, symbol: str | None) -> Version:
    if (Path(name) / "card.json").is_file() and Path(name).name != name:
        return _in_folder(Path(name))
    owner, _, rest = name.rpartition("/")
    family, _, number = rest.partition("@")
    if family == "walk" or (family, number) == (PRETRAINED, "0"):
        return shipped_version(family)
    if rest == PRETRAINED:
        return pretrained()
    symbol = ANY_SYMBOL if family == PRETRAINED else owner.upper() or symbol
    matches = [v for v in versions(symbol, family) if (str(v.number) == number if number else v.is_current)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise TickercastError(f"Several symbols have such a model. Name one, as in {matches[0]}.")
    if (Path(name) / "card.json").is_file():
        return _in_folder(Path(name))
    whose = f" for {symbol}" if symbol not in (None, ANY_SYMBOL) else ""
    raise TickercastError(
        f"There is no model {rest}{whose}. `tickercast models` lists them, and `tickercast train` makes one."
    )


def find_stored(name: str, symbol: str | None = None) -> Version:
    """Like `find`, for a version that can be promoted: one in the home folder, or the shipped one."""
    version = _named(name, symbol)
    if version.number == 0 and version != shipped_version(PRETRAINED):
        raise TickercastError(f"{name} is not in the home folder. `tickercast models` lists those that are.")
    return version


def add(symbol: str, family: str, write: Callable[[Path], None]) -> Version:
    """Store the next version, which `write` puts in the empty folder that it is given."""
    folder = family_folder(symbol, family)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        used = (path.name.removeprefix(DELETED) for path in folder.iterdir())
        number = 1 + max((int(name) for name in used if name.isdecimal()), default=0)
        with atomically(folder / str(number)) as draft:
            draft.mkdir()
            write(draft)
            checksums.write(draft)
    return Version(symbol, family, number, folder / str(number))


def promote(version: Version) -> None:
    """Make this the version that its family's name stands for."""
    with atomically(family_folder(version.symbol, version.family) / "current.json") as draft:
        draft.write_text(json.dumps({"format": FORMAT, "version": version.number}))


def delete(version: Version) -> None:
    if version.number == 0:
        raise TickercastError("Only models in the home folder can be deleted.")
    if version.is_current:
        (version.folder.parent / "current.json").unlink()
    # The emptied folder keeps its number taken, since the ledger names versions by number.
    for file in version.folder.replace(version.folder.with_name(f"{DELETED}{version.number}")).iterdir():
        file.unlink()


def _in_folder(folder: Path) -> Version:
    return Version(ANY_SYMBOL, read_card(folder)["family"], 0, folder.resolve())


def _current_number(symbol: str, family: str) -> int:
    pointer = family_folder(symbol, family) / "current.json"
    try:
        return int(json.loads(pointer.read_bytes())["version"])
    except FileNotFoundError:
        return 0
    except (ValueError, KeyError, TypeError):
        log.warning("%s is damaged. Choose a version again with `tickercast models --promote`.", pointer)
        return 0
