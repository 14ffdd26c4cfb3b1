"""Where the files that jobs take and make are kept. No user's name for anything is part of these paths."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from tickercast.server.jobs import admin_folder

UPLOADS_KEPT_SECONDS = 7 * 86400


def uploads(batch: str) -> Path:
    return admin_folder() / "uploads" / batch


def picture(job: int) -> Path:
    return admin_folder() / "pictures" / f"{job}.png"


def preview() -> Path:
    return admin_folder() / "preview"


def site_zip() -> Path:
    return admin_folder() / "site.zip"


def forget_old_uploads() -> None:
    """Those that could not be imported, and were never retried."""
    for folder in uploads("").glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UPLOADS_KEPT_SECONDS:
                shutil.rmtree(folder)
