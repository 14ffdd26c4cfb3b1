"""The pooled networks of earlier releases, as users' own `pretrain` stored it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tickercast
from support import made_up_prices
from tickercast import registry
from tickercast.registry.predictors import open_version

FIRST, SECOND = (Path(__file__).parents[2] / "cases" / f"format-{number}" / "pretrained" for number in (1, 2))


@pytest.mark.slow
def test_the_first_ones_keras_file_gives_the_results_that_were_stored_with_it():
    from tickercast.networks.network import load_model

    bars, expected = np.split(np.fromfile(FIRST / "vectors.bin", "<f4"), [2 * 5 * 1000])
    model = load_model((FIRST / "model.keras").read_bytes())
    assert np.ravel(model(bars.reshape(2, 5, 1000))) == pytest.approx(expected, abs=2e-5)


def second_as_default(without=None):
    def write(folder):
        shutil.copytree(SECOND, folder, dirs_exist_ok=True, ignore=lambda *_: [without])

    registry.promote(registry.add(registry.ANY_SYMBOL, registry.PRETRAINED, write))
    return registry.pretrained()


def first_and_last_quantiles(version):
    forecast = open_version(version).predict(made_up_prices(), np.arange(400, 600))
    return forecast.quantiles_at(np.array([1, 20, 250]))[::199]


SECOND_GAVE = pytest.approx(np.array(json.loads((SECOND / "quantiles.json").read_text())), abs=1e-5)


@pytest.mark.parametrize("without", [None, pytest.param(registry.LITE_FILE, marks=pytest.mark.slow)])
def test_the_second_gives_the_forecasts_that_it_gave_on_either_runtime(without):
    assert first_and_last_quantiles(second_as_default(without)) == SECOND_GAVE


@pytest.mark.slow
def test_a_family_can_still_start_from_the_second(monkeypatch):
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
    second_as_default()
    version = tickercast.train("gru", made_up_prices(900), units=(4,), window=5, epochs=1)["DEMO"]
    assert version.card["base"] == "pretrained@1"
    assert first_and_last_quantiles(version) == SECOND_GAVE, "it finds nothing to correct"
