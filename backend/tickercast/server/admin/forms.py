"""What pages share: reading forms, paging lists and queueing jobs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, TypeVar

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tickercast.prices import store
from tickercast.server.jobs import queue
from tickercast.support.errors import TickercastError

T = TypeVar("T")
View = Callable[..., ResponseReturnValue]

PER_PAGE = 50


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    pages: int
    total: int


def paged(items: Sequence[T], text_of: Callable[[T], str] = str, size: int = PER_PAGE) -> Page[T]:
    """The items that match `?q=`, and of those the ones on `?page=`."""
    wanted = request.args.get("q", "").strip().casefold()
    found = [item for item in items if wanted in text_of(item).casefold()] if wanted else items
    pages = max(1, -(-len(found) // size))
    number = min(max(request.args.get("page", 1, type=int), 1), pages)
    return Page(found[(number - 1) * size : number * size], number, pages, len(found))


def text(name: str) -> str:
    return request.values.get(name, "").strip()


def ticked(name: str) -> bool:
    return name in request.form


def parsed(name: str, parse: Callable[[str], T], label: str, need: str) -> T | None:
    """None for a field that was left empty."""
    try:
        return parse(text(name)) if text(name) else None
    except ValueError:
        raise TickercastError(f"{label} must be {need}. Received: {text(name)}.") from None


def stored_symbols(name: str) -> list[str]:
    return in_store(request.form.getlist(name))


def in_store(names: Iterable[str]) -> list[str]:
    """A name from a form is only ever looked up in the store."""
    chosen = list(dict.fromkeys(filter(None, names)))
    for symbol in chosen:
        if not store.has(symbol):
            raise TickercastError(f"{symbol} is not stored. Add it on the Symbols page, or choose another.")
    return chosen


def go(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(f"admin.{endpoint}", **values), 303)


def queued(kind: str, title: str, **arguments: object) -> ResponseReturnValue:
    return go("jobs_show", number=queue.submit(kind, title, **arguments))


def named(symbols: Sequence[str]) -> str:
    return ", ".join(symbols) if len(symbols) <= 3 else f"{len(symbols):,} symbols"


def back_to(page: View) -> Callable[[View], View]:
    """A refused form is shown again on its page, with the reason and with what was typed."""

    def decorate(action: View) -> View:
        @wraps(action)
        def attempt() -> ResponseReturnValue:
            try:
                return action()
            except TickercastError as error:
                flash(str(error)[:1000], "bad")
                return page(), 400  # type: ignore[return-value]

        return attempt

    return decorate
