import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.forecasts.distribution import chance_below, odds

CASES = json.loads((Path(__file__).parents[2] / "cases" / "distribution.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases_shared_with_the_browser_hold(case):
    quantiles = np.array(case["quantiles"], dtype=float)
    for log_return, chance in case["chances"]:
        assert chance_below(quantiles, log_return) == pytest.approx(chance, abs=1e-9)
    assert odds(quantiles) == pytest.approx(case["odds"], abs=1e-9)


def test_normal_quantiles_give_the_normal_distribution_even_beyond_the_levels():
    returns = np.linspace(-0.12, 0.12, 41)
    quantiles = np.tile(0.003 + 0.02 * NORMAL_SCORES, (len(returns), 1))
    assert chance_below(quantiles, returns) == pytest.approx(norm.cdf(returns, 0.003, 0.02))


def test_each_quantile_has_its_level_and_the_odds_add_up_whatever_the_shape():
    quantiles = np.sort(np.random.default_rng(0).standard_t(3, (200, 4, len(LEVELS))), axis=-1) / 50
    for index, level in enumerate(LEVELS):
        assert chance_below(quantiles, quantiles[..., index]) == pytest.approx(np.full((200, 4), level))
    chances = odds(quantiles)
    assert (chances >= 0).all()
    assert chances.sum(axis=-1) == pytest.approx(1)
