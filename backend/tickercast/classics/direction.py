"""A classifier of tomorrow's move on a random split, with a control that learns random labels."""

from functools import partial

import keras
import numpy as np
import pandas as pd

from tickercast.classics import charts
from tickercast.classics.comparing import label_of, product_forecast
from tickercast.classics.experiment import Experiment
from tickercast.classics.run import ACTUAL, BASELINE, MODEL, PRODUCT, Curve, RecipeRun, Score
from tickercast.classics.training import Learner, train
from tickercast.forecasts.contract import MISSING
from tickercast.forecasts.windows import CLOSE, VOLUME, log_bars, windows
from tickercast.judge.losses import CLASSES, FLAT, classify
from tickercast.networks import direction
from tickercast.support.arrays import Floats, Ints

TEST_SHARE = 0.2


def run(experiment: Experiment) -> RecipeRun:
    prices = experiment.prices
    origins = np.arange(experiment.window, len(prices) - 1)
    training, test = experiment.split_at_random(origins, TEST_SHARE, days=1)
    moves = classify(np.diff(prices.log_closes))
    random_moves = np.random.default_rng([experiment.settings.seed or 0, 1]).integers(
        len(CLASSES), size=len(moves)
    )
    called, curve = _learn("direction", experiment, moves, training, test)
    control, control_curve = _learn("control", experiment, random_moves, training, test)

    calls = pd.DataFrame({ACTUAL: moves[test], MODEL: called}, prices.dates[test + 1])
    # The test rows are scattered, so the product model can learn only from the history before them all.
    in_history = test + experiment.history.dates.searchsorted(prices.dates[0])
    for name, forecast in product_forecast(experiment, experiment.history, in_history).items():
        calls[name] = forecast.odds(1).argmax(axis=1)
    scores = {
        name: Score.of_hits(label_of(name, experiment), calls[name] == calls[ACTUAL])
        for name in (MODEL, PRODUCT)
        if name in calls
    } | {
        BASELINE: Score.of_hits("Always flat, all rows", pd.Series(moves[origins] == FLAT)),
        "baseline_on_test_rows": Score.of_hits("Always flat, test rows", calls[ACTUAL] == FLAT),
        "control": Score.of_hits("Control, random labels", pd.Series(control == random_moves[test])),
    }
    notes = [
        f"The classic called {np.mean(called == FLAT):.0%} of the test days flat.",
        "Beating the control shows only that real moves aren't spread evenly over the three classes. "
        "Skill would mean beating always flat.",
    ]
    curves = [curve, control_curve]
    drawn = [partial(charts.accuracies, scores), partial(charts.losses, curves), partial(charts.calls, calls)]
    return RecipeRun(scores, calls.map(CLASSES.__getitem__), curves, drawn, notes)


def _changes(experiment: Experiment) -> Floats:
    """(rows, inputs): each day's log change in price and volume, of the symbol and of every extra series."""
    bars = log_bars(experiment.prices, experiment.extras)
    bars = np.where(bars == MISSING, np.nan, bars)
    changes = np.vstack([bars[CLOSE], np.diff(bars[VOLUME:], prepend=np.nan)])
    return windows(np.nan_to_num(changes).round(2), experiment.window).reshape(len(experiment.prices), -1)


def _learn(name: str, experiment: Experiment, labels: Ints, training: Ints, test: Ints) -> tuple[Ints, Curve]:
    keras.utils.set_random_seed(experiment.settings.seed)
    inputs, targets = _changes(experiment), np.eye(len(CLASSES))[labels]
    changes = keras.Input(inputs.shape[1:])
    state = direction.trunk(changes, experiment.settings.units or direction.FAMILY.units)
    learner = Learner(
        keras.Model(changes, keras.layers.Dense(len(CLASSES), activation="softmax")(state)),
        keras.optimizers.RMSprop(experiment.settings.rate),
        keras.losses.CategoricalCrossentropy(),
        batch=256,
        inputs=[inputs[training]],
        targets=targets[training],
    )
    odds, curve = train(name, experiment, learner, (inputs[test], targets[test]))
    return odds.argmax(axis=1), curve
