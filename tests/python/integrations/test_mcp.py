"""`tickercast mcp`, through the SDK's own client."""

import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from mcp import Client, StdioServerParameters

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.integrations.mcp.results import MOST_ROWS
from tickercast.integrations.mcp.tools import server

EXPIRY = "2021-03-19"


@pytest.fixture
def prices(tmp_path):
    return str(save_csv(made_up_prices(300, start="2020-01-02"), tmp_path))


def finished(coroutine):
    """Run it on another thread, since Playwright leaves a loop running on this one."""
    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, coroutine).result()


def call(tool, **arguments):
    async def ask():
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    return finished(ask())


def answer(tool, **arguments):
    result = call(tool, **arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def assert_same(row, expected):
    numbers = expected[[isinstance(cell, float) for cell in expected]].dropna().to_dict()
    assert {name: float(row[name]) for name in numbers} == pytest.approx(numbers)


def test_the_command_serves_read_only_tools_on_standard_input_and_output(prices):
    command = StdioServerParameters(
        command=str(Path(sys.executable).with_name("tickercast")), args=["mcp"], env=dict(os.environ)
    )
    strays = []

    async def hear(message):
        strays.append(message)

    async def talk():
        async with Client(command, message_handler=hear) as client:
            asked = {"prices": [prices, "NOWHERE"], "horizon": 7}
            return (await client.list_tools()).tools, await client.call_tool("forecast", asked)

    tools, result = finished(talk())
    names = ["forecast", "odds", "trade", "options", "strategy", "portfolio", "backtest"]
    assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(names, True)
    made = result.structured_content
    assert [row["horizon"] for row in made["rows"]] == [1, 5, 7]
    assert_same(made["rows"][-1], tickercast.forecast(prices, horizon=7).to_frame().iloc[-1])
    assert "years ago" in made["notes"][0]
    assert "Skipped NOWHERE" in made["notes"][-1]
    assert "5 trading days ahead, the 80% range held" in made["record"]
    assert not strays, "the client hears of each line that is not the protocol"


@pytest.mark.parametrize(
    ("tool", "arguments", "note"),
    [
        ("odds", {"price": "-5%", "iv": "40%", "interest": "4%", "as_of": "2021-01-29"}, "reason to sell"),
        ("trade", {"stop": "-5%", "target": "+10%", "entry": "-1%", "account": 5e4}, "reason to trade"),
        ("strategy", {"leg": ["sell call +5%"], "until": EXPIRY}, "no limit"),
    ],
)
def test_a_tool_gives_its_functions_row_with_the_caveats(prices, tool, arguments, note):
    made = answer(tool, prices=prices, **arguments)
    assert_same(made["rows"][0], getattr(tickercast, tool)(prices, **arguments).to_frame().iloc[0])
    assert note in " ".join(made["notes"])


def test_a_long_chain_is_cut_to_the_contracts_nearest_the_money_and_says_so(prices, tmp_path):
    close = tickercast.load(prices).last_closes[-1]
    strikes = pd.Series(range(-50, 50)) / 10 + round(close)
    chain = pd.DataFrame({"type": "put", "expiry": EXPIRY, "strike": strikes})
    chain.assign(last=2 + (strikes - close) / 3).to_csv(tmp_path / "chain.csv", index=False)
    made = answer("options", prices=prices, chain=str(tmp_path / "chain.csv"), model="walk")
    assert len(made["rows"]) == MOST_ROWS
    assert max(abs(row["strike"] - close) for row in made["rows"]) < 3.1
    assert f"{MOST_ROWS} of 100" in made["notes"][0]
    assert "backtest" in made["record"]


def test_a_strategy_sells_at_its_chains_bid_and_buys_at_its_ask(prices, tmp_path):
    strike = round(tickercast.load(prices).last_closes[-1])
    quotes = {"strike": [strike - 5, strike], "bid": [0.8, 2.5], "ask": [0.9, 2.7]}
    pd.DataFrame({"type": "put", "expiry": EXPIRY, **quotes}).to_csv(tmp_path / "chain.csv", index=False)
    legs = [f"sell put {strike}", f"buy put {strike - 5}"]
    asked = {"prices": prices, "leg": legs, "until": EXPIRY, "chain": str(tmp_path / "chain.csv")}
    [row] = answer("strategy", **asked)["rows"]
    assert (row["cost"], row["max_loss"]) == pytest.approx((-160, 340))
    assert_same(row, tickercast.strategy(**asked).to_frame().iloc[0])


def test_a_portfolio_has_its_total_its_crashes_and_what_is_left_out(prices):
    asked = {"holdings": {"NOWHERE": 1, "DEMO": 10}, "prices": prices, "horizon": 5}
    made, report = answer("portfolio", **asked), tickercast.portfolio(**asked)
    assert [row["symbol"] for row in made["rows"]] == ["Total", "DEMO", "NOWHERE"]
    assert_same(made["rows"][0], report.to_frame().query("horizon == 5").iloc[0])
    assert [crash["change"] for crash in made["crashes"]] == pytest.approx(report.crashes["Total"].tolist())
    assert "NOWHERE: Left out" in " ".join(made["notes"])


def test_a_backtest_has_the_baseline_beside_its_scores_and_a_verdict(prices):
    made = answer("backtest", prices=prices, horizons=5, step=5)
    card = tickercast.backtest(prices, horizons=5, step=5).to_frame()
    assert [row["model"] for row in made["rows"]] == ["pretrained", "walk"]
    assert made["rows"][0]["range_vs_walk"] == pytest.approx(card["range_vs_walk"][0])
    assert "On direction" in made["record"]


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("forecast", {"horizon": 999}, "`horizon` must be"),
        ("forecast", {"days": 5}, "no argument days"),
        ("odds", {}, "price"),
        ("backtest", {"models": "gru"}, "no model gru"),
        ("backtest", {"reading": {"forecasts": "out.csv"}}, "no option `forecasts`"),
    ],
)
def test_a_bad_call_is_explained_and_nothing_trains_or_writes(
    prices, tmp_path, monkeypatch, tool, arguments, said
):
    monkeypatch.chdir(tmp_path)
    result = call(tool, prices=prices, **arguments)
    assert result.is_error
    assert said in result.content[0].text
    assert [str(file) for file in tmp_path.rglob("*") if file.is_file()] == [prices]


def test_without_the_sdk_the_command_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = run("mcp")
    assert result.exit_code == 1
    assert ".[mcp]" in result.stderr
