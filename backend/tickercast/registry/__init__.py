"""The trained models: `models/<symbol>/<family>/<version>/` in the home folder, and the shipped ones."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tickercast.registry import checksums, owners
from tickercast.registry.card import Card
from tickercast.registry.card import read_card as read_card
from tickercast.registry.owners import ANY_SYMBOL as ANY_SYMBOL
from tickercast.registry.owners import Owner
from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, file_name, home, lock, shipped, symbol_of
from tickercast.support.progress import stop_if_cancelled

PRETRAINED = "pretrained"
KERAS_FILE = "model.keras"
LITE_FILE = "model.tflite"
DAYS_RESTORABLE = 30

_POINTER_FILE, _POINTER_FORMAT = "current.json", 1
_DELETED = ".deleted-"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Pointer:
    version: int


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
    def card(self) -> Card:
        return read_card(self.folder)

    @property
    def is_current(self) -> bool:
        is_kept = self.number > 0 or self == shipped_version(self.family)
        return is_kept and self.number == _current_number(self.pointer)

    @property
    def pointer(self) -> Path:
        """The file that names its family's current version."""
        return (self.folder.parent if self.number else family_folder(ANY_SYMBOL, self.family)) / _POINTER_FILE

    def bundle_files(self) -> list[Path]:
        """What a browser needs. Nothing, if it is damaged or was trained where it can't be exported."""
        try:
            _ = self.card
        except TickercastError as error:
            log.warning("%s is left out. %s", self, error)
            return []
        if not checksums.are_sound(self.folder, ["model.json", "*.bin"]):
            log.warning("The browser's files of %s are damaged, so it is left out. Train it again.", self)
            return []
        if not (self.folder / "model.json").is_file():
            return []
        return [self.folder / "card.json", self.folder / "model.json", *sorted(self.folder.glob("*.bin"))]


def family_folder(symbol: Owner, family: str) -> Path:
    return owners.folder_of(symbol)[1] / file_name(family)


def shipped_version(family: str) -> Version:
    return Version(ANY_SYMBOL, family, 0, shipped("models") / family)


def versions(symbol: Owner | None = None, family: str | None = None) -> list[Version]:
    """The versions in the home folder, oldest first within each symbol and family."""
    return _listed(symbol, family)


def symbol_called(name: str) -> str:
    """The spelling under which a symbol's models are kept. A file's name may be in any case."""
    known = [symbol_of(folder.name) for folder in sorted((home() / "models").glob("*"))]
    return name if name in known else next((one for one in known if one.upper() == name.upper()), name)


def current(symbol: Owner, family: str) -> Version | None:
    return next((version for version in versions(symbol, family) if version.is_current), None)


def pretrained() -> Version:
    return current(ANY_SYMBOL, PRETRAINED) or shipped_version(PRETRAINED)


