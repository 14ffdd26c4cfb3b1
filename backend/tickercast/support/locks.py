"""Locks between processes."""

from contextlib import AbstractContextManager
from pathlib import Path


def lock(file: Path, *, nested: bool = False) -> AbstractContextManager[object]:
    """Keep other processes and threads out while this is held. If `nested`, its holder may take it again."""
    from filelock import FileLock  # noqa: PLC0415 (slow to import, and only writers need it)

    return FileLock(file, is_singleton=nested)
