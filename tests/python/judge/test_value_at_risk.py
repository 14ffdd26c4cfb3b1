import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.judge.value_at_risk import breach_tests, christoffersen, kupiec

PRICES = made_up_prices(900, start="2020-01-02")


def kupiec_by_the_book(trials, breaches, level):
    return 2 * (
        stats.binom.logpmf(breaches, trials, breaches / trials) - stats.binom.logpmf(breaches, trials, level)
    )


def g_statistic(table):
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


@pytest.mark.parametrize("horizon", [1, 5])
def test_breaches_and_tests_equal_a_calculation_from_the_forecasts(horizon):
    card = tickercast.backtest(PRICES, "drift", horizons=horizon)
    for model in card.models:
        rows = card.forecasts[card.forecasts["model"] == model["model"]].dropna(subset="actual")
        for confidence, level in (("95", 0.05), ("99", 0.01)):
            found, breached = (
                model["horizons"][0]["value_at_risk"][confidence],
                rows["actual"] < rows[f"q{level}"],
            )
            assert (found["breaches"], found["rate"]) == (breached.sum(), pytest.approx(breached.mean()))
            apart = breached.to_numpy()[::horizon]
            assert (found["origins"], found["design_effect"]) == (len(apart), 1)
            assert found["kupiec_lr"] == pytest.approx(kupiec_by_the_book(len(apart), apart.sum(), level))
            assert found["christoffersen_lr"] == pytest.approx(
                g_statistic(pd.crosstab(apart[:-1], apart[1:]))
            )


def test_p_values_are_the_chance_of_a_statistic_at_least_as_large():
    statistics = kupiec_by_the_book(250, np.arange(251), 0.01)
    chance = stats.binom.pmf(np.flatnonzero(statistics >= statistics[7]), 250, 0.01).sum()
    assert kupiec(250, 7, 0.01) == pytest.approx((5.497, chance), rel=1e-4)

    tables = [[[both, 12 - both], [13 - both, 175 + both]] for both in range(13)]
    larger = [both for both, table in enumerate(tables) if g_statistic(table) >= g_statistic(tables[3])]
    chance = stats.hypergeom.pmf(larger, 200, 12, 13).sum()
    assert christoffersen(200, 12, 13, 3) == pytest.approx((g_statistic(tables[3]), chance))


def rejections(dates, symbols, correlation, level, true_level=None, repeats=False, rounds=1000):
    """How often each test rejects at 5%, among symbols that share a market and its crashes."""
    random, found = np.random.default_rng(0), []
    for _ in range(rounds):
        market, sizes = random.normal(size=(dates, 1)), np.sqrt(4 / random.chisquare(4, (dates, 1)))
        moves = sizes * (
            correlation**0.5 * market + (1 - correlation) ** 0.5 * random.normal(size=(dates, symbols))
        )
        breached = moves < stats.t.ppf(true_level or level, 4)
        if repeats:
            breached[1::4] = breached[:-1:4]
        before = np.vstack([np.zeros((1, symbols), bool), breached[:-1]])
        paired = np.broadcast_to(np.arange(dates)[:, None] > 0, breached.shape)
        counts = np.array([breached, paired, before, breached & before]).sum(axis=2)
        scores = breach_tests(np.full(dates, symbols), counts, level)
        found.append([scores["kupiec_p"], scores["christoffersen_p"]])
    return (np.array(found) < 0.05).mean(axis=0)


@pytest.mark.parametrize("level", [0.05, 0.01])
@pytest.mark.parametrize(("dates", "symbols", "correlation"), [(250, 1, 0), (60, 30, 0.3), (250, 30, 0.8)])
def test_a_true_model_is_seldom_rejected(dates, symbols, correlation, level):
    assert rejections(dates, symbols, correlation, level).max() <= 0.07


def test_a_wrong_rate_and_runs_of_breaches_are_found():
    assert rejections(1000, 20, 0.3, 0.01, true_level=0.02, rounds=30)[0] > 0.9
    assert rejections(1000, 1, 0, 0.05, repeats=True, rounds=30)[1] > 0.9


def test_copies_of_one_symbol_are_no_more_evidence_than_it_alone():
    copies = [made_up_prices(900, name, start="2020-01-02") for name in "ABCD"]
    one, four = (
        tickercast.backtest(prices, "walk", horizons=1).models[0]["horizons"][0]["value_at_risk"]["95"]
        for prices in (copies[0], copies)
    )
    assert four["breaches"] == 4 * one["breaches"]
    assert four["kupiec_p"] == pytest.approx(one["kupiec_p"], abs=0.1)
    assert four["design_effect"] > 3


def test_every_format_shows_the_breaches_beside_the_walks(tmp_path):
    command = "backtest", save_csv(PRICES, tmp_path), "--model", "drift", "--from", "2022-09-01"
    models = json.loads(run(*command, "--format", "json").stdout)["models"]
    table = pd.read_csv(io.StringIO(run(*command, "--format", "csv").stdout))
    found = [scores["value_at_risk"]["95"] for model in models for scores in model["horizons"]]

    assert table["value_at_risk_95_rate"].tolist() == pytest.approx([each["rate"] for each in found])
    assert table.columns[-1].startswith("value_at_risk")
    assert [each["kupiec_p"] is None for each in found] == [False, False, True] * 2
    text = run(*command).stdout
    assert all(f"{each['rate']:.2%} ({each['breaches']})" in text for each in found)


def test_an_interval_gets_only_the_value_at_risk_that_it_gives():
    last = PRICES.bars["close"].shift()
    table = pd.DataFrame({"prediction": last, "lower_90": 0.98 * last, "upper_90": 1.02 * last}).iloc[100:]
    risk = tickercast.backtest(PRICES, table).models[0]["horizons"][0]["value_at_risk"]
    assert list(risk) == ["95"]
    assert risk["95"]["breaches"] == (PRICES.bars["close"].iloc[100:] < table["lower_90"]).sum()
