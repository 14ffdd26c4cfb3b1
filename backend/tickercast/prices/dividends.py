"""The dividends that a security is expected to pay. The twin of web/src/prices/dividends.ts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tickercast.prices.calendars import dates_ahead, day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats

YEAR_DAYS = 365


@dataclass(frozen=True, eq=False)
class ExpectedDividends:
    amounts: Floats
    """(days,): the cash for each share that goes ex-dividend on each coming trading day."""
    yearly_yield: float
    """The coming year's dividends, as a share of the price now."""
    basis: Literal["known", "typed", "unknown"]
    """Where it is unknown, the amounts and the yield are zero."""


def expected_dividends(
    prices: Prices, days: int, price: float, typed_yield: float | None
) -> ExpectedDividends:
    """The dividends of the `days` trading days after the last bar, when the price is now `price`."""
    last, sessions = day_numbers(prices.dates, 1)[0], day_numbers(dates_ahead(prices, days).dates)
    if typed_yield is not None:
        return ExpectedDividends(
            np.diff(sessions, prepend=last) * typed_yield * price / YEAR_DAYS, typed_yield, "typed"
        )
    return ExpectedDividends(np.zeros(days), 0.0, "unknown" if prices.security.dividends is None else "known")
