"""Dividends in the gap between two closes that were rounded."""

import numpy as np
import pandas as pd
import pytest

from tickercast.prices.clean import clean


@pytest.mark.parametrize("pays", [True, False])
def test_rounding_neither_hides_a_dividend_nor_makes_one(pays):
    days, random = pd.bdate_range("2020-01-01", periods=700, name="date"), np.random.default_rng(0)
    for _ in range(100):
        close = random.uniform(20, 500) * np.exp(random.normal(0, random.uniform(0.003, 0.02), 700).cumsum())
        rows = np.arange(random.integers(1, 63), 700, 63)[: 99 * pays]
        later = np.array([np.count_nonzero(rows > row) for row in range(700)])
        adjusted = close * random.uniform(0.7, 1) * (1 - random.uniform(0.008, 0.03)) ** later
        table = pd.DataFrame({"close": close, "adj_close": adjusted}, days).round(random.choice([2, 4, 6]))

        found = clean("DEMO", table).security.dividends

        assert [paid.date for paid in found] == days[rows].strftime("%F").tolist()
