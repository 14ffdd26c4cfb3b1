"""The site as `npm run build` leaves it, and the list of files that its service worker saves."""

import base64
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tickercast.support.errors import TickercastError
from tickercast.support.home import shipped

CATALOGUE = "catalogue.json"
OFFLINE_LIST = "offline.js"
EXPORT_PAGE = "runner.html"
"""Built for `tickercast export`, and no part of a site."""

File = tuple[str, bytes]
"""A path within the site, and what it holds."""


def built_site() -> Path:
    folder = Path(os.environ.get("TICKERCAST_SITE") or shipped("web/dist"))
    if not (folder / "index.html").is_file():
        raise TickercastError(f"The site is not built: {folder} has no index.html. Run `npm run build`.")
    return folder.resolve()


def built_catalogue() -> dict[str, Any]:
    """The samples and the shipped models."""
    catalogue: dict[str, Any] = json.loads((built_site() / CATALOGUE).read_bytes())
    return catalogue


def built_files(*, without: tuple[str, ...] = ()) -> Iterator[File]:
    """All but the catalogue, the offline list and paths that start with any of `without`."""
    site = built_site()
    for file in sorted(site.rglob("*")):
        path = file.relative_to(site).as_posix()
        if file.is_file() and not path.startswith((".", CATALOGUE, OFFLINE_LIST, EXPORT_PAGE, *without)):
            yield path, file.read_bytes()


def digest(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()).decode()


def with_offline_list(files: Iterable[File]) -> Iterator[File]:
    """The files, and then their list. A browser updates its copy of the site when the list changes."""
    listed = []
    for path, content in files:
        listed.append({"url": path, "size": len(content), "sha256": digest(content)})
        yield path, content
    yield OFFLINE_LIST, f"self.OFFLINE_FILES = {json.dumps(listed, separators=(',', ':'))};\n".encode()
