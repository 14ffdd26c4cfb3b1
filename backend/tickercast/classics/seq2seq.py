"""An encoder and a decoder that write the next 20 standardised closes, tested on one such stretch."""

from functools import partial

import keras

from tickercast.classics import charts
from tickercast.classics.comparing import against_last_price, compare_prices
from tickercast.classics.experiment import Experiment, Scale
from tickercast.classics.run import MODEL, RecipeRun
from tickercast.classics.training import Learner, train
from tickercast.families import HORIZON
from tickercast.forecasts.windows import windows
from tickercast.networks import seq2seq

WINDOWS = 1284
"""The recipe gives their number and not their place, so they are the latest."""


def run(experiment: Experiment) -> RecipeRun:
    settings = experiment.settings
    training, test = experiment.split_by_time(len(experiment.prices) - HORIZON, days=HORIZON)
    training, test = training[-WINDOWS:], test[:1]
    scale = Scale.standard(experiment.closes[: test[0] + 1])
    closes = scale.apply(experiment.closes)
    inputs, following = experiment.days_before(closes, training), windows(closes[None], HORIZON)[HORIZON:, 0]

    keras.utils.set_random_seed(settings.seed)
    units = settings.units or seq2seq.FAMILY.units
    days, path = keras.Input(inputs.shape[1:]), keras.Input((HORIZON,))
    state, decoder = seq2seq.trunk(days, units), seq2seq.Decoder(units)
    learner = Learner(
        keras.Model([days, path], decoder(state, path)),
        keras.optimizers.Adam(settings.rate),
        keras.losses.MeanSquaredError(),
        batch=256,
        inputs=[inputs, following[training]],
        targets=following[training],
    )
    unseen = experiment.days_before(closes, test), following[test]
    outputs, curve = train("seq2seq", experiment, learner, unseen, keras.Model(days, decoder(state)))

    predictions, scores = compare_prices(experiment, test, {MODEL: scale.undo(outputs)}, ("drift", "average"))
    notes = [
        against_last_price(scores, "mape"),
        f"The test is a single forecast of {HORIZON} days, so which line wins is mostly luck.",
    ]
    drawn = [partial(charts.prices, experiment.prices, predictions, scores), partial(charts.losses, [curve])]
    return RecipeRun(scores, predictions, [curve], drawn, notes)
