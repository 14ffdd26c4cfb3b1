"""Work out which of a chain's columns holds what. The twin of web/src/prices/read/chainHeader.ts."""

import re
from typing import NamedTuple

from tickercast.prices.chain import CHAINS
from tickercast.prices.read.vocabulary import key_of, words_of

_LONGEST_HEADER = 60
_KINDS: dict[str, str] = {word: kind for kind, words in CHAINS["kinds"].items() for word in words}
_ROLES = {role: list(map(key_of, words)) for role, words in CHAINS["roles"].items()}
_KEYS = {key for keys in _ROLES.values() for key in keys}
_PRICES = {*_ROLES["bid"], *_ROLES["last"]}


class Side(NamedTuple):
    """The columns that describe one contract in each row, by role."""

    kind: str
    columns: dict[str, int]


class _Column(NamedTuple):
    at: int
    key: str
    """Without any word for its kind."""
    kind: str = ""


def kind_of(word: str) -> str:
    """Read a word as "call" or "put". Any other gives an empty text."""
    return _KINDS.get(word.lower(), "")


def sides_of(names: list[str]) -> list[Side]:
    """Read a row as a header. It has one side, two where calls and puts share rows, or none if it is none."""
    columns = [_column_of(name, at) for at, name in enumerate(names)]
    named = {column.kind for column in columns if column.kind and column.key in _PRICES}
    if len(named) == 2:
        sides = [
            Side(kind, _roles_in([column for column in columns if column.kind in ("", kind)], place))
            for place, kind in ((0, "call"), (-1, "put"))
        ]
    elif any(len(_best_of(role, columns)) == 2 for role in ("bid", "last")):
        sides = [Side("", _roles_in(columns, place)) for place in (0, -1)]
    else:
        sides = [Side("".join(named), _roles_in(columns, 0))]
    return [side for side in sides if _is_whole(side.columns)]


def _column_of(name: str, at: int) -> _Column:
    if len(name) > _LONGEST_HEADER or "%" in name:
        return _Column(at, "")
    bare = re.sub(CHAINS["headerEndings"], "", re.sub(r"^\[(.*)\]$", r"\1", name.strip()))
    words = words_of(re.sub("(?<=[a-z])(?=[A-Z])", " ", bare))
    if "".join(words) in _KEYS:
        return _Column(at, "".join(words))
    kind = next(filter(None, map(kind_of, words)), "")
    # A column that is headed only "Calls" holds their names.
    return _Column(at, "".join(word for word in words if not kind_of(word)) or (kind and "contract"), kind)


def _best_of(role: str, columns: list[_Column]) -> list[_Column]:
    """The columns that bear the first of a role's words to be found."""
    keys = {column.key for column in columns}
    best = next((key for key in _ROLES[role] if key in keys), None)
    return [column for column in columns if column.key == best]


def _roles_in(columns: list[_Column], place: int) -> dict[str, int]:
    """Each role's column: of several, the first or the last."""
    found = {role: best[place].at for role in _ROLES if (best := _best_of(role, columns))}
    # A last price may be hours old, so it never stands in for an empty bid and ask.
    unused = {"last"} if {"bid", "ask"} <= found.keys() else {"bid", "ask"}
    return {role: at for role, at in found.items() if role not in unused}


def _is_whole(columns: dict[str, int]) -> bool:
    return bool(columns.keys() & {"bid", "last"} and columns.keys() & {"strike", "contract", "symbol"})
