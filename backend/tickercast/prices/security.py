"""What is known of the security that prices belong to. The twin of web/src/prices/security.ts."""

from dataclasses import dataclass, fields
from typing import Literal

from tickercast.prices.earnings import EarningsDate

Kind = Literal["stock", "fund", "index", "currency", "coin", "future", ""]


@dataclass(frozen=True, order=True)
class Dividend:
    """A cash payment for each share, in the unit of the quoted close. `date` is its ex-dividend day."""

    date: str
    amount: float


@dataclass(frozen=True)
class Security:
    """The facts that travel with a symbol's rows. Each is empty or None while it is unknown."""

    id: str = ""
    """Given when it is first stored, and kept through a rename or a new source."""
    isin: str = ""
    name: str = ""
    kind: Kind = ""
    exchange: str = ""
    """An exchange_calendars name, such as XNYS, which gives its trading days."""
    currency: str = ""
    """The unit that prices are quoted in, which may be a hundredth, such as GBp."""
    lot: int | None = None
    """The number of shares that trade together."""
    dividends: tuple[Dividend, ...] | None = None
    """Past payments, oldest first. Empty where it is known to have paid none."""
    earnings: tuple[EarningsDate, ...] = ()
    """Past and coming earnings dates, oldest first."""

    @property
    def may_be_share(self) -> bool:
        """Whether it is a stock or a fund, or nothing says otherwise."""
        return self.kind in ("stock", "fund", "")

    def filled_from(self, other: "Security") -> "Security":
        """Take from `other` each fact that is unknown here."""
        own, others = vars(self), vars(other)
        return Security(*(others[f.name] if own[f.name] == f.default else own[f.name] for f in fields(self)))
