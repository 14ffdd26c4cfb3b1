"""Measure how much a price's own pull towards its averages foretells, which is skill and not a leak."""

import numpy as np
import pandas as pd

from tickercast.families import AVERAGE_HALF_LIVES
from tickercast.support.arrays import Floats, Ints


def correlation_from_reversion(log_closes: Floats, origins: Ints, outcomes: Floats) -> Floats:
    """Each outcome's correlation with its best fit from the price's distances to its averages.

    `outcomes` is (origins,) or (origins, outcomes).
    """
    prices = pd.Series(log_closes)
    distances = [prices - prices.ewm(halflife=days).mean() for days in AVERAGE_HALF_LIVES]
    terms = np.column_stack([*distances, np.ones(len(prices))])[origins]
    fitted = terms @ np.linalg.lstsq(terms, outcomes, rcond=None)[0]
    correlations: Floats = fitted.std(axis=0) / (outcomes.std(axis=0) + np.finfo(float).eps)
    return correlations
