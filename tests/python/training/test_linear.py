"""The linear terms: reversion to a mean, and what a feature says of the width."""

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, reverting_prices
from tickercast import registry
from tickercast.families import AVERAGE_HALF_LIVES
from tickercast.forecasts.contract import MEDIAN
from tickercast.judge.losses import pinball
from tickercast.registry.findings import verdict_on
from tickercast.registry.predictors import open_version
from tickercast.settings import Settings

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_converter")]
SMALL = {"units": (8,), "window": 5, "epochs": 2}


def kept_by(version):
    return {one["part"]: one["kept"] for one in version.card["evidence"]}


def test_reversion_is_found_shown_and_carried_past_20_days():
    prices = reverting_prices(3200, half_life=20)
    trained = tickercast.train("lstm", prices, **SMALL, cutoff="2020-06-01")
    version = trained["DEMO"]
    assert repr(trained).startswith("DEMO/lstm@1: It beats the pretrained model")
    assert "The price's distance from its own averages: all kept" in repr(trained)
    assert kept_by(version)["reversion 60"] > 0
    assert "leak" not in repr(trained)

    origins = np.arange(2300, 3140, 10)
    own, pretrained = (open_version(one).predict(prices, origins) for one in (version, registry.pretrained()))
    outcomes = prices.log_closes[origins + 60] - prices.log_closes[origins]
    ours, theirs = (pinball(one.quantiles_at(60), outcomes).mean() for one in (own, pretrained))
    assert ours < 0.8 * theirs
    assert (np.diff(own.quantiles) > 0).all()

    contrast = version.card["contrast"]
    row = prices.rows_up_to(pd.Timestamp(contrast["origin"])) - 1
    median = open_version(version).predict(prices, np.array([row])).quantiles_at(20)[0, MEDIAN]
    assert contrast["after"][20] == pytest.approx(prices.bars["close"].iloc[row + 20])
    assert contrast["own"][20][1] == pytest.approx(contrast["after"][0] * np.exp(median), rel=1e-5)
    assert len(trained.plot().axes) == 2


def test_a_feature_that_knows_the_volatility_sets_the_width_at_20_days():
    random = np.random.default_rng(0)
    sigmas = 0.015 * np.exp(0.5 * random.normal(size=80)).repeat(40)
    closes = 50 * np.exp(np.cumsum(sigmas * random.normal(size=len(sigmas))))
    days = pd.bdate_range("2014-01-01", periods=len(sigmas), name="date")
    table = pd.DataFrame({"close": closes, "implied": 1600 * sigmas}, days)
    # At this rate the network learns nothing, which leaves the feature to the linear terms.
    version = tickercast.train("gru", {"DEMO": table}, features="implied", rate=1e-6, **SMALL)["DEMO"]
    assert kept_by(version)["series"] == 1

    def width(implied):
        told = table.assign(implied=[*table["implied"][:-1], implied])
        day_20 = tickercast.forecast({"DEMO": told}, "gru").to_frame().iloc[19]
        return np.log(day_20["q0.9"] / day_20["q0.1"])

    assert width(48) > 1.25 * width(12)
    assert width(1e9) < 2 * width(table["implied"].max()), "a value far beyond any that was fitted on"


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_gets_no_pull_and_is_not_called_a_win(seed):
    version = tickercast.train("lstm", made_up_prices(1500, seed=seed + 20), **SMALL)["DEMO"]
    assert kept_by(version)["reversion"] == 0
    assert verdict_on(version.card).verdict in ("adds nothing", "no different")


def test_the_graph_measures_the_distances_from_the_averages_of_a_short_history_and_no_later_day():
    from tickercast.training.family_setup import FamilySetup

    prices, trainer = made_up_prices(300), FamilySetup.of("lstm", Settings(**SMALL)).trainer(0)
    logs, origins = pd.Series(prices.log_closes), np.array([40, 150])
    expected = [(logs - logs.ewm(halflife=days).mean())[origins] for days in AVERAGE_HALF_LIVES]
    values, _ = trainer.readings(prices, (), origins)
    np.testing.assert_allclose(values[:, :3], np.transpose(expected), atol=1e-5)


def test_a_series_that_is_stale_at_the_cutoff_still_trains():
    prices = made_up_prices(900)
    rate = pd.Series(np.sin(np.arange(900)), prices.dates, name="RATE").drop(prices.dates[550:700])
    assert "reversion" in kept_by(tickercast.train("gru", prices, rate, **SMALL)["DEMO"])
