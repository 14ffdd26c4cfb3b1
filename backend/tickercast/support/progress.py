"""Progress of long work: a bar on a terminal, or whatever a caller such as the admin listens with."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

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
    if listener is None:
        yield from tqdm(steps, desc=label, total=total, delay=1, leave=False, disable=None)
        return
    listener(label, 0, total)
    for done, step in enumerate(steps, start=1):
        yield step
        listener(label, done, total)
