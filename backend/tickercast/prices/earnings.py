"""The days on which a company reports its earnings, as far as they are known."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

EarningsTime = Literal["before", "after", "unknown"]
"""Before the open or during trading, which moves that day's close, or after the close."""

SAME_QUARTER_DAYS = 40
"""Under half a quarter: two dates that are this near each other are for one report."""


@dataclass(frozen=True, order=True)
class EarningsDate:
    """One report. The days are yyyy-mm-dd, and are equal where the date is known and not just estimated."""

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
        apart = date.fromisoformat(max(self.first, other.first)) - date.fromisoformat(
            min(self.last, other.last)
        )
        return apart.days <= SAME_QUARTER_DAYS


def merged(known: Iterable[EarningsDate], newer: Iterable[EarningsDate]) -> tuple[EarningsDate, ...]:
    """Known and newer reports in order, each newer date in the place of the one known for its quarter."""
    newer = set(newer)
    return tuple(sorted(newer | {report for report in known if not any(map(report.is_near, newer))}))
