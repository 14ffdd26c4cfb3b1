"""Set a new model beside the pretrained one, and beside itself without its features."""

from dataclasses import replace

import numpy as np

from tickercast.forecasts.forecast import Predictor
from tickercast.judge.contest import contest
from tickercast.judge.rules import Round
from tickercast.judge.track_record import first_unseen_row
from tickercast.prices.prices import Prices


def against(
    model: Predictor, rival: Predictor, prices: Prices, rival_prices: Prices | None = None
) -> list[Round]:
    """Score a model against a rival, on the days that neither saw."""
    origins = np.arange(first_unseen_row(prices, [model.cutoff, rival.cutoff]), len(prices) - 1)
    if not len(origins):
        return []
    return contest(model.predict(prices, origins), rival.predict(rival_prices or prices, origins))


def with_blank_features(prices: Prices) -> Prices:
    """A constant column reaches the network as zeros, so the same network can be fitted without it."""
    assert prices.other_columns is not None
    return replace(prices, other_columns=prices.other_columns.fillna(0) * 0)
