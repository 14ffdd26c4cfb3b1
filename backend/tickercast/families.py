"""The per-symbol families. Each has a module in `networks/` that defines its `FAMILY`."""

from collections.abc import Callable
from typing import Any

from tickercast.support.errors import TickercastError

Trunk = Callable[[Any], Any]
"""A user's own network: the Keras tensor of days (batch, window, features) in, any state out."""

HORIZON = 20
"""The days ahead that a family's network forecasts. Whatever runs a model reads that from its card."""

AVERAGE_HALF_LIVES = (5, 30, 250)
"""In trading days: the moving averages that a price may revert to."""

FAMILIES: dict[str, tuple[str, ...]] = {
    "lstm": (),
    "gru": (),
    "conv-lstm": (),
    "seq2seq": (),
    "direction": ("^GSPC",),
}
"""Each name, with the extra series that it uses when none is given."""

_OTHER_MODELS = ("pretrained", "walk", "garch", "drift", "average")


def name_of(family: object) -> str:
    """A family's checked name, or the one under which a user's trunk function is stored."""
    if callable(family):
        name = getattr(family, "__name__", "")
        return name if name.isidentifier() and name not in (*FAMILIES, *_OTHER_MODELS) else "custom"
    if family not in FAMILIES:
        raise TickercastError(f"There is no family called {family!r}. Choose from {', '.join(FAMILIES)}.")
    return str(family)
