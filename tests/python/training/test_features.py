"""Columns of the price file as a model's inputs, from training to the published site."""

import re

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import contents, made_up_prices, run
from tickercast import TickercastError, registry

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_converter")]
SMALL = {"units": (8,), "window": 5, "epochs": 6, "rate": 0.02}
FLAGS = ("--units", 8, "--window", 5, "--epochs", 6, "--rate", 0.02)


def table_with_columns(seed=0):
    bars, random = made_up_prices(1500, seed=seed).bars, np.random.default_rng(seed + 100)
    tomorrow = np.log(bars["close"]).diff().shift(-1)
    return bars.assign(
        Mood=tomorrow.fillna(0) + 1.6 * tomorrow.std() * random.normal(size=len(bars)),
        noise=random.normal(size=len(bars)),
        target=bars["close"].shift(-1),
    )


@pytest.fixture
def file(tmp_path):
    table_with_columns().to_csv(tmp_path / "DEMO.csv")
    return tmp_path / "DEMO.csv"


def test_a_signal_is_found_noise_is_not_praised_and_a_leak_is_named_and_not_made_current(file):
    signal, noise, leak = (
        run("train", "gru", file, "--features", name, *FLAGS).stdout for name in ("mood", "noise", "target")
    )
    assert "The features helped" in signal
    assert "It beats the pretrained model" in signal
    assert "mood is used on the day of its row" in signal
    assert re.search("not used: noise, target.*--features", signal)
    assert "no difference beyond luck" in noise
    assert "target is a likely leak" in leak
    assert "leak" not in signal + noise
    assert "helped" not in noise + leak
    assert registry.current("DEMO", "gru").number == 1, "noise is worse than the signal"


def test_the_model_finds_its_column_in_a_newer_file_and_in_the_store_and_never_an_old_value(file):
    table = table_with_columns()
    tickercast.train("gru", {"DEMO": table[:-30]}, features=["mood"], **SMALL)

    def median(prices):
        return tickercast.forecast(prices, "gru").to_frame()["q0.5"][0]

    glum, keen = (table.assign(Mood=[*table["Mood"][:-1], last]) for last in (-0.05, 0.05))
    assert median({"DEMO": glum}) < table["close"].iloc[-1] < median({"DEMO": keen})
    run("import", file)
    assert median("DEMO") == pytest.approx(median(file))
    assert tickercast.train("gru", "DEMO", resume=True, epochs=1)["DEMO"].card["features"] == ["mood"]
    with pytest.raises(TickercastError, match=r"needs mood up to .* ends on"):
        median({"DEMO": table.assign(Mood=[*table["Mood"][:-1], np.nan])})
    with pytest.raises(TickercastError, match=r"no column mood.*it has noise, target"):
        median({"DEMO": table.drop(columns="Mood")})


def test_two_symbols_columns_of_one_name_do_not_mix():
    first, second = table_with_columns(1), table_with_columns(2)
    both = pd.concat([first.assign(symbol="A"), second.assign(symbol="B", Mood=first["Mood"])])
    trained = tickercast.train("gru", both, features="mood", **SMALL)
    verdicts = {name: version.card["against_no_features"][0]["verdict"] for name, version in trained.items()}
    assert verdicts == {"A": "better", "B": "no different"}


def test_a_site_holds_no_column_that_none_of_its_models_takes(file, tmp_path):
    run("publish", tmp_path / "site", file)
    packs = [content for path, content in contents(tmp_path / "site").items() if "data" in str(path)]
    assert any(b'"DEMO"' in pack for pack in packs)
    assert not any(b"Mood" in pack for pack in packs)


def test_a_backtest_fits_with_them_and_names_a_leak(file):
    signal = tickercast.backtest(file, "gru", features="mood", refit=1000, **SMALL)
    assert signal.models[0]["horizons"][0]["direction"]["verdict"] == "better"
    assert "Columns not used: noise, target" in repr(signal)
    leak = run("backtest", file, "--model", "gru", "--features", "target", "--refit", 1000, *FLAGS)
    assert "target is a likely leak" in " ".join(leak.stdout.split())
    assert "--features" in run("backtest", file, "--features", "mood").stderr
