"""The error that users see, and the way that each front words its advice."""

import re
from collections.abc import Callable

_OPTION = re.compile(r"`(\w+)(?:=([^`]+))?`")


class TickercastError(Exception):
    """Something that the user can put right. The message says what, and how.

    Advice names an option as Python spells it, in backticks: "Lower `rate`", "Add `replace=True`".
    The command and the admin pass it through `reworded`, to name their own flag or field.
    """

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it for a worker without calling `__init__` again, which in a subclass words the message."""
        return Exception.__new__, (type(self), *self.args), vars(self)


def reworded(message: str, word_for: Callable[[str, str | None], str | None]) -> str:
    """The message with each option as `word_for(keyword, value)` names it. None leaves it as it is."""
    return _OPTION.sub(lambda option: word_for(option[1], option[2]) or option[0], message)


def require(name: str, value: object, holds: object, need: str) -> None:
    """Refuse the option `name` unless `holds`. `need` says what it must be."""
    if not holds:
        raise TickercastError(f"`{name}` must be {need}. Received: {value}.")
