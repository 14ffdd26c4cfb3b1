"""Where things live on disk, and how they are written without ever being half there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PureWindowsPath
from urllib.parse import quote, unquote

import platformdirs


def home() -> Path:
    return Path(os.environ.get("TICKERCAST_HOME") or platformdirs.user_data_dir("tickercast", False))


def shipped(folder: str) -> Path:
    """Where `models` or `web/dist` is: inside the package in a wheel, at the root in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def file_name(symbol: str) -> str:
    """A symbol as one harmless path part. With dots escaped too, `..` is a name like any other."""
    name = quote(symbol, safe="").replace(".", "%2E")
    # Windows keeps names such as PRN and CON for devices, and both are real symbols.
    return f"%{ord(name[0]):02X}{name[1:]}" if PureWindowsPath(name).is_reserved() else name


def symbol_of(name: str) -> str:
    return unquote(name)


@contextmanager
def atomically(target: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a hidden path at which to make a file or a new folder; it becomes `target` in one step.

    If `durable`, it is on the disk by then, so that a power cut leaves the old one or the new one whole.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{uuid.uuid4().hex}{target.suffix}")
    try:
        yield draft
        for file in draft.rglob("*") if draft.is_dir() else [draft]:
            if durable and file.is_file():
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and str(error.filename or draft).startswith(str(draft)):
            error.filename = str(target)  # the user has never heard of the draft
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)


def lock(file: Path, *, nested: bool = False) -> AbstractContextManager[object]:
    """Keep other processes and threads out while this is held. If `nested`, its holder may take it again."""
    from filelock import FileLock  # noqa: PLC0415 (slow to import, and only writers need it)

    return FileLock(file, is_singleton=nested)
