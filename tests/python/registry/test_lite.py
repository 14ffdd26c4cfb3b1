import numpy as np

from support import made_up_prices
from tickercast.registry.lite import BATCH
from tickercast.registry.predictors import ModelLoader


def test_a_forecast_is_the_same_alone_and_anywhere_in_a_batch():
    prices = made_up_prices(400)
    model, origins = ModelLoader().load("pretrained", prices.symbol), np.arange(400 - BATCH - 2, 400)
    together = model.predict(prices, origins).quantiles
    assert len(together) == len(origins)
    for rows in ([0], [BATCH - 1, BATCH], [BATCH + 1]):
        np.testing.assert_allclose(model.predict(prices, origins[rows]).quantiles, together[rows], atol=1e-6)
