"""Keep TensorFlow's and LiteRT's chatter off the user's screen."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STANDARD_ERROR = 2
_CHATTER = re.compile(
    rb"(?m)^(?:[IWE]\d{4} [\d:.]+ +\d+ \w+\.cc:\d+\]"
    rb"|WARNING: All log messages before absl"
    rb"|INFO: Created TensorFlow Lite"
    rb"|[\d-]{10} [\d:.]+: [IWE] (?:tensorflow|external)/).*\n"
)
"""The lines of their C++ loggers, which ignore the log level that they are given."""

_diverting = threading.RLock()


@contextmanager
def silenced() -> Iterator[None]:
    """Hold standard error back, then pass on all of it but that chatter, such as another thread's error."""
    with _diverting, tempfile.TemporaryFile() as held:
        screen = os.dup(_STANDARD_ERROR)
        os.dup2(held.fileno(), _STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(screen, _STANDARD_ERROR)
            held.seek(0)
            with os.fdopen(screen, "wb") as stream:
                stream.write(_CHATTER.sub(b"", held.read()))
