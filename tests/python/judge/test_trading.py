from dataclasses import replace

import numpy as np
import pytest

import tickercast
from support import made_up_prices
from tickercast.judge.baselines import Baseline, walk

PRICES = made_up_prices(60)


def trading(prices, leans, cost=0.0):
    """The result of next-day forecasts from the rows 50 to 53."""
    model = Baseline(
        "leans", lambda closes, rows, days: walk(closes, rows, days) + np.array(leans)[rows - 50, None, None]
    )
    card = tickercast.backtest(prices, model, start=prices.dates[50], end=prices.dates[53], cost=cost)
    return card.models[0]["horizons"][0]["trading"]


def test_orders_fill_at_the_next_open_and_pay_for_each_change_of_position():
    a, b, c, d, e = PRICES.bars["open"].iloc[51:56]
    result = trading(PRICES, [1, 1, -1, 0], cost=0.01)
    assert result["return"] == pytest.approx(b / a * c / b * (2 - d / c) * 0.99**4 - 1)
    assert result["hold_return"] == pytest.approx(e / a * 0.99**2 - 1)
    assert (result["trades"], result["yearly"]) == (3, False)


def test_without_opens_orders_fill_at_the_next_close_never_the_one_that_was_seen():
    closes = PRICES.bars["close"]
    result = trading(replace(PRICES, bars=PRICES.bars.assign(open=np.nan)), [1, 0, 0, 0])
    assert result["return"] == pytest.approx(closes.iloc[52] / closes.iloc[51] - 1)


def test_a_split_is_no_gain_for_a_short_position():
    bars = PRICES.bars.copy()
    bars.loc[: bars.index[52], ["open", "close"]] *= 4
    assert trading(replace(PRICES, bars=bars), [-1] * 4) == pytest.approx(trading(PRICES, [-1] * 4))
