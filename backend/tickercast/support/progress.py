"""Progress of long work: a bar on a terminal, or whatever a caller such as the admin listens with."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int], None]
"""Called with the label, the steps done and the steps in all. It may raise, to cancel the work."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    listener = _listener.get()
    if listener:
        listener(label, 0, total)
        for done, step in enumerate(steps, start=1):
            yield step
            listener(label, done, total)
    elif sys.stderr and sys.stderr.isatty():
        from tqdm import tqdm  # noqa: PLC0415 (slow to import)

        yield from tqdm(steps, desc=label, total=total, delay=1, leave=False)
    else:
        yield from steps
