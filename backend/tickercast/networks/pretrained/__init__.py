"""The pretrained network: a symbol's past, its earnings and the calendar correct a volatility filter.

Read the layers in the order of `build`. Stored models name their classes, weights and keys, so those stay.
"""

import keras

from tickercast.forecasts.signature import WEEKDAYS
from tickercast.forecasts.windows import OWN_CHANNELS
from tickercast.networks.pretrained.days import NEAR, YEAR
from tickercast.networks.pretrained.earnings import KnownReports, QuarterlyRhythm
from tickercast.networks.pretrained.guards import GuardedFan, GuardedHistory
from tickercast.networks.pretrained.variances import DayVariances
from tickercast.networks.volatility import HISTORY

INPUTS = {
    WEEKDAYS: (OWN_CHANNELS, HISTORY),
    "past_reports": (HISTORY,),
    "coming_reports": (YEAR,),
    "report_time": (1,),
    "calendar": (4, NEAR),
}
STATE_UNITS = (64, 32)
"""Wider and deeper networks learn the crises that they saw, and do worse on later years."""


def build() -> keras.Model:
    inputs = [keras.Input(shape, name=name) for name, shape in INPUTS.items()]
    bars, past, coming, time, calendar = inputs
    history = GuardedHistory(name="history")(bars, past)
    rhythm, lately = QuarterlyRhythm(name="rhythm")(history["events"])
    reactions, first_days, quiet = KnownReports(name="reports")(
        history["sizes"], history["events"], past, coming, time
    )
    state = keras.layers.Concatenate(name="state")([history["features"], lately, reactions])
    for depth, units in enumerate(STATE_UNITS, 1):
        state = keras.layers.Dense(units, activation="relu", name=f"hidden_{depth}")(state)
    days = DayVariances(name="days")(
        state, history["variances"], rhythm, reactions, first_days, quiet, calendar
    )
    outputs = GuardedFan(name="fan")(state, days, history, bars, first_days, quiet)
    return keras.Model(inputs, outputs, name="pretrained")
