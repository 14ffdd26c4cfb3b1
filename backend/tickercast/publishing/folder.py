"""Bring a folder up to date while it is being served, touching only the files that we put there.

Data and scripts are named by their content, so new ones land beside the old. The few files that point at
them are replaced last, each in one step, and only then are the old ones deleted. Wherever this is cut short,
the folder holds a whole site.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tickercast.publishing.built import CATALOGUE, OFFLINE_LIST, File, digest
from tickercast.registry import KERAS_FILE
from tickercast.support import stored
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, home, lock
from tickercast.support.progress import stop_if_cancelled

FORMAT = 1
RECEIPT = ".tickercast-site.json"
"""The files that publishing made, each with the digests that it may have."""
_DRAFT = ".tickercast-draft"
_HOME_FOLDERS = ("admin", "cache", "models", "prices")
"""They fill up later, so no site may go there even while they are empty. The admin's preview is its own."""

Receipt = dict[str, list[str]]


@dataclass(frozen=True)
class _StoredReceipt:
    files: Receipt


def site_folder(typed: str | Path) -> Path:
    """The folder that a user named, once it is known that a site can go there."""
    try:
        folder = Path(typed).expanduser()
        folder.resolve()
    except (RuntimeError, ValueError, OSError):
        raise TickercastError(f"{str(typed)!r} is not a folder's path. Give one such as ~/site.") from None
    _check_folder(folder)
    if os.path.lexists(folder / KERAS_FILE):  # Unlike `exists`, it does not raise on too long a name.
        raise TickercastError(f"{folder} holds an exported model. Publish to another folder.")
    if os.path.lexists(folder / "index.html") and not (folder / RECEIPT).exists():
        raise _not_ours(folder / "index.html")
    return folder


def update_folder(folder: Path, files: Iterable[File]) -> None:
    _check_folder(folder)
    is_new = not folder.exists()
    draft = folder / _DRAFT
    home().mkdir(parents=True, exist_ok=True)
    with lock(home() / ".publish.lock"):
        before = _read_receipt(folder)
        try:
            after = _stage(folder, files, before)
            stop_if_cancelled()
            _write_receipt(
                folder, {path: before.get(path, []) + after.get(path, []) for path in before | after}
            )
            for path in sorted((path for path in after if (draft / path).is_file()), key=_turn):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).replace(folder / path)
            _delete(folder, {path: before[path] for path in before.keys() - after.keys()})
            _write_receipt(folder, after)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if is_new and folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()


def _check_folder(folder: Path) -> None:
    """Refuse a folder that can't be written to, or that would expose the home folder's files."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if nearest == folder and not folder.is_dir():
        raise TickercastError(f"{folder} is a file. Name a folder to write to.")
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise TickercastError(f"{nearest} is not a folder that tickercast can write to. Choose another.")
    here, private = folder.resolve(), home().resolve()
    is_part = here.is_relative_to(private) and any(here.glob("[!.]*")) and not (here / RECEIPT).exists()
    will_be_part = (
        any(here.is_relative_to(private / name) for name in _HOME_FOLDERS) and here.name != "preview"
    )
    if private.is_relative_to(here) or is_part or will_be_part:
        raise TickercastError(
            f"{folder} holds the home folder's files, with your prices and secrets. Choose another."
        )


def _not_ours(file: Path) -> TickercastError:
    return TickercastError(
        f"That would overwrite {file}, which tickercast did not make. "
        "Move that away, or choose another folder."
    )


def _stage(folder: Path, files: Iterable[File], before: Receipt) -> Receipt:
    """Write whatever differs to the draft, so that a full disk or a refusal changes nothing."""
    shutil.rmtree(folder / _DRAFT, ignore_errors=True)
    after = {}
    for path, content in files:
        target = folder / path
        after[path] = [digest(content)]
        if os.path.lexists(target):
            present = _digest_of(target)
            if present not in before.get(path, []):
                raise _not_ours(target)
            if present in after[path]:
                continue
        with atomically(folder / _DRAFT / path) as file:
            file.write_bytes(content)
    return after


def _turn(path: str) -> tuple[bool, ...]:
    return path == OFFLINE_LIST, path == "index.html", path == CATALOGUE, "/" not in path


def _delete(folder: Path, stale: Receipt) -> None:
    for path, digests in stale.items():
        file = folder / path
        if file.resolve().is_relative_to(folder.resolve()) and _digest_of(file) in digests:
            file.unlink()
            with suppress(OSError):  # Something else is still in there.
                for parent in Path(path).parents[:-1]:
                    (folder / parent).rmdir()


def _digest_of(file: Path) -> str | None:
    return digest(file.read_bytes()) if file.is_file() else None


def _read_receipt(folder: Path) -> Receipt:
    try:
        return stored.read(folder / RECEIPT, _StoredReceipt, FORMAT).files
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise TickercastError(
            f"{folder / RECEIPT} is damaged, so the site's files can't be told from yours. "
            "Choose an empty folder."
        ) from error


def _write_receipt(folder: Path, files: Receipt) -> None:
    stored.write(folder / _DRAFT / RECEIPT, _StoredReceipt(files), FORMAT)
    (folder / _DRAFT / RECEIPT).replace(folder / RECEIPT)
