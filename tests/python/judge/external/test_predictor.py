from types import SimpleNamespace

import numpy as np
import pytest

import tickercast
from support import made_up_prices
from tickercast.forecasts.contract import LEVELS
from tickercast.judge.baselines import walk

PRICES = made_up_prices(400)


def scores_of(predict, **attributes):
    predictor = SimpleNamespace(**{"name": "mine", "cutoff": None, "predict": predict} | attributes)
    return tickercast.backtest(PRICES, predictor).models[0]


def test_a_list_of_points_is_scored_a_day_ahead_after_a_cutoff_written_as_text():
    card = scores_of(lambda prices, origins: [0.0] * len(origins), cutoff="2019-03-01")
    [scores] = card["horizons"]
    assert (card["from"], scores["range"], scores["median"]["vs_last"]) == ("2019-03-04", None, 1)


@pytest.mark.parametrize("levels", [slice(None), [3, 7, 11]])
def test_the_walk_as_an_array_ties_with_the_walk(levels):
    def predict(prices, origins):
        return walk(prices.log_closes, origins, [5, 20])[..., levels]

    ratios = [
        at["range"]["vs_walk"]
        for at in scores_of(predict, horizons=[5, 20], levels=LEVELS[levels])["horizons"]
    ]
    assert ratios[-2:] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("predict", "attributes", "message"),
    [
        (lambda prices, origins: None, {}, "must return log returns.*Received: NoneType"),
        (lambda prices, origins: {"a": 1}, {}, "Received: dict"),
        (lambda prices, origins: np.zeros(3), {}, r"shape \(3,\), when asked for 1"),
        (lambda prices, origins: np.zeros((len(origins), 20, 3)), {}, "and 15 levels"),
        (lambda prices, origins: np.zeros((len(origins), 1, 2)), {"levels": [0.1, 0.9]}, "include 0.5"),
        (lambda prices, origins: prices.bars["close"].iloc[origins], {}, "look like prices"),
        (lambda prices, origins: np.nan * origins, {}, "not a number"),
        (lambda prices, origins: np.diff(prices.log_closes, append=4.6)[origins] / 9, {}, "looks ahead"),
        (lambda prices, origins: 0.0 * origins, {"horizons": [3]}, "no forecasts for 1 or 5 or 20"),
    ],
)
def test_a_wrong_answer_gets_a_message(predict, attributes, message):
    with pytest.raises(tickercast.TickercastError, match=message):
        scores_of(predict, **attributes)


def test_a_predictor_is_told_what_it_lacks():
    with pytest.raises(tickercast.TickercastError, match="has no cutoff"):
        tickercast.backtest(PRICES, SimpleNamespace(name="mine", predict=len))
