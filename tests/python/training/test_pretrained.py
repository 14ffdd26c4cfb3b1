"""The contract, on the model that ships."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast import registry
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.distribution import chance_below
from tickercast.judge.baselines import walk
from tickercast.judge.losses import pinball
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.earnings import EarningsDate
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import ModelLoader, open_version

LOW, HIGH = list(LEVELS).index(0.05), list(LEVELS).index(0.95)


def quantiles(prices, origins=None):
    origins = np.array([len(prices) - 1]) if origins is None else origins
    return ModelLoader().load("pretrained", prices.symbol).predict(prices, origins).quantiles


def closes_only(closes):
    bars = made_up_prices(len(closes)).bars * np.nan
    return Prices("DEMO", bars.assign(close=closes, adj_close=closes))


def test_later_prices_do_not_change_an_earlier_forecast():
    prices, origins = made_up_prices(), np.arange(280, 300)
    changed = replace(prices, bars=pd.concat([prices.bars[:300], made_up_prices(seed=1).bars[300:]]))
    assert np.array_equal(quantiles(prices, origins), quantiles(changed, origins))


@pytest.mark.parametrize("scale", [1e-11, 1e4])
def test_the_units_of_price_and_volume_do_not_matter(scale):
    prices = made_up_prices()
    assert quantiles(replace(prices, bars=prices.bars * scale)) == pytest.approx(quantiles(prices), abs=1e-5)


ORDINARY = made_up_prices().bars["close"].to_numpy()
TWO_COARSE_TICKS = 0.4
"""A penny stock's band is a tick each way, and stays so for weeks."""
ODD_CLOSES = {
    "flat": (np.full(600, 10.0), 0, 0.002),
    "crashed by 90%": (np.append(ORDINARY[:-1], ORDINARY[-2] / 10), 0.12, 1.5),
    "halted for a month": (np.append(ORDINARY[:-22], [ORDINARY[-23]] * 22), 0.001, 0.1),
    "penny": (np.maximum(np.round(ORDINARY / ORDINARY.mean() * 4), 1) / 100, 0.005, 0.8),
    "pegged": (7.8 + np.random.default_rng(0).normal(0, 1e-3, 600), 1e-4, 0.002),
    "30 rows": (ORDINARY[:30], 0.015, 0.1),
}


@pytest.mark.parametrize(("closes", "least", "most"), ODD_CLOSES.values(), ids=ODD_CLOSES)
def test_odd_prices_get_ordered_ranges_of_a_plausible_width(closes, least, most):
    (fan,) = quantiles(closes_only(closes))
    widths = fan[:, HIGH] - fan[:, LOW]
    assert (np.diff(fan) >= 0).all(), "levels may share a tick, but never cross"
    assert least < widths[0] < most
    assert widths[19] < 8 * most
    assert widths[0] < widths[19] or widths[0] > TWO_COARSE_TICKS


def test_the_90_percent_band_holds_about_90_percent_of_unseen_days():
    prices = made_up_prices(4000, seed=3)
    tomorrow = quantiles(prices, np.arange(30, 3999))[:, 0]
    outcomes = np.diff(prices.log_closes)[30:]
    assert 0.87 < np.mean((tomorrow[:, LOW] < outcomes) & (outcomes < tomorrow[:, HIGH])) < 0.93


def test_the_range_widens_before_a_day_that_has_jumped_every_quarter():
    calm = made_up_prices(900, seed=5)
    reports = np.arange(900) % 65 == 10
    jumps = np.exp(np.cumsum(reports * np.resize([0.1, -0.1], 900)))
    bars = calm.bars.mul(jumps, axis=0).assign(volume=calm.bars["volume"] * (1 + 4 * reports))
    eve = np.flatnonzero(reports)[-1] - 1
    before, quiet = quantiles(replace(calm, bars=bars), np.array([eve - 20, eve]))[::-1, 0]
    assert before[HIGH] - before[LOW] > 1.5 * (quiet[HIGH] - quiet[LOW])


@pytest.mark.slow
def test_the_quick_runtime_gives_the_keras_models_forecast(tmp_path):
    shipped, prices, origins = registry.pretrained(), made_up_prices(), np.arange(29, 600)
    shutil.copytree(shipped.folder, tmp_path / "keras", ignore=shutil.ignore_patterns(registry.LITE_FILE))
    slow = ModelLoader().load(str(tmp_path / "keras"), prices.symbol).predict(prices, origins)
    assert slow.quantiles == pytest.approx(quantiles(prices, origins), abs=1e-5)


