from dataclasses import replace

import numpy as np

from support import made_up_prices
from tickercast.forecasts.running import BATCH
from tickercast.prices.earnings import EarningsDate
from tickercast.registry.predictors import ModelLoader


def test_a_forecast_is_the_same_alone_and_anywhere_in_a_batch():
    prices = made_up_prices(1500)
    days = prices.dates[5::63].strftime("%Y-%m-%d")
    prices = replace(prices, bars=prices.bars.drop(prices.dates[3::29]))
    prices = prices.with_security(earnings=tuple(EarningsDate(day, day) for day in days))
    model, origins = ModelLoader().load("pretrained", prices.symbol), np.arange(29, len(prices))
    together = model.predict(prices, origins)
    for rows in (slice(1), slice(BATCH - 20, BATCH + 20), slice(7, None, 3), slice(1100, None, 41)):
        some = model.predict(prices, origins[rows])
        for name in ("quantiles", "sigmas", "multipliers"):
            np.testing.assert_allclose(
                getattr(some, name), getattr(together, name)[rows], rtol=2e-5, atol=2e-6
            )
