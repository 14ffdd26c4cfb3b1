import json
from pathlib import Path

import numpy as np
import pytest

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.options import (
    Option,
    expected_move,
    fair_premium,
    implied_volatility,
    premium_at,
    yearly_volatility,
)

EXPIRY = json.loads((Path(__file__).parents[2] / "cases" / "touches.json").read_text("utf-8"))["expiry"]


def option_of(kind, strike, close=100, years=0.25, rate=0.0):
    return Option(np.array([kind == "call"]), *np.array([[strike], [close], [years]], float), rate)


@pytest.mark.parametrize("case", EXPIRY["options"])
def test_the_cases_shared_with_the_browser_hold(case):
    option, quantiles = option_of(**case["option"]), np.array([EXPIRY["quantiles"]])
    assert premium_at(option, case["volatility"]) == pytest.approx(case["premium"])
    assert implied_volatility(option, case["premium"]) == pytest.approx(case["volatility"])
    assert fair_premium(option, quantiles) == pytest.approx(case["fair"])
    assert expected_move(quantiles) == pytest.approx(EXPIRY["move"])


def test_premiums_are_those_of_the_textbook_example():
    premiums = [premium_at(option_of(kind, 40, 42, 0.5, 0.1), 0.2)[0] for kind in ("call", "put")]
    assert premiums == pytest.approx([4.76, 0.81], abs=0.005)


@pytest.mark.parametrize("kind", ["call", "put"])
@pytest.mark.parametrize("strike", [70, 100, 125])
def test_a_normal_forecast_has_one_volatility_at_every_strike_whatever_its_drift(kind, strike):
    option, quantiles = option_of(kind, strike, rate=0.05), 0.04 + 0.15 * NORMAL_SCORES[None]
    assert yearly_volatility(quantiles, option.years) == pytest.approx(0.3)
    assert implied_volatility(option, fair_premium(option, quantiles)) == pytest.approx(0.3, abs=1e-4)


def test_fat_tails_raise_the_volatility_only_of_far_strikes():
    quantiles = np.array([EXPIRY["quantiles"]])
    near, far = (
        implied_volatility(option, fair_premium(option, quantiles))
        for option in (option_of("put", 100), option_of("put", 70))
    )
    assert near == pytest.approx(yearly_volatility(quantiles, 0.25), rel=0.02)
    assert far > 1.2 * near


@pytest.mark.parametrize("premium", [0, 9.99, 10, 100, np.nan])
def test_a_premium_that_no_volatility_gives_has_none(premium):
    assert np.isnan(implied_volatility(option_of("call", 90), premium))
