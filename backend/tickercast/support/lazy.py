"""A mapping that makes each value when it is looked up, so thousands of symbols take little memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


class Lazy(Mapping[str, T]):
    def __init__(self, makers: Mapping[str, Callable[[], T]]) -> None:
        self.makers = makers

    def __getitem__(self, key: str) -> T:
        return self.makers[key]()

    def __contains__(self, key: object) -> bool:
        return key in self.makers

    def __iter__(self) -> Iterator[str]:
        return iter(self.makers)

    def __len__(self) -> int:
        return len(self.makers)
