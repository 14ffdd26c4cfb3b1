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
_cancel_check: ContextVar[Callable[[], None] | None] = ContextVar("cancel_check", default=None)


@contextmanager
def listening(listener: Listener, cancel_check: Callable[[], None] | None = None) -> Iterator[None]:
    """Hear the block's progress. `cancel_check` runs before each commit, and may raise to prevent it."""
    token, check_token = _listener.set(listener), _cancel_check.set(cancel_check)
    try:
        yield
    finally:
        _listener.reset(token)
        _cancel_check.reset(check_token)


def stop_if_cancelled() -> None:
    """Call this at the last moment before a change that the user would see takes effect."""
    if check := _cancel_check.get():
        check()


def track(steps: Iterable[T], label: str, total: int, start: int = 0) -> Iterator[T]:
    """Yield the steps, and report each. `start` of the `total` were done by work that was cut short."""
    listener = _listener.get()
    if listener:
        listener(label, start, total)
        for done, step in enumerate(steps, start=start + 1):
            yield step
            listener(label, done, total)
    elif sys.stderr and sys.stderr.isatty():
        from tqdm import tqdm  # noqa: PLC0415 (slow to import)

        yield from tqdm(steps, desc=label, total=total, initial=start, delay=1, leave=False)
    else:
        yield from steps
