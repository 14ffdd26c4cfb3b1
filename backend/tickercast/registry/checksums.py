"""Damage to a model's weights doesn't stop it running, so each stored file's checksum is kept."""

import json
import zlib
from collections.abc import Collection
from pathlib import Path

FILE = "checksums.json"


def write(folder: Path) -> None:
    sums = {
        file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.iterdir()) if file.name != FILE
    }
    (folder / FILE).write_text(json.dumps(sums))


def are_sound(folder: Path, patterns: Collection[str]) -> bool:
    """Whether the files that match are as they were written. A folder with no checksums is trusted."""
    if not (folder / FILE).is_file():
        return True
    try:
        return all(
            zlib.crc32((folder / name).read_bytes()) == checksum
            for name, checksum in json.loads((folder / FILE).read_bytes()).items()
            if any(map(Path(name).match, patterns)) and Path(name).name == name
        )
    except (FileNotFoundError, ValueError, AttributeError):
        return False
