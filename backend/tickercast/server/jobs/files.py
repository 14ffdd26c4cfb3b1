"""Where the files that jobs take and make are kept. No user's name for anything is part of these paths."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from tickercast.server.jobs import admin_folder, records

UPLOADS_KEPT_SECONDS = 7 * 86400
ZIPS_KEPT = 3
"""Each is a whole site, and can be made again."""


def uploads(batch: str) -> Path:
    return admin_folder() / "uploads" / batch


def picture(job: int) -> Path:
    return admin_folder() / "pictures" / f"{job}.png"


def preview() -> Path:
    return admin_folder() / "preview"


def site_zip(job: int) -> Path:
    return admin_folder() / "zips" / f"{job}.zip"


def forget_old_zips() -> None:
    newest_first = sorted(site_zip(0).parent.glob("[0-9]*.zip"), key=lambda file: -file.stat().st_mtime)
    for file in newest_first[ZIPS_KEPT:]:
        file.unlink()


def move_shared_zip() -> None:
    """Give the one zip that release 1.0 kept for all jobs to the job that packed it."""
    shared = admin_folder() / "site.zip"
    packed = [job for job in records.recent("pack") if job.succeeded] if shared.exists() else []
    if packed:
        own = site_zip(max(packed, key=lambda job: job.finished or 0).id)
        own.parent.mkdir(exist_ok=True)
        shared.replace(own)


def forget_old_uploads() -> None:
    """Delete the uploads that could not be imported, and were never retried."""
    for folder in uploads("").glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UPLOADS_KEPT_SECONDS:
                shutil.rmtree(folder)
