"""A mapping that makes each value when it is looked up, so thousands of symbols take little memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


class Lazy(Mapping[str, T]):
    def __init__(self, loaders: Mapping[str, Callable[[], T]]) -> None:
        self.loaders = loaders

    def __getitem__(self, key: str) -> T:
        return self.loaders[key]()

    def __contains__(self, key: object) -> bool:
        return key in self.loaders

    def __iter__(self) -> Iterator[str]:
        return iter(self.loaders)

    def __len__(self) -> int:
        return len(self.loaders)
