"""A series on which training pays: the VIX from 2014 to 2018, as the arch package carries it."""

from tickercast import library
from tickercast.prices import store

SYMBOL, FAMILY = "VIX-EXAMPLE", "gru"
CUTOFF = "2016-08-31"
"""The usual 250 days after a cutoff are too few to tell a gain of a few percent from luck."""


def store_example() -> None:
    """Store it, under a name that leaves the user's own VIX alone. It is not chosen for the site."""
    from arch.data import vix  # noqa: PLC0415 (arch is slow)

    with store.writing():
        if not store.has(SYMBOL):
            store.save(library.load(vix.load()["vix"].dropna(), symbol=SYMBOL), on_purpose=False)