@pytest.mark.slow
def test_the_exported_walk_is_the_baseline():
    prices, origins = made_up_prices(), np.array([29, 249, 250, 251, 599])
    prices = replace(
        prices, bars=prices.bars.set_axis(pd.bdate_range("2018", periods=650).delete(slice(5, None, 13)))
    )
    graph = open_version(registry.shipped_version("walk")).predict(prices, origins)
    days = np.array([1, 20, 45, 365])
    assert graph.quantiles_at(days) == pytest.approx(walk(prices.log_closes, origins, days), abs=1e-6)


def test_the_shipped_model_is_small_and_has_seen_nothing_since_2019():
    shipped = registry.pretrained()
    assert sum(file.stat().st_size for file in shipped.bundle_files()) <= 400_000
    assert shipped.card["cutoff"] <= "2019-12-31"


def with_reports(prices, *reports):
    return prices.with_security(earnings=tuple(EarningsDate(*report) for report in reports))


def latest(prices):
    return ModelLoader().load("pretrained", prices.symbol).predict(prices, np.array([len(prices) - 1]))


def band(forecast, days):
    fans = forecast.quantiles_at(days)
    return fans[..., LOW], fans[..., HIGH]


AHEAD = dates_ahead(made_up_prices(), 365).dates.strftime("%Y-%m-%d")


@pytest.mark.parametrize("day", [3, 45, 100])
@pytest.mark.parametrize(("time", "delay"), [("before", 0), ("after", 1)])
def test_the_next_report_alone_widens_the_range_on_the_day_that_trades_on_it(day, time, delay):
    forecast = latest(with_reports(made_up_prices(), (AHEAD[day - 1], AHEAD[day - 1], time)))
    (big,) = forecast.big_days()
    low, high = band(forecast, np.arange(1, 366))
    growth = np.diff((high - low)[0] ** 2, prepend=0)
    assert big.horizon == day + delay
    assert 1.8 < big.size < 5
    assert growth[day + delay - 1] > 2.5 * growth[day + delay - 3]


def test_a_ranged_date_is_spread_over_its_days():
    exact = latest(with_reports(made_up_prices(), (AHEAD[12], AHEAD[12], "before")))
    ranged = latest(with_reports(made_up_prices(), (AHEAD[10], AHEAD[14], "before")))
    assert (ranged.multipliers[0, 10:15] > 1.2).all()
    assert ranged.multipliers.max() < 0.75 * exact.multipliers.max()
    assert np.ravel(band(ranged, 20)) == pytest.approx(np.ravel(band(exact, 20)), rel=0.1)


def test_a_years_range_is_ordered_and_holds_on_unseen_days():
    held = []
    for seed in range(20):
        prices, origins = made_up_prices(3000, seed=seed), np.arange(250, 2750, 125)
        fans = ModelLoader().load("pretrained", prices.symbol).predict(prices, origins).quantiles_at(250)
        moves = prices.log_closes[origins + 250] - prices.log_closes[origins]
        assert (np.diff(fans) > 0).all()
        held += list((fans[:, LOW] < moves) & (moves < fans[:, HIGH]))
    assert 0.84 < np.mean(held) < 0.98


NOISE = np.random.default_rng(0).normal(size=600)
ODD_ASSETS = {
    "money fund": (np.round(1.2 * np.exp(4e-4 * np.arange(600)), 6), "drift"),
    "bill fund in cents": (np.round(100 * np.exp(1.8e-4 * np.arange(600) + 5e-5 * NOISE), 2), "drift"),
    "crawling peg": (150 * np.exp(np.cumsum(2e-3 + 7e-4 * NOISE)), "drift"),
    "penny stock": (np.maximum(np.round(ORDINARY / ORDINARY.mean() * 3 + 0.2 * NOISE), 1) / 100, "walk"),
}


@pytest.mark.parametrize(("closes", "baseline"), ODD_ASSETS.values(), ids=ODD_ASSETS)
def test_an_odd_assets_band_holds_without_being_loose(closes, baseline):
    prices, origins = closes_only(closes), np.arange(250, 580)
    moves = prices.log_closes[origins + 20] - prices.log_closes[origins]
    ours, theirs = (
        ModelLoader().load(name, prices.symbol).predict(prices, origins).quantiles_at(20)
        for name in ("pretrained", baseline)
    )
    assert np.mean((ours[:, LOW] <= moves) & (moves <= ours[:, HIGH])) >= 0.8
    assert pinball(ours, moves).mean() <= 1.1 * pinball(theirs, moves).mean()


