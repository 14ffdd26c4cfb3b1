"""Positions of options and shares. The cases shared with the browser are in test_answer_cases.py."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.forecasts.answers.legs import Leg
from tickercast.forecasts.answers.payoff import payoff_of

PRICES = made_up_prices(300)
EXPIRY = "2019-03-22"
TWO_CALLS_SOLD = ["--leg", "sell 2 call +5% @ 0.5", "--leg", "buy 100 shares"]


def row_of(legs, **options):
    return tickercast.strategy(PRICES, legs, until=EXPIRY, model="walk", **options)["DEMO"][0]


def random_legs(random):
    options = [
        Leg(random.choice(["call", "put"]), random.choice([-2, -1, 1, 2]), 5.0 * random.integers(16, 25))
        for _ in range(random.integers(1, 7))
    ]
    legs = options + [Leg("shares", random.choice([-100, 50, 100]))] * (random.random() < 0.3)
    return legs, [random.integers(0, 40) / 10 if leg.is_option else 100.1 for leg in legs]


def test_limits_and_breakevens_equal_brute_force():
    random, prices = np.random.default_rng(0), np.append(np.arange(20_000) / 100, np.arange(200, 9000))
    for _ in range(300):
        legs, paid = random_legs(random)
        worth = {"call": lambda k: prices - k, "put": lambda k: k - prices, "shares": lambda _: prices}
        profits = sum(
            leg.quantity * (100 if leg.is_option else 1) * (worth[leg.kind](leg.strike).clip(0) - price)
            for leg, price in zip(legs, paid, strict=True)
        ).round(6)
        payoff, slope = payoff_of(legs, paid, 100), profits[-1] - profits[-2]

        assert payoff.max_profit == pytest.approx(np.inf if slope > 0 else profits.max())
        assert payoff.max_loss == pytest.approx(np.inf if slope < 0 else max(-profits.min(), 0))
        signs = np.sign(profits)
        changes = np.flatnonzero(signs[2:] != signs[1:-1]) + 1
        breakevens = np.array(payoff.breakevens)[:, None]
        is_within = (prices[changes] - 1e-6 <= breakevens) & (breakevens <= prices[changes + 1] + 1e-6)
        assert is_within.any(axis=0).all()
        assert is_within.any(axis=1).all()
        gains = sum((low + 1e-6 < prices) & (prices < high - 1e-6) for low, high in payoff.ranges_where(1))
        assert np.array_equal((gains + 0 * signs)[1:] > 0, signs[1:] > 0)


def test_a_spreads_odds_and_fair_value_are_those_of_its_strikes():
    spread = row_of(["sell put -3% @ 0.8", "buy put -6% @ 0.3"])
    prices = ["-3%", "-6%", spread["breakevens"]]
    sold, bought, even = tickercast.odds(PRICES, prices, until=EXPIRY, model="walk", iv="30%")["DEMO"]

    assert spread["p_profit"] == pytest.approx(1 - even["p_close_beyond"])
    assert spread["p_max_loss"] == pytest.approx(bought["p_close_beyond"])
    assert float(spread["p_touch"]) == pytest.approx(sold["p_touch"])
    assert spread["fair_value"] == pytest.approx(100 * (bought["fair_premium"] - sold["fair_premium"]))


@pytest.mark.parametrize(
    ("earnings", "timing"),
    [("2019-03-05", "before"), (EXPIRY, "perhaps"), ("2019-04-25", "after"), ("2019-01-10", "")],
)
def test_it_says_whether_earnings_fall_before_the_expiry(earnings, timing):
    assert row_of("sell put -5%", earnings=earnings)["earnings"] == timing


def test_the_command_says_first_that_a_loss_has_no_limit_in_every_format(tmp_path):
    def printed(form):
        arguments = ["--until", EXPIRY, "--model", "walk", "--format", form]
        return run("strategy", save_csv(PRICES, tmp_path), *TWO_CALLS_SOLD, *arguments).stdout

    assert "no limit" in printed("table").splitlines()[0]
    table = pd.read_csv(io.StringIO(printed("csv")))
    first = "symbol,origin,expiry,cost,max_profit,max_loss,breakevens,p_profit,p_max_loss,fair_value"
    assert ",".join(table.columns).startswith(first)
    assert table[["expiry", "max_loss"]].to_numpy().tolist() == [[EXPIRY, np.inf]]
    assert json.loads(printed("json"))[0]["max_loss"] == "inf"


@pytest.mark.parametrize(("currency", "is_doubted"), [([], True), (["--currency", "USD"], False)])
def test_the_size_of_a_contract_is_doubted_unless_the_prices_are_in_dollars(currency, is_doubted, tmp_path):
    printed = run(
        "strategy", save_csv(PRICES, tmp_path), *TWO_CALLS_SOLD, "--model", "walk", *currency
    ).stdout
    assert ("may not be for 100 shares" in printed) == is_doubted


@pytest.mark.parametrize("options", [{"leg": []}, {"leg": 95}, {"multiplier": 0}, {"exercise": "asian"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(tickercast.TickercastError, match=f"`{next(iter(options))}`"):
        tickercast.strategy(PRICES, **{"leg": "buy put -5%"} | options)


def test_only_a_leg_that_takes_a_crossed_quote_is_named_and_by_its_listed_strike(tmp_path):
    strike = round(PRICES.last_closes[-1])
    quotes = {"strike": [strike - 5, strike, strike + 5], "bid": [0.9, 2.7, 6.0], "ask": [0.8, 2.5, 6.2]}
    pd.DataFrame({"type": "put", "expiry": EXPIRY, **quotes}).to_csv(tmp_path / "chain.csv", index=False)
    legs = ["sell put atm", f"buy put {strike - 5} @ 0.85", f"buy put {strike + 5}"]
    made = tickercast.strategy(PRICES, legs, until=EXPIRY, chain=tmp_path / "chain.csv", model="walk")
    assert repr(made).count("check its premium") == 1
    assert f'"sell 1 put {strike}" is crossed' in " ".join(repr(made).split())
