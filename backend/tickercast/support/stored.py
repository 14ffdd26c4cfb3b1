"""JSON that outlasts a release: typed, validated, and marked with its format."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically

T = TypeVar("T")


class _Header(msgspec.Struct):
    format: int


def check_format(found: int, newest: int, where: object) -> None:
    """Refuse what a later release wrote, so that it is neither misread nor overwritten."""
    if found > newest:
        raise TickercastError(f"{where} was written by a newer tickercast. Upgrade to use it.")


def decode(content: bytes, kind: type[T], newest_format: int, where: object) -> T:
    """A Struct or dataclass from its JSON. Damage raises `ValueError`, which names the field."""
    check_format(decode_part(content, _Header).format, newest_format, where)
    return decode_part(content, kind)


def decode_part(content: bytes | str, kind: type[T]) -> T:
    """Read JSON whose format is marked and checked elsewhere, as by its database or its folder's card."""
    return msgspec.json.decode(content, type=kind)


def encode(value: Any, format: int, indent: int = 0) -> bytes:
    compact = encode_part({"format": format, **msgspec.to_builtins(value)})
    return msgspec.json.format(compact, indent=indent) if indent else compact


def encode_part(value: Any) -> bytes:
    return msgspec.json.encode(value)


def read(file: Path, kind: type[T], newest_format: int) -> T:
    return decode(file.read_bytes(), kind, newest_format, file)


def write(file: Path, value: Any, format: int, indent: int = 0) -> None:
    """Replace the file in one step."""
    with atomically(file) as draft:
        draft.write_bytes(encode(value, format, indent))