def test_a_penny_stocks_band_takes_in_a_tick_each_way():
    closes = np.repeat(np.resize([0.05, 0.06, 0.05, 0.04], 24), 25)
    low, high = np.ravel(band(latest(closes_only(closes)), 1))
    assert low <= np.log(0.04 / 0.05)
    assert high >= np.log(0.05 / 0.04)


def test_a_stock_pinned_by_a_takeover_gets_a_narrow_band():
    returns = np.diff(np.log(ORDINARY))
    returns[-20:] = [0.3, *returns[-19:] / 10]
    pinned, free = (band(latest(closes_only(closes)), 5) for closes in (np.exp(returns.cumsum()), ORDINARY))
    assert pinned[1] - pinned[0] < 0.4 * (free[1] - free[0])


def test_an_inverse_fund_is_expected_to_fall_where_its_index_is_expected_to_rise():
    returns, variance = np.random.default_rng(1).normal(size=1000), 1e-4
    for day, shock in enumerate(returns):
        returns[day] = 6e-4 + np.sqrt(variance) * shock
        variance = 4e-6 + (0.84 + 0.25 * min(shock, 0) ** 2) * variance
    index, inverse = (latest(closes_only(np.cumprod(1 + times * returns))) for times in (1, -2))
    assert chance_below(index.quantiles_at(20), 0.0) < 0.5
    assert chance_below(inverse.quantiles_at(20), 0.0) > 0.56


@pytest.mark.parametrize("daily_volatility", [0.0005, 0.002, 0.003])
def test_a_bond_fund_that_is_restless_after_rises_and_has_lost_money_is_not_expected_to_fall(
    daily_volatility,
):
    returns, variance = np.random.default_rng(1).normal(size=1000), 1.0
    for day, shock in enumerate(returns):
        returns[day] = daily_volatility * (np.sqrt(variance) * shock - 0.04)
        variance = 0.04 + (0.84 + 0.25 * max(shock, 0) ** 2) * variance
    assert chance_below(latest(closes_only(np.cumprod(1 + returns))).quantiles_at(250), 0.0) < 0.5


def jumping_every_quarter(scale=1.0):
    """Its next jump is due on the 21st coming day."""
    calm, jumps = made_up_prices(900, seed=5), np.arange(900) % 65 == 10
    moves = np.cumsum(jumps * np.resize([0.1, -0.1], 900))
    bars = (calm.bars.mul(np.exp(moves), axis=0) ** scale).assign(
        volume=calm.bars["volume"] * (1 + 4 * jumps)
    )
    return replace(calm, bars=bars)


@pytest.mark.parametrize("days_off", [-8, -3, 3, 20])
def test_a_known_earnings_date_silences_the_guess_near_it(days_off):
    prices = jumping_every_quarter()
    guess = latest(prices).big_days()[0]
    day = dates_ahead(prices, 60).dates.strftime("%Y-%m-%d")[guess.horizon + days_off - 1]
    (known,) = latest(with_reports(prices, (day, day, "before"))).big_days()
    assert (guess.kind, known.kind, known.horizon) == ("likely", "known", guess.horizon + days_off)


def test_what_has_no_earnings_gets_no_guess():
    assert not latest(jumping_every_quarter().with_security(kind="fund")).big_days()
    assert not latest(jumping_every_quarter(scale=0.1)).big_days(), "it is as calm as a bond fund"


@pytest.mark.parametrize("move", [-0.08, -0.04, 0.06])
def test_a_last_bar_of_only_a_close_widens_the_range_as_in_a_file_of_closes(move):
    prices = made_up_prices()

    def width(bars, last_move):
        bars, close = bars.copy(), bars["close"].iloc[-2] * np.exp(last_move)
        bars.iloc[-1] = [np.nan, np.nan, np.nan, close, close, np.nan]
        return np.diff(np.ravel(band(latest(replace(prices, bars=bars)), 1))).item()

    closes = prices.bars.assign(open=np.nan, high=np.nan, low=np.nan)
    assert width(prices.bars, move) == pytest.approx(width(closes, move), rel=0.02)
    assert width(prices.bars, move) > 1.1 * width(prices.bars, 0)
