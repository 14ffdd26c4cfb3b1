"""The days on which a company reports its earnings. The twin of web/src/prices/earnings.ts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from tickercast.spec import load_spec

EarningsTime = Literal["before", "after", "unknown"]
"""Before the open or during trading, which moves that day's close, or after the close."""

RULES = load_spec("earnings")
QUARTERS = 4


@dataclass(frozen=True, order=True)
class EarningsDate:
    """One quarter's date. The days are yyyy-mm-dd, and are equal where it is known and not just estimated."""

    first: str
    last: str
    time: EarningsTime = "unknown"

    def __str__(self) -> str:
        days = self.first if self.is_exact else f"{self.first}..{self.last}"
        return days if self.time == "unknown" else f"{days} {self.time}"

    @property
    def is_exact(self) -> bool:
        return self.first == self.last

    def is_near(self, other: "EarningsDate") -> bool:
        """Whether the two are under half a quarter apart, and so are for the same earnings."""
        apart = _days_between(min(self.last, other.last), max(self.first, other.first))
        return bool(apart <= RULES["sameQuarterDays"])

    def timing(self, day: date) -> Literal["before", "perhaps", "after"]:
        """Whether the earnings come before that day's close, after it, or perhaps either."""
        close = f"{day:%Y-%m-%d}"
        if self.last < close or (self.last == close and self.time == "before"):
            return "before"
        if self.first > close or (self.first == close and self.time == "after"):
            return "after"
        return "perhaps"

    def is_within_year(self, day: date) -> bool:
        """Whether it falls on that day or in the year after, as a company's next date does."""
        start = f"{day:%Y-%m-%d}"
        return self.last >= start and _days_between(start, self.first) <= RULES["furthestDays"]


def merged(known: Iterable[EarningsDate], newer: Iterable[EarningsDate]) -> tuple[EarningsDate, ...]:
    """Put known and newer dates in order, each newer one in the place of the one known for its quarter."""
    newer = set(newer)
    return tuple(sorted(newer | {one for one in known if not any(map(one.is_near, newer))}))


def worth_taking(known: Iterable[EarningsDate], newer: Iterable[EarningsDate]) -> tuple[EarningsDate, ...]:
    """Leave out the newer dates that are only estimates of one that is known exactly."""
    exact = [one for one in known if one.is_exact]
    return tuple(one for one in newer if one.is_exact or not any(map(one.is_near, exact)))


def note_on_year(given: Collection[EarningsDate], last_price: date) -> str:
    """Warn of a mistyped year, where none of the dates that a user gave can be the next one."""
    if not given or any(one.is_within_year(last_price) for one in given):
        return ""
    if len(given) > QUARTERS and max(given).timing(last_price) == "before":
        return ""  # Years of past dates are given for training or a backtest.
    return (
        f"The earnings date {max(given).first} is not in the year after the last price, "
        f"{last_price:%Y-%m-%d}. If it is meant to be the next one, check its year."
    )


def _days_between(start: str, end: str) -> int:
    return (date.fromisoformat(end) - date.fromisoformat(start)).days
