from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.touches import touches_of
from tickercast.prices.prices import Prices

SPREAD = 0.01


def walk_of(rows, steps=400):
    """Bars cut from a fine random walk, so that their highs and lows are a Brownian motion's."""
    moves = np.random.default_rng(0).normal(0, SPREAD / np.sqrt(steps), rows * steps)
    path = 100 * np.exp(moves.cumsum()).reshape(rows, steps)
    bars = {"open": path[:, 0], "high": path.max(axis=1), "low": path.min(axis=1), "close": path[:, -1]}
    dates = pd.bdate_range("2000-01-03", periods=rows, name="date")
    return Prices("WALK", pd.DataFrame(bars | {"adj_close": path[:, -1], "volume": np.nan}, dates))


class Normal:
    cutoff = None

    def __init__(self, name, sigma):
        self.name, self.sigma = name, sigma

    def predict(self, prices, origins):
        quantiles = self.sigma * np.outer(np.sqrt(np.arange(1, 6)), NORMAL_SCORES)
        return Forecast(self.name, prices, origins, np.tile(quantiles, (len(origins), 1, 1)))


def test_true_odds_hold_and_beat_the_calculator_and_narrow_ones_do_neither():
    card = tickercast.backtest(
        walk_of(6000), [Normal("true", SPREAD), Normal("narrow", 0.6 * SPREAD)], horizons=[5]
    )
    true, narrow = (model["horizons"][0]["touch"] for model in card.models[:2])
    for band in true["calibration"].values():
        assert band["touched"] == pytest.approx(band["said"], abs=0.025)
    assert narrow["calibration"]["25"]["touched"] > 0.4
    assert (true["verdict"], narrow["verdict"]) == ("better", "worse")
    assert true["calculator_brier"] == narrow["calculator_brier"]
    assert "÷ calculator" in repr(card)


def test_only_the_days_within_the_horizon_can_touch_and_they_do_not_change_the_odds():
    prices, origins = made_up_prices(300), np.array([280])

    def touches(spike_on):
        bars = prices.bars.copy()
        bars.loc[bars.index[280 + spike_on], ["low", "high"]] = 1, 1000
        return touches_of(Normal("", SPREAD).predict(replace(prices, bars=bars), origins), 5)

    before, last, after = touches(0), touches(5), touches(6)
    assert last.touched.all()
    assert not after.touched.all()
    assert (before.touched == after.touched).all()
    assert (last.predicted == after.predicted).all()
    assert (last.calculator == after.calculator).all()


def test_a_split_touches_nothing():
    prices, origins = made_up_prices(300), np.array([280])
    quoted = prices.bars.copy()
    quoted.loc[: quoted.index[281], ["open", "high", "low", "close"]] *= 2
    plain, split = (
        touches_of(Normal("", SPREAD).predict(replace(prices, bars=bars), origins), 5)
        for bars in (prices.bars, quoted)
    )
    assert (split.touched == plain.touched).all()
    assert split.predicted == pytest.approx(plain.predicted)
