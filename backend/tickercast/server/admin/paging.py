"""Long lists, searched and cut into pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request

T = TypeVar("T")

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
