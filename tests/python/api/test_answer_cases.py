"""From what is typed to the answer. tests/web/forecasts/answers.test.ts runs the same cases."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tickercast
from answer_cases import CASES, prices_of

STRATEGIES = json.loads((Path(__file__).parents[2] / "cases" / "strategies.json").read_text("utf-8"))


def answer(ask, case):
    (row,) = ask(prices_of(case["security"]), model="walk", horizon=case["horizon"], **case["typed"])["DEMO"]
    return {name: None if pd.isna(value) else value for name, value in row.items()}


@pytest.mark.parametrize(
    ("ask", "case"),
    [
        pytest.param(getattr(tickercast, ask), case, id=case["name"])
        for ask in ("odds", "trade")
        for case in CASES[ask]
    ],
)
def test_the_cases_shared_with_the_browser_hold(ask, case):
    if "refused" in case:
        with pytest.raises(tickercast.TickercastError, match=f"`{case['refused']}`"):
            answer(ask, case)
    else:
        row = answer(ask, case)
        assert {name: row[name] for name in case["answer"]} == pytest.approx(case["answer"], rel=1e-5)


@pytest.mark.parametrize("case", STRATEGIES, ids=lambda case: case["name"])
def test_the_strategies_shared_with_the_browser_hold(case):
    if "refused" in case:
        with pytest.raises(tickercast.TickercastError, match=re.escape(case["refused"])):
            answer(tickercast.strategy, case)
    else:
        row = answer(tickercast.strategy, case)
        expected = {name: np.inf if value == "inf" else value for name, value in case["answer"].items()}
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("security", "typed", "facts"),
    [
        ("plain", {}, ["3.875%", "2026-11-09", "guess", "`interest` and `dividend_yield`"]),
        ("plain", {"interest": "5%"}, ["5% interest", "Give `dividend_yield`"]),
        ("plain", {"dividend_yield": "0%"}, ["Give `interest`."]),
        ("india", {}, ["European", "6.5%", "no rate is built in"]),
    ],
)
def test_the_rate_is_shown_and_a_figure_that_would_settle_the_verdict_is_asked_for(security, typed, facts):
    notes = " ".join(
        tickercast.odds(prices_of(security), "0%", premium=10, horizon=250, model="walk", **typed).notes
    )
    assert [fact for fact in facts if fact not in notes] == []


def test_symbols_that_wait_for_the_entry_and_those_at_it_are_answered_together():
    prices = [prices_of("plain"), replace(prices_of("london"), symbol="OTHER")]
    together = tickercast.trade(prices, "-4%", "+8%", entry=100, model="walk")
    alone = [tickercast.trade(one, "-4%", "+8%", entry=100, model="walk").to_frame() for one in prices]
    pd.testing.assert_frame_equal(together.to_frame(), pd.concat(alone, ignore_index=True))
    assert together.to_frame()["p_entry"].round(6).tolist() == [1, 0]


def test_amounts_are_printed_with_their_unit_and_a_lot_that_is_too_large_is_said():
    def printed(security, account):
        return repr(tickercast.trade(prices_of(security), "-4%", "+8%", account=account, model="walk"))

    assert all(fact in printed("london", 10_000) for fact in ("400 shares", "2,500.00 GBP", "600.00 GBp"))
    assert all(fact in printed("tokyo", 1_000_000) for fact in ("lot of 100", "12,000.00 JPY", "1.20%"))
    assert "`lot`" in printed("hongKong", 100_000)
