"""The quotes of a security's options, at one time. The twin of web/src/prices/chain.ts."""

from dataclasses import dataclass

from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints

CHAINS = load_spec("chains")


@dataclass(frozen=True, eq=False)
class Contracts:
    """A chain's contracts, as columns. Days count from 1970, and whatever the chain doesn't give is NaN."""

    expiries: Floats
    calls: Bools
    strikes: Floats
    bids: Floats
    asks: Floats
    lasts: Floats
    """Closing or last prices. They are only read from a table that has no bids and asks."""
    volumes: Floats
    traded: Floats
    """The days of their last trades."""

    def take(self, chosen: Bools | Ints) -> "Contracts":
        return Contracts(**{name: column[chosen] for name, column in vars(self).items()})


@dataclass(frozen=True, eq=False)
class Chain:
    name: str
    """Of its file."""
    symbol: str
    """The security's. Empty if the chain doesn't say."""
    day: int | None
    """The day of the quotes."""
    spot: float | None
    """The security's price at the time."""
    multiplier: float | None
    """The shares in a contract, where all have the same number."""
    named_expiry: int | None
    """A date in the file's name, for contracts that have no expiry."""
    contracts: Contracts
