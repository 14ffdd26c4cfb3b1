import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tickercast.forecasts.contract import MISSING
from tickercast.forecasts.windows import log_bars, windows, with_holidays
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import COLUMNS, ExtraSeries, Prices

CASES = json.loads((Path(__file__).parents[2] / "cases" / "windows.json").read_text())


def frame(table, columns):
    return pd.DataFrame({name: table[name] for name in columns}, pd.to_datetime(table["dates"]), dtype=float)


@pytest.mark.parametrize("case", CASES["cases"], ids=lambda case: case["name"])
def test_windows_are_those_that_the_browser_cuts(case):
    prices = Prices("DEMO", frame(case["prices"], COLUMNS)).with_security(exchange=case["prices"]["calendar"])
    extras = [
        ExtraSeries("X", frame(extra, ("value", "volume")), extra["calendar"], is_prices=True)
        for extra in case["extras"]
    ]
    expected = [
        (np.arcsinh if channel > 4 and channel % 2 else np.log)(np.array(values, float))
        for channel, values in enumerate(case["window"])
    ]

    cut = windows(log_bars(prices, extras), len(expected[0]))[case["origin"]]

    np.testing.assert_allclose(cut, np.nan_to_num(expected, nan=MISSING), atol=1e-6)


@pytest.mark.parametrize("case", CASES["holidays"], ids=lambda case: case["name"])
def test_holidays_are_those_that_the_browser_keeps(case):
    spaced, places = with_holidays(
        np.ones((1, len(case["dates"]))), day_numbers(pd.to_datetime(case["dates"]))
    )
    assert places.tolist() == np.flatnonzero(spaced[0] != MISSING).tolist() == case["places"]
