"""Each forecast is dated by the day that it predicts, and tried on several made-up markets."""

import numpy as np
import pytest

import tickercast
from support import made_up_prices, reverting_prices


def kinds_in(forecast, momentum=0.0, rows=250):
    found = []
    for seed in range(4):
        prices = made_up_prices(100 + rows, seed=seed, start="2020-01-02", momentum=momentum)
        closes = prices.bars["close"]
        noise = np.exp(np.random.default_rng(seed + 9).normal(0, 0.015, len(closes)))
        card = tickercast.backtest(prices, forecast(closes, noise).iloc[100:].dropna())
        found.append([one["kind"] for one in card.models[0]["illusions"]])
    return found


@pytest.mark.parametrize(
    "forecast",
    [
        lambda closes, noise: closes.shift(),
        lambda closes, noise: closes.shift() * noise**0.5 * 0.97,
        lambda closes, noise: closes.ewm(alpha=0.2).mean().shift(),
        lambda closes, noise: closes.shift(3),
    ],
)
def test_a_line_that_follows_the_price_is_called_late(forecast):
    assert kinds_in(forecast) == [["late"]] * 4


@pytest.mark.parametrize(
    "forecast",
    [
        lambda closes, noise: closes,
        lambda closes, noise: closes * noise**0.7 * 1.03,
        lambda closes, noise: 0.9 * closes.shift() + 0.1 * closes,
        lambda closes, noise: closes.rolling(3, center=True).mean(),
    ],
)
def test_a_forecast_that_saw_its_day_is_too_good_to_be_true(forecast):
    assert kinds_in(forecast) == [["too good"]] * 4


def test_real_skill_is_not_accused():
    def momentum(closes, noise):
        return (closes * (closes / closes.shift()) ** 0.3).shift()

    assert kinds_in(momentum, momentum=0.3, rows=750) == [[]] * 4


def test_a_poor_forecast_that_copies_nothing_is_not_accused():
    assert kinds_in(lambda closes, noise: 0 * closes + closes.iloc[99]) == [[]] * 4


def test_a_few_lucky_days_are_not_accused():
    assert kinds_in(lambda closes, noise: closes.shift() * noise, rows=8) == [[]] * 4


@pytest.mark.parametrize(("days", "half_life"), [(1, 0.5), (5, 3), (20, 5)])
def test_a_pull_to_the_mean_is_not_too_good_and_a_leak_on_the_same_prices_is(days, half_life):
    prices = reverting_prices(2500, half_life)
    logs = np.log(prices.bars["close"])
    mean = logs.expanding().mean()
    honest = (mean + (logs - mean) * 0.5 ** (days / half_life)).shift(days)
    kinds = [
        [
            one["kind"]
            for one in tickercast.backtest(prices, np.exp(line[200:]), horizons=[days]).models[0]["illusions"]
        ]
        for line in (honest, (honest + logs) / 2)
    ]
    assert kinds == [[], ["too good"]]
