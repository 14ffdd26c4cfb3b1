import json
from pathlib import Path

import numpy as np
import pytest

from quantlib_premiums import quantlib_premium
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.options import (
    Market,
    Options,
    expected_move,
    fair_volatility,
    implied_volatility,
    least_premium,
    premium_at,
    yearly_volatility,
)

CASES = json.loads((Path(__file__).parents[2] / "cases" / "options.json").read_text("utf-8"))
FAT_TAILS = np.array(CASES["quantiles"])


def option_of(
    kind, strike, days=91, *, spot=100.0, rate=0.0, dividend_yield=0.0, dividends=(), american=True
):
    market = Market(
        spot,
        days / 365,
        rate,
        dividend_yield,
        tuple((day / 365, paid) for day, paid in dividends if day <= days),
    )
    return Options(np.array([kind == "call"]), np.array([strike], float), american, market)


@pytest.mark.parametrize("case", CASES["options"], ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case):
    option = option_of(**case["option"])
    assert premium_at(option, case["volatility"]) == pytest.approx(case["premium"])
    assert implied_volatility(option, case["premium"]) == pytest.approx(case["volatility"], rel=1e-4)
    assert implied_volatility(option, case["quantLib"]) == pytest.approx(case["volatility"], abs=0.003)
    assert fair_volatility(option, FAT_TAILS) == pytest.approx(case["fairVolatility"])
    assert expected_move(FAT_TAILS) == pytest.approx(CASES["move"])


@pytest.mark.parametrize("seed", range(60))
def test_the_implied_volatility_of_quantlib_s_premium_is_within_a_third_of_a_point(seed):
    random = np.random.default_rng(seed)
    kind, days = random.choice(["call", "put"]), random.choice([7, 30, 91, 365])
    volatility, paid = random.uniform(0.12, 0.6), random.uniform(0, 0.08)
    strike = 100 * np.exp(random.uniform(-1.2, 1.2) * volatility * np.sqrt(days / 365))
    quarterly = [(day, 25 * paid) for day in range(random.integers(1, 30), 365, 91)]
    terms = {"rate": random.uniform(0, 0.06), "american": seed % 5 > 0}
    terms |= {"dividends": quarterly} if seed % 2 else {"dividend_yield": paid}
    option, premium = (
        option_of(kind, strike, days, **terms),
        quantlib_premium(kind, strike, days, volatility, **terms),
    )
    if premium < least_premium(option) + 0.005:
        assert premium_at(option, volatility) == pytest.approx(premium, abs=0.02)
    else:
        assert implied_volatility(option, premium) == pytest.approx(volatility, abs=0.003)


def test_many_options_at_once_get_what_each_gets_alone():
    market = Market(100, 0.5, 0.05, dividends=((0.1, 1.5), (0.35, 1.5)))
    strikes = np.linspace(80, 120, 9)
    chain = Options(np.arange(9) % 2 == 0, strikes, True, market)
    volatilities = np.linspace(0.5, 0.25, 9)
    premiums = premium_at(chain, volatilities)
    alone = [
        premium_at(chain.take(strikes == strike), one)[0]
        for strike, one in zip(strikes, volatilities, strict=True)
    ]
    assert premiums == pytest.approx(alone)
    assert implied_volatility(chain, premiums) == pytest.approx(volatilities, rel=1e-4)


@pytest.mark.parametrize(("kind", "strike"), [("put", 120), ("put", 300), ("call", 80), ("call", 1)])
@pytest.mark.parametrize("volatility", [0.001, 0.2, 3])
def test_an_american_option_is_never_worth_less_than_exercising_it(kind, strike, volatility):
    option = option_of(kind, strike, 300, rate=0.06, dividends=[(20, 2), (300, 2)])
    assert abs(strike - 100) - 1e-9 <= premium_at(option, volatility) < max(strike, 100)


@pytest.mark.parametrize("kind", ["call", "put"])
@pytest.mark.parametrize("strike", [70, 100, 125])
def test_a_normal_forecast_has_one_volatility_at_every_strike_whatever_its_drift(kind, strike):
    option, quantiles = option_of(kind, strike, 365, rate=0.05), 0.04 + 0.15 * NORMAL_SCORES
    assert yearly_volatility(quantiles, 1) == pytest.approx(0.15)
    assert fair_volatility(option, quantiles) == pytest.approx(0.15, abs=1e-4)


def test_fat_tails_raise_the_volatility_only_of_far_strikes():
    near, far = (fair_volatility(option_of("put", strike), FAT_TAILS) for strike in (100, 70))
    assert near == pytest.approx(yearly_volatility(FAT_TAILS, 91 / 365), rel=0.02)
    assert far > 1.2 * near


@pytest.mark.parametrize("premium", [0, 9.99, 10, 100, np.nan])
def test_a_premium_that_no_volatility_gives_has_none(premium):
    assert np.isnan(implied_volatility(option_of("call", 90), premium))
