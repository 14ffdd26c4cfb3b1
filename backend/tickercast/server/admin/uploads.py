"""Uploaded files, kept for the job that reads them."""

import re
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path

from werkzeug.datastructures import FileStorage
from wtforms import SelectField

from tickercast.server.admin.forms import AdminForm
from tickercast.server.jobs import files

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


class FileForm(AdminForm):
    """Asks how dates and numbers are written, for files that don't show it."""

    dates = SelectField(
        "Dates", choices={"": "Work it out", "day": "Day first", "month": "Month first"}, default=""
    )
    decimal = SelectField(
        "Decimal mark", choices={"": "Work it out", "point": "Point", "comma": "Comma"}, default=""
    )

    def notation(self) -> dict[str, object]:
        """The answers, as keywords of `ReadOptions`."""
        return {
            "day_first": {"day": True, "month": False}.get(self.dates.data),
            "decimal": {"point": ".", "comma": ","}.get(self.decimal.data),
        }


def keep_uploads(sent: Sequence[FileStorage]) -> tuple[str, list[str]]:
    """Save files under `files.uploads(batch)`, a folder for each. Returns `batch` and their names."""
    batch, names = uuid.uuid4().hex, [_file_name(file.filename or "") for file in sent]
    try:
        for place, (file, name) in enumerate(zip(sent, names, strict=True)):
            folder = files.uploads(batch) / f"{place:04}"
            folder.mkdir(parents=True)
            file.save(folder / name)
    except OSError:
        shutil.rmtree(files.uploads(batch), ignore_errors=True)
        raise
    return batch, names


def _file_name(sent: str) -> str:
    """Make a file's name safe, keeping symbols such as ^GSPC and M&M that `secure_filename` would spoil."""
    name = Path(_UNSAFE_IN_NAMES.sub("_", re.split(r"[/\\]", sent)[-1]).strip(". ") or "upload")
    is_device = name.is_reserved()  # CON and PRN, on Windows only
    return "_" * is_device + name.stem[:50] + name.suffix[:10]
