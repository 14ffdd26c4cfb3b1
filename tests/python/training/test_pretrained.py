"""The contract, on the model that ships."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast import registry
from tickercast.forecasts.contract import LEVELS
from tickercast.judge.baselines import walk
from tickercast.prices.prices import Prices
from tickercast.registry.predictors import open_predictor, open_version

LOW, HIGH = list(LEVELS).index(0.05), list(LEVELS).index(0.95)


def quantiles(prices, origins=None):
    origins = np.array([len(prices) - 1]) if origins is None else origins
    return open_predictor("pretrained", prices).predict(prices, origins).quantiles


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
ODD_CLOSES = {
    "flat": (np.full(600, 10.0), 0, 0.002),
    "crashed by 90%": (np.append(ORDINARY[:-1], ORDINARY[-2] / 10), 0.08, 1.2),
    "halted for a month": (np.append(ORDINARY[:-22], [ORDINARY[-23]] * 22), 0.001, 0.1),
    "penny": (np.maximum(np.round(ORDINARY / ORDINARY.mean() * 4), 1) / 100, 0.005, 0.8),
    "pegged": (7.8 + np.random.default_rng(0).normal(0, 1e-3, 600), 1e-4, 0.002),
    "30 rows": (ORDINARY[:30], 0.015, 0.1),
}


@pytest.mark.parametrize(("closes", "least", "most"), ODD_CLOSES.values(), ids=ODD_CLOSES)
def test_odd_prices_get_ordered_ranges_of_a_plausible_width(closes, least, most):
    (fan,) = quantiles(closes_only(closes))
    widths = fan[:, HIGH] - fan[:, LOW]
    assert (np.diff(fan) > 0).all()
    assert least < widths[0] < most
    assert widths[0] < widths[-1] < 8 * most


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


def test_the_quick_runtime_gives_the_keras_models_forecast(tmp_path):
    shipped, prices, origins = registry.pretrained(), made_up_prices(), np.arange(29, 600)
    shutil.copytree(shipped.folder, tmp_path / "keras", ignore=shutil.ignore_patterns(registry.LITE_FILE))
    slow = open_predictor(str(tmp_path / "keras"), prices).predict(prices, origins)
    assert slow.quantiles == pytest.approx(quantiles(prices, origins), abs=1e-5)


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
