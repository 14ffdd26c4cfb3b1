from dataclasses import replace

import numpy as np
import pytest

from support import made_up_prices
from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.judge.baselines import BASELINES
from tickercast.judge.comparison import compare
from tickercast.judge.losses import pinball
from tickercast.judge.track_record import score_model, score_recorded

WALK, AVERAGE = BASELINES["walk"], BASELINES["average"]


def test_pinball_charges_each_level_for_its_side_of_the_miss():
    quantiles = np.where(LEVELS < 0.05, -1.0, 2.0)
    expected = (0.01 + 0.025 + 2 * (1 - LEVELS[2:]).sum()) / len(LEVELS)
    assert pinball(quantiles, np.array(0.0)) == pytest.approx(expected)


def test_a_card_scores_only_the_rows_after_the_cutoff():
    prices = made_up_prices()
    card = score_model(replace(WALK, cutoff=prices.dates[499]), prices)
    assert card["from"] == str(prices.dates[500].date())
    assert [scores["forecasts"] for scores in card["horizons"]] == [99, 95, 80]


def test_the_last_prices_errors_are_the_daily_changes():
    prices = made_up_prices()
    closes = prices.bars["adj_close"].iloc[29:]
    median = score_model(AVERAGE, prices)["horizons"][0]["median"]
    assert median["last_mae"] == pytest.approx(closes.diff().abs().mean())
    assert median["last_rmse"] == pytest.approx((closes.diff() ** 2).mean() ** 0.5)
    assert median["last_mape"] == pytest.approx(100 * (closes.diff().abs() / closes).mean())
    assert median["mae"] > median["last_mae"]


def test_many_symbols_get_the_geometric_mean_of_their_ratios_and_no_errors_in_money():
    market = [made_up_prices(300), made_up_prices(700, seed=1)]
    each = [score_model(AVERAGE, prices)["horizons"][1] for prices in market]
    pooled = score_model(AVERAGE, iter(market))["horizons"][1]
    assert pooled["range"]["vs_walk"] ** 2 == pytest.approx(
        np.prod([one["range"]["vs_walk"] for one in each])
    )
    assert pooled["forecasts"] == sum(one["forecasts"] for one in each)
    assert pooled["median"]["mae"] is None


def test_two_models_are_compared_on_the_origins_that_neither_saw():
    prices = made_up_prices()
    older, newer = replace(WALK, cutoff=prices.dates[300]), replace(AVERAGE, cutoff=prices.dates[499])
    result = compare(older, newer, prices)
    assert result.origins == 99
    assert result.first_loss < result.second_loss
    assert compare(older, replace(newer, cutoff=prices.dates[-1]), prices).origins == 0


def test_recorded_forecasts_are_scored_once_their_outcomes_are_known():
    quantiles, outcomes = np.tile(NORMAL_SCORES, (5, 1)), np.array([0, 1, 1.5, 3, np.nan])
    scores = score_recorded(quantiles, outcomes, walk=10 * quantiles)
    assert (scores["forecasts"], scores["coverage"]) == (4, {"50": 0.25, "80": 0.5, "90": 0.75})
    assert scores["vs_walk"] < 1
    assert score_recorded(quantiles[4:], outcomes[4:])["loss"] is None
