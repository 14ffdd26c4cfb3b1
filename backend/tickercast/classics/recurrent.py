"""An LSTM and a GRU on min-max scaled closes, timed against each other."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras

from tickercast.classics import charts
from tickercast.classics.comparing import against_last_price, compare_prices
from tickercast.classics.experiment import Experiment, Scale
from tickercast.classics.run import MODEL, RecipeRun
from tickercast.classics.training import Learner, train
from tickercast.families import name_of
from tickercast.networks import gru, lstm
from tickercast.training.family_setup import OwnTrunk

TEST_ROWS = 600
TRUNKS: dict[str, Callable[..., Any]] = {
    "lstm": partial(lstm.trunk, layer=keras.layers.LSTM),
    "gru": gru.trunk,
}


def run(experiment: Experiment) -> RecipeRun:
    settings, rows = experiment.settings, len(experiment.prices)
    training, test = experiment.split_by_time(rows - 1 - min(TEST_ROWS, rows // 5), unused=1)
    scale = Scale.min_max(experiment.closes, lowest=-1)  # The recipe's leak: the test rows shape the scale.
    closes = scale.apply(experiment.closes)
    inputs, test_inputs = experiment.days_before(closes, training), experiment.days_before(closes, test)

    own, rival = name_of(experiment.family), "gru" if experiment.family == "lstm" else "lstm"
    trunks = TRUNKS | ({own: OwnTrunk(experiment.family)} if callable(experiment.family) else {})
    predicted, curves = {}, []
    for role, name in ((MODEL, own), (rival, rival)):
        keras.utils.set_random_seed(settings.seed)
        days = keras.Input(inputs.shape[1:])
        state = keras.layers.Flatten()(trunks[name](days, settings.units or lstm.FAMILY.units))
        learner = Learner(
            keras.Model(days, keras.layers.Dense(1)(state)),
            keras.optimizers.Adam(settings.rate),
            keras.losses.MeanSquaredError(),
            batch=len(training),
            inputs=[inputs],
            targets=closes[training + 1, None],
        )
        outputs, curve = train(name, experiment, learner, (test_inputs, closes[test + 1, None]))
        predicted[role] = scale.undo(outputs)
        curves.append(curve)

    predictions, scores = compare_prices(experiment, test, predicted)
    times = " and ".join(f"{curve.seconds:.1f} s for {curve.name}" for curve in curves)
    notes = [
        against_last_price(scores),
        f"Training took {times}.",
        "The recipe scales prices by the lowest and highest of all rows, test rows too, which is a leak.",
    ]
    drawn = [
        partial(charts.prices, experiment.prices, predictions, scores),
        partial(charts.losses, curves),
        partial(charts.seconds, curves),
    ]
    return RecipeRun(scores, predictions, curves, drawn, notes)
