"""The joining rule, on the cases that the browser's twin passes too."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast.prices.agreement import JoinError
from tickercast.prices.history import History
from tickercast.prices.joining import join

CASES = json.loads((Path(__file__).parents[2] / "cases" / "joining.json").read_text())
COLUMNS = {"close": "close", "adjClose": "adj_close", "volume": "volume"}


def history_of(given):
    first = pd.Timestamp("2024-01-01") + pd.Timedelta(days=given["start"])
    columns = {COLUMNS[name]: values for name, values in given.items() if name in COLUMNS}
    return History(
        "DEMO", pd.DataFrame(columns, pd.date_range(first, periods=len(given["close"])), dtype=float)
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_shared_cases(case):
    arguments = history_of(case["old"]), history_of(case["new"]), case.get("answer", "ask")
    if "refused" in case:
        with pytest.raises(JoinError, match=re.escape(case["refused"])):
            join(*arguments)
        return
    joined = join(*arguments)
    for name in case.keys() & COLUMNS:
        np.testing.assert_allclose(joined.history.rows[COLUMNS[name]], np.array(case[name], float), rtol=1e-5)
    assert (joined.alters, joined.note) == (case["alters"], case.get("note", joined.note))


@pytest.mark.parametrize("seed", range(20))
def test_a_rescaled_piece_joins_and_a_close_relative_does_not(seed):
    random = np.random.default_rng(seed)
    closes = made_up_prices(200, seed=seed).bars[["close"]]
    old, shared = History("DEMO", closes.iloc[:150].round(2)), int(random.integers(8, 100))
    later = closes.iloc[150 - shared :] * random.uniform(0.3, 3)

    joined = join(old, History("DEMO", later.round(2))).history.rows

    np.testing.assert_allclose(np.diff(np.log(joined["close"])), np.diff(np.log(closes["close"])), atol=1e-3)
    relative = later * np.exp(random.normal(0, 0.002, later.shape).cumsum(axis=0))
    with pytest.raises(JoinError):
        join(old, History("DEMO", relative.round(2)))
