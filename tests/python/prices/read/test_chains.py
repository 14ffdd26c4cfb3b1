"""Chains as brokers lay them out. The browser reads the same cases, in tests/web/prices/chains.test.ts."""

import json
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tickercast import TickercastError, load
from tickercast.prices.calendars import iso_date
from tickercast.prices.read.chains import read_chains

CASES = json.loads((Path(__file__).parents[3] / "cases" / "reading" / "chains.json").read_text("utf-8"))
CALLS = pd.DataFrame({"strike": [95.0, 105.0], "bid": [6.1, 1.1], "ask": [6.3, 1.2]})
PUTS = pd.DataFrame({"strike": [95.0, 105.0], "bid": [0.9, 5.8], "ask": [1.0, np.nan]})
Options = namedtuple("Options", ["calls", "puts", "underlying"])


def summary(chain):
    lines = [
        " ".join(
            ["-" if np.isnan(expiry) else iso_date(expiry), "call" if call else "put"]
            + ["-" if np.isnan(number) else f"{number:g}" for number in (strike, bid, ask)]
            + [f"{last:g}"] * bool(last > 0)
        )
        for expiry, call, strike, bid, ask, last, *_ in zip(*vars(chain.contracts).values(), strict=True)
    ]
    days = {"day": chain.day, "namedExpiry": chain.named_expiry}
    facts = {"symbol": chain.symbol, "spot": chain.spot, "multiplier": chain.multiplier} | {
        key: day and iso_date(day) for key, day in days.items()
    }
    return {key: fact for key, fact in facts.items() if fact} | {"contracts": sorted(lines)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_chain_is_read_by_its_structure_and_never_taken_for_prices(case, tmp_path):
    file = tmp_path / case["file"]
    file.write_text("\n".join(case["lines"]), "utf-8")
    if "refused" in case:
        with pytest.raises(TickercastError, match=case["refused"]):
            read_chains(file)
    else:
        expected = [chain | {"contracts": sorted(chain["contracts"])} for chain in case["chains"]]
        assert list(map(summary, read_chains(file))) == expected
    if case.get("isChain", True):
        with pytest.raises(TickercastError, match=r"is an option chain.*--chain"):
            load(file)
    else:
        assert len(load(file)) == 2


@pytest.mark.parametrize(
    ("frames", "expiry", "facts"),
    [
        ([CALLS, PUTS], "-", {}),
        (Options(CALLS, PUTS, {"regularMarketPrice": 100.25}), "-", {"spot": 100.25}),
        ({"2025-10-24": {"calls": CALLS, "puts": PUTS}}, "2025-10-24", {}),
        (CALLS.merge(PUTS, on="strike"), "-", {}),
        (pd.concat({"put": PUTS.set_index("strike"), "call": CALLS.set_index("strike")}, axis=1), "-", {}),
    ],
)
def test_frames_are_read_as_files_are(frames, expiry, facts):
    quotes = ["call 105 1.1 1.2", "call 95 6.1 6.3", "put 105 5.8 -", "put 95 0.9 1"]
    assert list(map(summary, read_chains(frames))) == [
        facts | {"contracts": [f"{expiry} {one}" for one in quotes]}
    ]


@pytest.mark.parametrize(
    ("name", "chains"),
    [
        ("barchart_SPY.csv", [("SPY", None, 504)]),
        ("cboe_SPY.csv", [("SPY", 658.05, 3716)]),
        ("nse_bhavcopy_ABB.csv", [("ABB", 6928.5, 129)]),
        ("option-chain-ED-NIFTY-04-Aug-2026.csv", [("", None, 186)]),
        ("yfinance_reshaped.csv", [("ARKQ", 120.86, 242), ("VOO", 625.92, 304)]),
    ],
)
def test_vendors_own_files_are_read_whole(market_data, name, chains):
    found = read_chains(market_data / "chains" / name)
    assert [
        (one.symbol, one.spot and round(one.spot, 2), len(one.contracts.calls)) for one in found
    ] == chains
