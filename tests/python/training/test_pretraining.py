"""Making a pooled model, and when it becomes the default."""

import shutil

import numpy as np
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.api.promote import promote_pooled_if_earned
from tickercast.forecasts.inputs import ModelInputs
from tickercast.prices.earnings import EarningsDate
from tickercast.support.errors import TickercastError


def stored_copy(family):
    def write(folder):
        shutil.copytree(registry.shipped_version(family).folder, folder, dirs_exist_ok=True)

    return registry.add(registry.ANY_SYMBOL, registry.PRETRAINED, write)


@pytest.mark.slow
def test_a_pooled_model_becomes_the_default_only_by_winning_on_enough_later_days():
    symbols = [made_up_prices(1500, seed=seed) for seed in range(3)]
    assert not promote_pooled_if_earned(stored_copy("walk"), symbols).promoted
    assert not promote_pooled_if_earned(stored_copy("pretrained"), symbols).promoted, "a draw is no win"
    assert registry.pretrained().number == 0

    registry.promote(stored_copy("walk"))
    better = stored_copy("pretrained")
    too_short = [prices.head(prices.rows_up_to("2020-02-28")) for prices in symbols]
    assert "No symbol has 60 days" in promote_pooled_if_earned(better, too_short).reason
    assert promote_pooled_if_earned(better, symbols).promoted
    assert registry.pretrained() == better


@pytest.mark.slow
def test_pretraining_on_a_few_symbols_keeps_the_default_unless_told(tmp_path, demo, no_converter):
    files = [save_csv(made_up_prices(symbol=f"S{seed}", seed=seed), tmp_path) for seed in range(3)]
    shipped = tickercast.forecast(demo).to_frame()
    result = run("pretrain", *files, "--until", "2019-06-30")
    assert "The default model stays" in result.stderr
    assert tickercast.forecast(demo).to_frame().equals(shipped)

    card = registry.find("pretrained@1").card
    assert (card["cutoff"], card["symbols"]) == ("2019-06-28", ["S0", "S1", "S2"])
    assert card["scorecard"]["from"] == "2019-07-01"
    assert card["command"].startswith("tickercast pretrain S0.csv S1.csv S2.csv --until 2019-06-30")
    report = str(tickercast.forecast(demo).to_frame()["date"].iloc[4])[:10]
    surges = tickercast.forecast(demo, model="pretrained@1", earnings=f"{report} before")["DEMO"].multipliers[
        0
    ]
    assert surges[4] > 2, "though it saw no dates, it widens for one"


@pytest.mark.slow
def test_promote_overrides_the_comparison_and_can_be_undone(demo, monkeypatch):
    def copy_the_walk(*arguments):
        shutil.copytree(registry.shipped_version("walk").folder, arguments[-1], dirs_exist_ok=True)

    monkeypatch.setattr("tickercast.api.pretrain._fit_and_save", copy_the_walk)
    assert "now the default" in run("pretrain", demo, "--until", "2019-06-30", "--promote").stderr
    assert registry.pretrained().number == 1
    run("models", "--promote", "pretrained@0")
    assert registry.pretrained().number == 0
    with pytest.raises(TickercastError, match="Leave out `output`"):
        tickercast.pretrain(demo, "2019-06-30", demo.parent / "new", promote=True)


@pytest.mark.slow
def test_the_pool_gives_the_inputs_that_a_forecast_gets():
    from tickercast.networks.pretrained import INPUTS
    from tickercast.training.pooling import Pool

    plain = made_up_prices(700)
    days = plain.dates[5::63].strftime("%Y-%m-%d")
    prices = plain.with_security(earnings=tuple(EarningsDate(day, day) for day in days))
    origins = np.array([29, 130, 131, 132, 600])
    pooled, returns = Pool([prices], np.random.default_rng(0)).examples(origins - 29)
    for name, expected in ModelInputs(prices, INPUTS).at(origins).items():
        assert np.array_equal(pooled[name], expected), name
    assert returns[-1, :99] == pytest.approx(np.diff(prices.log_closes)[600:], abs=1e-7)
    assert np.isnan(returns[-1, 99:]).all(), "nothing follows the last row"
