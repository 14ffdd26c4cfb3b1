"""The pretrained network: a symbol's history, its earnings and the calendar correct a volatility filter.

One call forecasts from many neighbouring days. Given windows that are K - 1 days longer than `WINDOW`, and K
rows of each other input, it gives K rows of each output. Read the layers in the order of `build`.
"""

import keras

from tickercast.forecasts.signature import WEEKDAYS, WINDOWS
from tickercast.forecasts.windows import OWN_CHANNELS
from tickercast.networks.pretrained.days import NEAR, WINDOW, YEAR
from tickercast.networks.pretrained.earnings import EarningsDays
from tickercast.networks.pretrained.history import HistoryFeatures
from tickercast.networks.pretrained.quantiles import ReturnQuantiles
from tickercast.networks.pretrained.variances import DailyVariances

INPUTS = {
    WEEKDAYS: (OWN_CHANNELS, WINDOW),
    "past_reports": (WINDOW,),
    "coming_reports": (YEAR,),
    "report_time": (1,),
    "calendar": (4, NEAR),
}
"""The shapes for one forecast."""
STATE_UNITS = (64, 32)
"""Wider and deeper networks learn the crises that they saw, and do worse on later years."""


def build() -> keras.Model:
    inputs = [
        keras.Input((*shape[:-1], None) if name in WINDOWS else shape, name=name)
        for name, shape in INPUTS.items()
    ]
    bars, past_earnings, next_earnings, time_of_day, calendar = inputs
    history = HistoryFeatures(name="history")(bars, past_earnings)
    earnings = EarningsDays(name="earnings")(history, next_earnings, time_of_day)
    state = keras.layers.Concatenate(name="state")([history["features"], earnings["features"]])
    for depth, units in enumerate(STATE_UNITS, 1):
        state = keras.layers.Dense(units, activation="relu", name=f"hidden_{depth}")(state)
    variances = DailyVariances(name="variances")(state, history, earnings, calendar)
    return keras.Model(inputs, ReturnQuantiles(name="output")(state, history, variances), name="pretrained")
