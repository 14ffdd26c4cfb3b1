"""`options`, on chains that QuantLib priced. tests/web/forecasts/chains.test.ts runs the same cases."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tickercast
from answer_cases import prices_of
from chains import cboe_errors, prices_for, quantlib_errors
from fakes import FakeYahoo, reply
from support import made_up_prices, run, save_csv
from tickercast.server.site import create_app

CASES = json.loads((Path(__file__).parents[2] / "cases" / "chains.json").read_text("utf-8"))
COLUMNS = (
    "symbol,origin,expiry,kind,strike,bid,ask,"
    "implied_volatility,fair_premium,fair_volatility,p_itm,p_touch,verdict"
)


def saved(lines, folder):
    (folder / "chain.csv").write_text("\n".join(lines))
    return folder / "chain.csv"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case, tmp_path):
    prices, chain = prices_of(case["security"]), saved(case["lines"], tmp_path)
    if "refused" in case:
        with pytest.raises(tickercast.TickercastError, match=case["refused"]):
            tickercast.options(prices, chain, model="walk", **case["typed"])
        return
    rows = tickercast.options(prices, chain, model="walk", **case["typed"]).to_frame()
    assert rows["spot"][0] == pytest.approx(case.get("spot", 100), abs=0.1)
    if "forward" in case:
        assert rows["forward"][0] == pytest.approx(case["forward"] or np.nan, abs=0.05, nan_ok=True)
    if "volatility" in case:
        out = rows[(rows["bid"] >= 0.1) & ((rows["strike"] > rows["spot"]) == (rows["kind"] == "call"))]
        assert out["implied_volatility"].tolist() == pytest.approx([case["volatility"]] * len(out), abs=0.003)
    judged = {f"{row.kind} {row.strike:g}": row.verdict + row.doubt for row in rows.itertuples()}
    assert judged.items() >= case.get("judged", {}).items()
    if position := case.get("position"):
        asked = {"chain": chain, "until": rows["expiry"][0], "model": "walk"} | case["typed"]
        (row,) = tickercast.strategy(prices, position["legs"], **asked)["DEMO"]
        expected = [position["cost"], position["fairValue"]]
        assert [row["cost"], row["fair_value"]] == pytest.approx(expected, abs=0.005)


def test_a_strategy_names_a_crossed_quote_and_an_expiry_that_it_cannot_value(tmp_path):
    lines = ["Expiry,Type,Strike,Bid,Ask", "2024-04-19,put,95,1.2,1", "2026-01-16,put,95,9,9.5"]
    asked = (
        save_csv(prices_of("plain"), tmp_path),
        "--chain",
        saved(lines, tmp_path),
        "--leg",
        "sell put 95",
    )
    assert '"sell 1 put 95" is crossed' in run("strategy", *asked, "--until", "2024-04-19").stdout
    assert "trading days ahead" in run("strategy", *asked, "--until", "2026-01-16").stderr
    assert "--until" in run("strategy", *asked).stderr


def test_a_contract_gets_the_figures_that_odds_gives_it_alone():
    prices, asked = prices_of("payer"), {"until": "2024-04-19", "interest": "4%", "model": "walk"}
    chain = pd.DataFrame({"type": "put", "strike": [95], "bid": [2.5], "ask": [2.5]})
    (row,) = tickercast.options(prices, chain, **asked)["DEMO"]
    (alone,) = tickercast.odds(prices, 95, premium=2.5, **asked)["DEMO"]
    same = ("implied_volatility", "fair_premium", "fair_volatility", "p_touch", "verdict")
    assert [row[name] for name in (*same, "p_itm")] == pytest.approx(
        [alone[name] for name in (*same, "p_close_beyond")]
    )
    assert row["verdict"] == "overpriced"


def test_a_closing_price_is_stale_unless_it_traded_that_day():
    chain = pd.DataFrame({"type": "put", "strike": [95, 100], "close": [0.8, 2.5], "volume": [0, 12]})
    rows = tickercast.options(prices_of("plain"), chain, until="2024-04-19", model="walk").to_frame()
    assert (rows["doubt"] == "stale").tolist() == [True, False]


def test_the_command_lists_every_contract_and_says_which_expiries_it_cannot_value(tmp_path):
    others = ["2024-03-01,put,100,1,1.1", "2026-01-16,put,100,9,9.5"]
    files = (save_csv(prices_of("plain"), tmp_path), "--chain", saved(CASES[0]["lines"] + others, tmp_path))
    whole, one = (
        run("options", *files, "--format", "csv", *more) for more in ([], ["--until", "2024-04-19"])
    )
    rows = pd.read_csv(io.StringIO(whole.stdout))
    assert whole.stdout.startswith(COLUMNS)
    assert (len(rows), len(one.stdout.splitlines())) == (12, 11)
    assert rows["doubt"].iloc[[0, -1]].tolist() == ["expired", "beyondReach"]
    assert rows["implied_volatility"].notna().tolist() == [False] + [True] * 11
    for said in (whole.stderr, run("options", *files).stdout):
        assert "2024-03-01" in said
        assert "2026-01-16" in said
    assert "2024-03-01, 2024-04-19, 2026-01-16" in run("options", *files, "--until", "2024-04-12").stderr
    assert "nothing to value" in run("options", *files, "--until", "2024-03-01").stderr


def test_volatilities_a_year_out_are_those_that_quantlib_priced_with():
    errors = [
        own
        for form, _, own in quantlib_errors(2)
        if form.endswith("yield, unknown from the prices") or "escrowed dividends, known" in form
    ]
    assert len(errors) == 4
    assert np.concatenate(errors).max() < 0.5


def test_volatilities_a_month_out_are_cboes_own(market_data):
    file = market_data / "chains" / "cboe_SPY.csv"
    rows = tickercast.options(prices_for(file), file, until="2025-10-24", model="walk").to_frame()
    assert np.mean(cboe_errors(file, rows)[29] <= 0.5) >= 0.95


@pytest.fixture
def yahoo():
    """Yahoo, with two expiries of options on DEMO."""
    prices = made_up_prices(300)
    spot, last = prices.column("close")[-1], prices.dates[-1]
    quotes = [
        (last + pd.Timedelta(days=days), kind, round(spot), 2.0, 2.1)
        for days in (11, 39)
        for kind in ("call", "put")
    ]
    with FakeYahoo() as fake:
        fake.serve(prices)
        fake.list_options("DEMO", 1.01 * spot, last + pd.Timedelta(hours=20), quotes)
        yield fake


def test_without_a_chain_yahoos_is_fetched(yahoo):
    rows = tickercast.options("DEMO", model="walk").to_frame()
    assert rows["expiry"].astype(str).tolist() == ["2019-03-08"] * 2 + ["2019-04-05"] * 2
    assert rows["spot"][0] == pytest.approx(1.01 * tickercast.load("DEMO").column("close")[-1])
    assert rows["implied_volatility"].notna().all()
    assert len(tickercast.options("DEMO", until="2019-04-05", model="walk")["DEMO"]) == 2
    assert "2019-03-08, 2019-04-05" in run("options", "DEMO", "--until", "2019-04-12").stderr


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ({"optionChain": {"result": []}}, 200, "no options on DEMO"),
        ({"finance": {}}, 503, "HTTP 503"),
        ({}, 429, "rate limit"),
    ],
)
def test_a_fetch_that_fails_says_why(yahoo, body, status, said):
    yahoo.replies[f"{yahoo.OPTIONS}DEMO"] = reply(json.dumps(body), status)
    assert said in run("options", "DEMO").stderr


def test_nothing_is_fetched_for_a_file_or_offline(yahoo, tmp_path, monkeypatch):
    assert "--chain" in run("options", save_csv(made_up_prices(300), tmp_path)).stderr
    fetched = tickercast.load("DEMO")
    del os.environ[yahoo.variable]  # `monkeypatch` would put it back after the fake has gone.
    with pytest.raises(tickercast.TickercastError, match=r"TICKERCAST_OFFLINE.*`chain`"):
        tickercast.options(fetched)
    assert not any(path.startswith(yahoo.OPTIONS) for path in yahoo.requests)


def test_the_local_site_fetches_a_chain_that_the_reader_takes(yahoo, tmp_path):
    prices, client = tickercast.load("DEMO"), create_app().test_client()
    text = client.post("/api/chains", json={"symbol": "DEMO"}).json["csv"]
    assert len(tickercast.options(prices, saved([text], tmp_path), model="walk")["DEMO"]) == 4
    assert "NOPE" in client.post("/api/chains", json={"symbol": "NOPE"}).json["error"]
    assert client.post("/api/chains", data='{"symbol": "DEMO"}', content_type="text/plain").status_code == 415
    assert client.post("/api/chains", json={"symbol": "DEMO"}, headers={"Via": "proxy"}).status_code == 404


def test_a_typed_yield_is_not_taken_off_an_index_which_is_a_price_already():
    def answer(**more):
        return tickercast.odds(prices_of("index"), 95, horizon=250, iv="20%", model="walk", **more)["DEMO"][0]

    without, typed = answer(), answer(dividend_yield="4%")
    assert typed["p_close_beyond"] == without["p_close_beyond"]
    assert typed["premium"] > 1.1 * without["premium"]
