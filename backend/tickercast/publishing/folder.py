"""Bring a folder up to date while it is being served, touching only the files that we put there.

Data and scripts are named by their content, so new ones land beside the old. The few files that point at
them are replaced last, each in one step, and only then are the old ones deleted. Wherever this is cut short,
the folder holds a whole site.
"""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tickercast.publishing.built import CATALOGUE, OFFLINE_LIST, File, digest
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically, home, read_json

FORMAT = 1
RECEIPT = ".tickercast-site.json"
"""The files that publishing made, each with the digests that it may have."""
_DRAFT = ".tickercast-draft"

Receipt = dict[str, list[str]]


def update_folder(folder: Path, files: Iterable[File]) -> None:
    if folder.exists() and not folder.is_dir():
        raise TickercastError(f"{folder} is a file. Name a folder to write to.")
    is_new = not folder.exists()
    draft = folder / _DRAFT
    home().mkdir(parents=True, exist_ok=True)
    with FileLock(home() / ".publish.lock"):
        before = _read_receipt(folder)
        try:
            after = _stage(folder, files, before)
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
                raise TickercastError(
                    f"That would overwrite {target}, which tickercast did not make. "
                    "Move that away, or choose another folder."
                )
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
        return dict(read_json(folder / RECEIPT, FORMAT)["files"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError) as error:
        raise TickercastError(
            f"{folder / RECEIPT} is damaged, so the site's files can't be told from yours. "
            "Choose an empty folder."
        ) from error


def _write_receipt(folder: Path, files: Receipt) -> None:
    with atomically(folder / _DRAFT / RECEIPT) as file:
        file.write_text(json.dumps({"format": FORMAT, "files": files}))
    (folder / _DRAFT / RECEIPT).replace(folder / RECEIPT)
