"""A convolution and two LSTM layers on raw prices, with the sweep that its learning rate came from."""

from functools import partial

import keras
import numpy as np

from tickercast.classics import charts
from tickercast.classics.attempt import Attempt
from tickercast.classics.comparing import against_last_price, compare_prices
from tickercast.classics.run import MODEL, Run
from tickercast.classics.training import Course, train
from tickercast.forecasts.windows import windows
from tickercast.networks import conv_lstm
from tickercast.networks.family import Units
from tickercast.support.arrays import Floats, Ints
from tickercast.support.progress import track

TRAINING_SHARE = 210 / 253
GAIN, SWEEP_GAIN = 500.0, 400.0
"""The recipe scales no price. It multiplies the output by about what TSLA then cost."""
SWEEP_EPOCHS = 100


def run(attempt: Attempt) -> Run:
    training, test = attempt.split_by_time(round(TRAINING_SHARE * len(attempt.prices)))
    course = _course(attempt, training, attempt.settings.units or conv_lstm.FAMILY.units, GAIN)
    last_day = keras.Model(course.network.input, course.network.output[:, -1])
    unseen = attempt.days_before(attempt.closes, test), attempt.closes[test + 1, None]
    outputs, curve = train("conv-lstm", attempt, course, unseen, last_day)
    rates, losses = _sweep(attempt, training)

    predictions, scores = compare_prices(attempt, test, {MODEL: outputs})
    notes = [
        against_last_price(scores),
        f"Its last training loss (Huber, close to the MAE) was {curve.losses[-1]:,.2f}.",
        f"In the sweep of the small network, the loss was lowest at a rate of {rates[losses.argmin()]:.1e}.",
    ]
    drawn = [
        partial(charts.prices, attempt.prices, predictions, scores),
        partial(charts.losses, [curve]),
        partial(charts.sweep, rates, losses, attempt.settings.rate),
    ]
    sweep = {"rates": rates.tolist(), "losses": losses.tolist()}
    return Run(scores, predictions, [curve], drawn, notes, {"sweep": sweep})


def _course(attempt: Attempt, origins: Ints, units: Units, gain: float) -> Course:
    """Every day of a window has the next close as its target."""
    keras.utils.set_random_seed(attempt.settings.seed)
    inputs = attempt.days_before(attempt.closes, origins)
    days = keras.Input(inputs.shape[1:])
    closes = gain * keras.layers.Dense(1)(conv_lstm.trunk(days, units, keras.layers.LSTM, every_day=True))
    return Course(
        keras.Model(days, closes),
        keras.optimizers.SGD(attempt.settings.rate, momentum=0.9),
        keras.losses.Huber(),
        batch=256,
        inputs=[inputs],
        targets=windows(attempt.closes[None], attempt.window)[origins + 1].transpose(0, 2, 1),
    )


def _sweep(attempt: Attempt, origins: Ints) -> tuple[Floats, Floats]:
    """The rate is 1e-8 · 10^(epoch / 20). With fewer epochs, it crosses the same range in longer strides."""
    rates = np.geomspace(1e-8, 1e-3, min(SWEEP_EPOCHS, attempt.settings.epochs or 1), endpoint=False)
    course = _course(attempt, origins, conv_lstm.SMALL, SWEEP_GAIN)
    epochs, losses = course.epochs(attempt.settings.seed), []
    for rate in track(rates, f"Sweeping rates on {attempt.prices.symbol}", len(rates)):
        course.optimizer.learning_rate.assign(rate)
        losses.append(next(epochs))
    finite = np.isfinite(losses)
    return rates[finite], np.array(losses)[finite]
