"""Keep native libraries' chatter off the user's screen."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_diverting = threading.RLock()


@contextmanager
def silenced() -> Iterator[None]:
    """TensorFlow's C++ side ignores its own log level, so the descriptor itself is diverted."""
    with _diverting, Path(os.devnull).open("wb") as sink:
        standard_error = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)
