import json
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import run
from tickercast.prices import store
from tickercast.prices.history import History
from tickercast.prices.security import Dividend, Security

CASES = json.loads((Path(__file__).parents[2] / "cases" / "securities.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["symbol"])
def test_a_symbol_and_its_dates_fill_in_what_nobody_said(case):
    days = pd.date_range("2023-01-03", "2023-03-31", freq="D" if case.get("everyDay") else "B", name="date")
    rows = pd.DataFrame({"close": 100.0}, days.drop(pd.to_datetime(case.get("closed", []))))
    security = History(case["symbol"], rows, Security(**case.get("known", {}))).clean().security
    assert {fact: getattr(security, fact) for fact in case["expected"]} == case["expected"]


def test_the_user_overrules_the_suffix_and_the_store_keeps_it(demo):
    assert tickercast.load(demo, symbol="DEMO.L", currency="gbp").security.currency == "GBP"
    assert run("import", demo, "--symbol", "DEMO.L", "--currency", "USD", "--lot", 50).exit_code == 0
    security = tickercast.load("DEMO.L").security
    assert (security.currency, security.lot) == ("USD", 50)
    assert tickercast.load(tickercast.load("DEMO.L"), currency="GBX").security.currency == "GBp"


@pytest.mark.parametrize("option", [{"currency": "dollars"}, {"lot": 0}, {"lot": 2.5}])
def test_a_wrong_unit_or_lot_is_named(demo, option):
    with pytest.raises(tickercast.TickercastError, match=f"`{next(iter(option))}`"):
        tickercast.load(demo, **option)


def test_every_fact_comes_back_from_the_store(demo):
    facts = {"isin": "XX0000000000", "name": "Demo", "kind": "fund", "exchange": "XLON", "currency": "GBp"}
    facts |= {"lot": 5, "dividends": (Dividend("2019-03-01", 1.5),)}
    store.save(History.of(tickercast.load(demo)).with_security(**facts))
    security = store.read("DEMO")[0].security
    assert {fact: getattr(security, fact) for fact in facts} == facts
