"""Checksums of a stored model's files. Damaged weights still run, and would give wrong forecasts."""

import zlib
from collections.abc import Collection
from pathlib import Path

from tickercast.support import stored

FILE = "checksums.json"


def write(folder: Path) -> None:
    sums = {
        file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.iterdir()) if file.name != FILE
    }
    (folder / FILE).write_bytes(stored.encode_part(sums))


def are_sound(folder: Path, patterns: Collection[str]) -> bool:
    """Whether the files that match are as they were written. A folder with no checksums is trusted."""
    if not (folder / FILE).is_file():
        return True
    try:
        sums = stored.decode_part((folder / FILE).read_bytes(), dict[str, int])
        return all(
            zlib.crc32((folder / name).read_bytes()) == checksum
            for name, checksum in sums.items()
            if any(map(Path(name).match, patterns)) and Path(name).name == name
        )
    except (FileNotFoundError, ValueError):
        return False
