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
    # The base is the same under every trunk, so the others start from the filter, which exports sooner.
    start = "2018-01-02" if family in ("gru", "direction") else "2012-01-02"
    prices = made_up_prices(1300, start=start, momentum=0.6)
    bars = prices.bars.assign(mood=np.sin(np.arange(1300))).drop(prices.dates[3::29])
    if family in ("gru", "lstm"):  # These revert to a mean too, for the linear terms to find.
        quoted = ["open", "high", "low", "close", "adj_close"]
        bars[quoted] = bars[quoted].div(bars["close"].ewm(halflife=10).mean() / 100, axis=0)
    file = save_csv(replace(prices, bars=bars), tmp_path)
    extras = (
        [save_csv(made_up_prices(1300, "INDEX", seed=1, start=start), tmp_path)]
        if family in ("gru", "direction")
        else []
    )
    small = {"units": (8, 8), "window": 8, "epochs": 6, "rate": 0.02}
    version = tickercast.train(family, file, extras, features="mood" if family == "gru" else (), **small)[
        "DEMO"
    ]
    # An untrained network would pass for the volatility filter, and its zero weights hide a wrong graph.
    assert version.card["scorecard"]["horizons"][0]["direction"]["verdict"] == "better"
    assert family not in ("gru", "lstm") or any(
        one["kept"] for one in version.card["evidence"] if one["part"] == "reversion"
    )
    expected = tickercast.forecast(file, version.family, extras=extras).to_frame()
    for backend in ("webgl", "wasm"):
        shown = browser_forecast(file, version.family, backend, *(f"--with={extra}" for extra in extras))
        np.testing.assert_allclose(shown[QUANTILE_COLUMNS], expected[QUANTILE_COLUMNS], rtol=1e-4)
        np.testing.assert_allclose(shown[ODDS_COLUMNS], expected[ODDS_COLUMNS], atol=1e-4)
