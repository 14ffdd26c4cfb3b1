"""The cases that tests/web/risk/cases.test.ts also runs, on the site's sample prices."""

import json
from pathlib import Path

import numpy as np
import pytest

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.prices.calendars import iso_date
from tickercast.prices.security import Security
from tickercast.publishing.pack import unpack_columns
from tickercast.risk.assets import Asset, Position
from tickercast.risk.copula import draws_of
from tickercast.risk.crashes import replays_of
from tickercast.risk.holdings import Holding, summed
from tickercast.risk.identity import are_different
from tickercast.risk.losses import returns_at, risk_at
from tickercast.risk.past import past_of
from tickercast.risk.series import PriceSeries

ROOT = Path(__file__).parents[3]
CASES = json.loads((ROOT / "tests/cases/risk.json").read_bytes())


def day_of(text):
    return np.datetime64(text).astype(int)


def shipped(path):
    columns = unpack_columns((ROOT / f"web/public/{path}.bin").read_bytes())
    return columns["days"], columns["close"]


def asset_of(sample, volatility, exchange, first="1970-01-01", gap=("1970-01-01",) * 2, **more):
    days, closes = shipped(f"samples/{sample}")
    kept = (days >= day_of(first)) & ((days < day_of(gap[0])) | (days > day_of(gap[1])))
    quantiles = volatility * NORMAL_SCORES[None]
    return Asset(days[kept], closes[kept], exchange, quantiles=quantiles, is_currency="isCurrency" in more)


def answer_to(case):
    assets, horizon = [asset_of(**one) for one in case["assets"]], case["horizon"]
    positions = [
        Position(one["value"], one.get("priceAsset"), one.get("rateAsset")) for one in case["positions"]
    ]
    risk = risk_at(returns_at(assets, draws_of(assets, day_of(case["origin"])), horizon), positions, horizon)
    replays = replays_of(past_of(assets, PriceSeries(*shipped("market/sp500"))), positions)
    return {
        "range": [risk.change_at(0.1), risk.change_at(0.9)],
        "tails": [loss(level) for level in (95, 99) for loss in (risk.value_at_risk, risk.shortfall)],
        "parts": risk.parts.tolist(),
        "crashes": [sum(replay.changes) for replay in replays],
        "worstStretch": [iso_date(replays[-1].start), iso_date(replays[-1].end)],
    }


@pytest.mark.parametrize("case", CASES["figures"], ids=lambda case: case["name"])
def test_both_languages_give_these_figures(case):
    for name, figures in answer_to(case).items():
        assert figures == pytest.approx(case["expected"][name], rel=2e-4, abs=0.01), name


@pytest.mark.parametrize("case", CASES["namesakes"], ids=lambda case: case["name"])
def test_both_languages_tell_namesakes_apart_alike(case):
    one, other = (Security(**facts) for facts in case["securities"])
    assert are_different(case["symbol"], one, other) is case["areDifferent"]
    assert are_different(case["symbol"], other, one) is case["areDifferent"]


@pytest.mark.parametrize("case", CASES["lots"], ids=lambda case: case["name"])
def test_both_languages_add_up_and_order_lots_alike(case):
    lots = [Holding(symbol, count, security=Security(currency=code)) for symbol, count, code in case["lots"]]
    assert [[holding.symbol, holding.quantity] for holding in summed(lots)] == case["held"]
