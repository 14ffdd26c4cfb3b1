"""A conversion that succeeds proves nothing, so each family's export is run in Chromium."""

from dataclasses import replace

import numpy as np
import pytest

import tickercast
from support import made_up_prices, save_csv
from tickercast.families import FAMILIES
from tickercast.forecasts.forecast import ODDS_COLUMNS, QUANTILE_COLUMNS


def own_trunk(days):
    import keras

    days = keras.layers.Conv1D(6, 3, padding="causal", dilation_rate=2, activation="relu")(days)
    state = keras.layers.Bidirectional(keras.layers.SimpleRNN(4))(days)
    return keras.ops.tanh(keras.layers.Dense(8, use_bias=False)(state) + 0.1)  # Taken for a bias.


@pytest.mark.parametrize("family", [*FAMILIES, own_trunk])
def test_each_family_finds_a_planted_signal_and_gives_pythons_forecast(family, tmp_path, browser_forecast):
    prices = made_up_prices(1300, momentum=0.6)
    file = save_csv(replace(prices, bars=prices.bars.drop(prices.dates[3::29])), tmp_path)
    extras = (
        [save_csv(made_up_prices(1300, "INDEX", seed=1), tmp_path)] if family in ("gru", "direction") else []
    )
    version = tickercast.train(family, file, extras, units=(8, 8), window=8, epochs=6, rate=0.02)["DEMO"]
    # An untrained network would pass for the volatility filter, and its zero weights hide a wrong graph.
    assert version.card["scorecard"]["horizons"][0]["direction"]["verdict"] == "better"
    expected = tickercast.forecast(file, version.family, extras=extras).to_frame()
    for backend in ("webgl", "wasm"):
        shown = browser_forecast(file, version.family, backend, *(f"--with={extra}" for extra in extras))
        np.testing.assert_allclose(shown[QUANTILE_COLUMNS], expected[QUANTILE_COLUMNS], rtol=1e-4)
        np.testing.assert_allclose(shown[ODDS_COLUMNS], expected[ODDS_COLUMNS], atol=1e-4)
