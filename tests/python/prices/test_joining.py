"""The joining rule, on the cases that the browser's twin passes too."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast.prices.agreement import Closes, JoinError, same_security
from tickercast.prices.calendars import day_numbers
from tickercast.prices.history import History
from tickercast.prices.joining import join
from tickercast.prices.security import Security

CASES = json.loads((Path(__file__).parents[2] / "cases" / "joining.json").read_text())
COLUMNS = {"close": "close", "adjClose": "adj_close", "volume": "volume"}


def history_of(given):
    first = pd.Timestamp("2024-01-01") + pd.Timedelta(days=given["start"])
    columns = {COLUMNS[name]: values for name, values in given.items() if name in COLUMNS}
    rows = pd.DataFrame(columns, pd.date_range(first, periods=len(given["close"])), dtype=float)
    return History("DEMO", rows, replace(msgspec.convert(given.get("security", {}), Security)))


@pytest.mark.parametrize("case", [case for case in CASES if "same" in case], ids=lambda case: case["name"])
def test_shared_cases_of_one_security_by_contents(case):
    rows = (history_of(case[side]).rows for side in ("old", "new"))
    sides = (Closes(day_numbers(one.index), one["close"].to_numpy(), np.zeros(len(one))) for one in rows)
    assert same_security(*sides) == case["same"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_shared_cases(case):
    arguments = history_of(case["old"]), history_of(case["new"]), case.get("answer", "ask")
    attempt = partial(join, *arguments, is_vouched=case.get("vouched", False))
    if "refused" in case:
        with pytest.raises(JoinError, match=re.escape(case["refused"])):
            attempt()
        return
    joined = attempt()
    security = joined.history.security
    assert security.currency == case.get("currency", security.currency)
    assert [one.amount for one in security.dividends or ()] == pytest.approx(case.get("dividends", []))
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