def find(name: str, symbol: Owner | None = None) -> Version:
    """The version called `[SYMBOL/]FAMILY[@NUMBER]`, or the model in the folder `name`."""
    if (Path(name) / "card.json").is_file() and Path(name).name != name:
        return _in_folder(Path(name))
    owner, _, rest = name.rpartition("/")
    family, _, number = rest.partition("@")
    if family == "walk" or (family, number) == (PRETRAINED, "0"):
        return shipped_version(family)
    if rest == PRETRAINED:
        return pretrained()
    if family == PRETRAINED:
        symbol = ANY_SYMBOL
    elif owner and owner != _name_of(symbol):
        symbol = symbol_called(owner)
    matches = [v for v in versions(symbol, family) if (str(v.number) == number if number else v.is_current)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise TickercastError(f"Several symbols have such a model. Name one, as in {matches[0]}.")
    if (Path(name) / "card.json").is_file():
        return _in_folder(Path(name))
    whose = f" for {_name_of(symbol)}" if symbol not in (None, ANY_SYMBOL) else ""
    raise TickercastError(
        f"There is no model {rest}{whose}. Train one, or choose from {_some_names(symbol)}."
    )


def find_stored(name: str, symbol: str | None = None) -> Version:
    """Find a version that can be promoted: one in the home folder, or the shipped one."""
    version = find(name, symbol)
    if version.number == 0 and version != shipped_version(PRETRAINED):
        raise TickercastError(f"{name} is not in the home folder. Choose from {_some_names(symbol)}.")
    return version


def add(owner: Owner, family: str, write: Callable[[Path], None]) -> Version:
    """Store the next version, which `write` puts in the empty folder that it is given."""
    symbol, folder = owners.folder_of(owner)
    owners.claim(folder, owner)
    folder /= file_name(family)
    folder.mkdir(parents=True, exist_ok=True)
    with lock(folder / ".lock"):
        used = (path.name.removeprefix(_DELETED) for path in folder.iterdir())
        number = 1 + max((int(name) for name in used if name.isdecimal()), default=0)
        with atomically(folder / str(number)) as draft:
            draft.mkdir()
            write(draft)
            checksums.write(draft)
    return Version(symbol, family, number, folder / str(number))


def objection_to(version: Version) -> str:
    """Why a version should not be published whatever its scores, or nothing. A damaged card raises."""
    leaks = ", ".join(version.card.get("leaks", ()))
    return f"{leaks} seems to give the future away, so its scores prove nothing." if leaks else ""


def promote(version: Version, *, despite_leak: bool = False) -> None:
    """Make this the version that its family's name stands for. Nothing else does, so the guards are here."""
    if (objection := objection_to(version)) and not despite_leak:
        raise TickercastError(
            f"{version} was not made current: {objection} To overrule that, run "
            f"`tickercast models --promote {version} --despite-leak`."
        )
    stop_if_cancelled()
    stored.write(version.pointer, _Pointer(version.number), _POINTER_FORMAT)


def delete(version: Version) -> None:
    """Put a version aside. `restore` brings it back for `DAYS_RESTORABLE` days."""
    if version.number == 0:
        raise TickercastError("Only models in the home folder can be deleted.")
    was_current = version.is_current
    aside = version.folder.replace(version.folder.with_name(f"{_DELETED}{version.number}"))
    if was_current:
        (aside.parent / _POINTER_FILE).replace(aside / _POINTER_FILE)
    os.utime(aside)
    for old in deleted():
        if time.time() - old.folder.stat().st_mtime > DAYS_RESTORABLE * 86_400:
            # The emptied folder keeps its number taken, since the ledger names versions by number.
            for file in old.folder.iterdir():
                file.unlink()


def deleted(symbol: str | None = None) -> list[Version]:
    """The deleted versions that can still be restored."""
    return [version for version in _listed(symbol, None, _DELETED) if any(version.folder.iterdir())]


def restore(version: Version) -> Version:
    """Undo `delete`. It is the current version again if it was, and no other has been chosen since."""
    folder = version.folder.replace(version.folder.with_name(str(version.number)))
    restored = Version(version.symbol, version.family, version.number, folder)
    if (folder / _POINTER_FILE).exists():
        if not restored.pointer.exists():
            with suppress(TickercastError):  # Its card may be damaged.
                promote(restored, despite_leak=True)
        (folder / _POINTER_FILE).unlink()
    return restored


def _listed(owner: Owner | None, family: str | None, prefix: str = "") -> list[Version]:
    folders = owners.all_folders().items() if owner is None else [owners.folder_of(owner)]
    found = [
        Version(symbol, symbol_of(path.parent.name), int(number), path)
        for symbol, folder in folders
        if os.path.isdir(folder)  # noqa: PTH112 (pathlib raises on a very long name)
        for path in folder.glob(f"{'*' if family is None else file_name(family)}/{prefix}*")
        if (number := path.name.removeprefix(prefix)).isdecimal()
    ]
    return sorted(found, key=lambda version: (version.symbol, version.family, version.number))


def _name_of(owner: Owner | None) -> str | None:
    return owner if owner is None or isinstance(owner, str) else owner.symbol


def _some_names(symbol: Owner | None) -> str:
    return ", ".join([PRETRAINED, *map(str, versions(symbol)[-5:])])


def _in_folder(folder: Path) -> Version:
    return Version(ANY_SYMBOL, read_card(folder)["family"], 0, folder.resolve())


def _current_number(pointer: Path) -> int:
    try:
        return stored.read(pointer, _Pointer, _POINTER_FORMAT).version
    except FileNotFoundError:
        return 0
    except ValueError:
        log.warning("%s is damaged. Promote a version again.", pointer)
        return 0
