"""A few of a security's daily returns, by which its prices are known again under any name or scale."""

from dataclasses import dataclass

import numpy as np

from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

FEWEST_DAYS = 3
LARGEST_ERROR = 0.1
"""The median gap between two sets of returns, as a share of their mean size."""


@dataclass(frozen=True)
class Fingerprint:
    days: tuple[int, ...] = ()
    returns: tuple[float, ...] = ()

    @classmethod
    def of(cls, prices: Prices, rows: Ints) -> "Fingerprint":
        """Take the log returns into these rows."""
        rows = np.unique(rows[rows > 0])
        returns = np.diff(prices.log_closes)[rows - 1].round(6)
        return cls(tuple(day_numbers(prices.dates)[rows].tolist()), tuple(returns.tolist()))

    def errors(self, days: Ints, log_closes: Floats) -> Floats:
        """How far these closes' returns are from its own on each of its days. NaN where they lack the day."""
        rows = np.minimum(np.searchsorted(days, self.days), len(days) - 1)
        errors = np.abs(log_closes[rows] - log_closes[rows - 1] - self.returns)
        return np.where((days[rows] == self.days) & (rows > 0), errors, np.nan)

    def matches(self, days: Ints, log_closes: Floats) -> bool | None:
        """Whether these closes are of its security, or None if they have too few of its days to tell."""
        errors = self.errors(days, log_closes)
        if np.isfinite(errors).sum() < FEWEST_DAYS:
            return None
        return bool(np.nanmedian(errors) <= LARGEST_ERROR * np.abs(self.returns).mean())


def rows_to_sample(count: int) -> Ints:
    """Up to 40 rows, closer together toward the end, so that a short recent history has some of them too."""
    rows: Ints = count - np.unique(np.geomspace(1, max(count - 1, 1), 40).round().astype(np.int64))[::-1]
    return rows[rows > 0]
