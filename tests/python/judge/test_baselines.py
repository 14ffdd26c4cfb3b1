from dataclasses import replace

import numpy as np
import pytest
from arch import arch_model

from support import made_up_prices
from tickercast.forecasts.contract import LEVELS, MEDIAN, NORMAL_SCORES
from tickercast.judge.baselines import BASELINES, MONTH, walk_volatility
from tickercast.judge.garch import garch


def said(name, prices, *origins):
    return BASELINES[name].predict(prices, np.array(origins)).quantiles


@pytest.mark.parametrize(("origin", "first"), [(29, 0), (250, 0), (400, 150)])
def test_walk_is_the_last_price_with_the_sigma_of_250_days_or_all_there_are(origin, first):
    prices = made_up_prices()
    sigma = np.diff(prices.log_closes[first : origin + 1]).std(ddof=1)
    assert said("walk", prices, origin)[0] == pytest.approx(
        np.outer(np.sqrt(np.arange(1, 21)), sigma * NORMAL_SCORES)
    )


def test_drift_and_average_move_only_the_centre():
    prices = made_up_prices()
    closes, walk = prices.bars["adj_close"].to_numpy(), said("walk", prices, 400)[0, 9]
    assert said("drift", prices, 400)[0, 9] == pytest.approx(
        walk + 10 * np.log(closes[400] / closes[150]) / 250
    )
    assert said("average", prices, 400)[0, 9] == pytest.approx(
        walk + np.log(closes[381:401].mean() / closes[400])
    )


@pytest.mark.parametrize(("days", "count", "noise"), [(20, 60_000, 0.005), (250, 20_000, 0.008)])
def test_garch_gives_what_arch_simulates_in_full(days, count, noise):
    prices = made_up_prices(1500, seed=3)
    model = arch_model(100 * np.diff(prices.log_closes), p=1, o=1, q=1, dist="t")
    fitted = model.fit(disp="off", last_obs=1300)
    nu, random = fitted.params["nu"], np.random.default_rng(1)
    paths = fitted.forecast(
        horizon=days,
        start=1498,
        method="simulation",
        simulations=count,
        rng=lambda size: random.standard_t(nu, size) * np.sqrt(1 - 2 / nu),
    ).simulations.values[0]
    expected = np.quantile(paths.cumsum(axis=1), LEVELS, axis=0).T / 100
    ours = garch(prices.log_closes, np.array([1300, 1499]), range(1, days + 1))[1]
    error = np.abs(ours - expected) / np.ptp(expected, axis=1, keepdims=True)
    assert error.mean() < noise
    assert error.max() < 7 * noise


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize("scale", [1e-10, 1e6])
def test_thirty_rows_at_any_scale_give_ordered_quantiles(name, scale):
    prices = made_up_prices(30)
    quantiles = said(name, replace(prices, bars=prices.bars * scale), 29)
    assert (np.diff(quantiles) > 0).all()
    assert quantiles == pytest.approx(said(name, prices, 29), abs=1e-9)


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize("moving", [slice(0), slice(300), slice(600, None), slice(None, None, 97)], ids=str)
def test_flat_prices_give_narrow_finite_forecasts(name, moving):
    prices, returns = made_up_prices(900), np.zeros(900)
    returns[moving] = np.diff(prices.log_closes, prepend=np.log(100))[moving]
    bars = prices.bars.assign(close=np.exp(returns.cumsum()), adj_close=np.exp(returns.cumsum()))
    forecast = BASELINES[name].predict(replace(prices, bars=bars), np.arange(29, 900))
    assert (np.diff(forecast.quantiles) >= 0).all()
    assert np.abs(forecast.quantiles).max() < (1 if returns.any() else 1e-12)
    assert np.abs(forecast.quantiles[570, :, MEDIAN]).max() < 0.01
    assert forecast.odds(1)[570, 1] > 0.9


def test_garch_is_never_led_astray_by_a_long_halt():
    log_closes = made_up_prices(900).log_closes
    log_closes[300:] = log_closes[299]
    for origin in range(320, 800, 30):
        assert np.abs(garch(log_closes, np.array([origin]), MONTH)[..., MEDIAN]).max() < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_the_walks_sigma_is_exact_even_for_a_calm_fund_with_a_wild_past(seed):
    random = np.random.default_rng(seed)
    returns = np.concatenate([random.normal(0, 0.1, 2000), random.normal(2e-4, 1e-6, 400), np.zeros(300)])
    log_closes = np.concatenate([[0], returns.cumsum()])
    origins = np.array([2, 30, 250, 251, 2100, 2399, 2500, 2700])
    direct = [np.diff(log_closes[max(row - 250, 0) : row + 1]).std(ddof=1) for row in origins]
    assert walk_volatility(log_closes, origins) == pytest.approx(direct, rel=1e-3, abs=0)
    assert walk_volatility(log_closes, np.array([0, 1])).tolist() == [0, 0]
