from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices, reverting_prices
from tickercast.judge.leaks import likely_leaks


def leaks_among(prices, columns):
    return likely_leaks(replace(prices, other_columns=pd.DataFrame(columns, prices.dates)), list(columns))


def test_the_usual_ways_to_give_the_future_away_are_named():
    prices = made_up_prices(1000)
    close = prices.bars["close"]
    columns = {
        "tomorrow": close.shift(-1),
        "in_a_month": close.shift(-30),
        "next_return": close.pct_change().shift(-1),
        "next_week": close.pct_change(5).shift(-5),
        "target": (close.shift(-1) > close).astype(float),
        "up_in_a_week": (close.shift(-5) > close).astype(float),
        "centred": close.rolling(5, center=True).mean(),
        "next_size": close.pct_change().abs().shift(-1),
    }
    assert list(leaks_among(prices, columns)) == list(columns)


@pytest.mark.parametrize(("rows", "seed"), [(60, 0), (150, 1), (150, 2), (400, 3), (2000, 4)])
def test_indicators_noise_and_a_strong_signal_are_not(rows, seed):
    prices, random = made_up_prices(rows, seed=seed), np.random.default_rng(seed)
    close = prices.bars["close"]
    moves = close.pct_change()
    columns = {
        "average": close.rolling(20).mean(),
        "copy": close,
        "rsi": moves.clip(lower=0).rolling(14).mean() / moves.abs().rolling(14).mean(),
        "volatility": moves.rolling(20).std(),
        "wanderer": random.normal(size=rows).cumsum(),
        "constant": np.ones(rows),
        "signal": moves.shift(-1) + 2 * moves.std() * random.normal(size=rows),
    }
    assert leaks_among(prices, columns) == {}


@pytest.mark.parametrize("seed", range(4))
def test_where_a_price_reverts_its_average_is_no_leak_and_tomorrows_close_still_is(seed):
    prices = reverting_prices(700, half_life=3, seed=seed)
    close = prices.bars["close"]
    columns = {"average": close.expanding().mean(), "fair": 0 * close + 50, "tomorrow": close.shift(-1)}
    columns["up"] = (close.shift(-1) > close).astype(float)
    assert list(leaks_among(prices, columns)) == ["tomorrow", "up"]
