"""A conversion that succeeds proves nothing, so each family's export is run in Chromium."""

from dataclasses import replace

import numpy as np
import pytest

import tickercast
from support import made_up_prices, save_csv
from tickercast.forecasts.forecast import ODDS_COLUMNS, QUANTILE_COLUMNS


def own_trunk(days):
    import keras

    days = keras.layers.Conv1D(6, 3, padding="causal", dilation_rate=2, activation="relu")(days)
    return keras.layers.Bidirectional(keras.layers.SimpleRNN(4))(days)


@pytest.mark.parametrize("family", ["lstm", "gru", "conv-lstm", "seq2seq", "direction", own_trunk])
def test_a_freshly_trained_model_gives_pythons_forecast(family, tmp_path, browser_forecast):
    prices = made_up_prices(700, momentum=0.6)
    file = save_csv(replace(prices, bars=prices.bars.drop(prices.dates[3::29])), tmp_path)
    extras = (
        [save_csv(made_up_prices(700, "INDEX", seed=1), tmp_path)] if family in ("gru", "direction") else []
    )
    version = tickercast.train(family, file, extras, units=(8, 8), window=6, epochs=4, rate=0.02)["DEMO"]
    assert np.argmin(version.card["history"]["validation_loss"]) > 0, "zero weights would hide a wrong graph"
    expected = tickercast.forecast(file, version.family, extras=extras).to_frame()
    for backend in ("webgl", "wasm"):
        shown = browser_forecast(file, version.family, backend, *(f"--with={extra}" for extra in extras))
        np.testing.assert_allclose(shown[QUANTILE_COLUMNS], expected[QUANTILE_COLUMNS], rtol=1e-4)
        np.testing.assert_allclose(shown[ODDS_COLUMNS], expected[ODDS_COLUMNS], atol=1e-4)
