"""A convolution and two LSTM layers on raw prices, with the sweep that its learning rate came from."""

from functools import partial

import keras
import numpy as np

from tickercast.classics import charts
from tickercast.classics.comparing import against_last_price, compare_prices
from tickercast.classics.experiment import Experiment
from tickercast.classics.run import MODEL, RecipeRun
from tickercast.classics.training import Learner, train
from tickercast.forecasts.windows import windows
from tickercast.networks import conv_lstm
from tickercast.networks.family import Units
from tickercast.support.arrays import Floats, Ints

TRAINING_SHARE = 210 / 253
GAIN, SWEEP_GAIN = 500.0, 400.0
"""The recipe scales no price. It multiplies the output by about what TSLA then cost."""
SWEEP_EPOCHS = 100


def run(experiment: Experiment) -> RecipeRun:
    training, test = experiment.split_by_time(round(TRAINING_SHARE * len(experiment.prices)))
    learner = _learner(experiment, training, experiment.settings.units or conv_lstm.FAMILY.units, GAIN)
    last_day = keras.Model(learner.network.input, learner.network.output[:, -1])
    unseen = experiment.days_before(experiment.closes, test), experiment.closes[test + 1, None]
    outputs, curve = train("conv-lstm", experiment, learner, unseen, last_day)
    rates, losses = _sweep(experiment, training)

    predictions, scores = compare_prices(experiment, test, {MODEL: outputs})
    notes = [
        against_last_price(scores),
        f"Its last training loss (Huber, close to the MAE) was {curve.losses[-1]:,.2f}.",
        f"In the sweep of the small network, the loss was lowest at a rate of {rates[losses.argmin()]:.1e}.",
    ]
    drawn = [
        partial(charts.prices, experiment.prices, predictions, scores),
        partial(charts.losses, [curve]),
        partial(charts.sweep, rates, losses, experiment.settings.rate),
    ]
    sweep = {"rates": rates.tolist(), "losses": losses.tolist()}
    return RecipeRun(scores, predictions, [curve], drawn, notes, {"sweep": sweep})


def _learner(experiment: Experiment, origins: Ints, units: Units, gain: float) -> Learner:
    """Build the network and its examples, in which every day of a window has the next close as its target."""
    keras.utils.set_random_seed(experiment.settings.seed)
    inputs = experiment.days_before(experiment.closes, origins)
    days = keras.Input(inputs.shape[1:])
    closes = gain * keras.layers.Dense(1)(conv_lstm.trunk(days, units, keras.layers.LSTM, every_day=True))
    return Learner(
        keras.Model(days, closes),
        keras.optimizers.SGD(experiment.settings.rate, momentum=0.9),
        keras.losses.Huber(),
        batch=256,
        inputs=[inputs],
        targets=windows(experiment.closes[None], experiment.window)[origins + 1].transpose(0, 2, 1),
    )


def _sweep(experiment: Experiment, origins: Ints) -> tuple[Floats, Floats]:
    """Train at a rising rate, and give each epoch's rate and loss.

    The rate is 1e-8 · 10^(epoch / 20). With fewer epochs, it crosses the same range in longer strides.
    """
    rates = np.geomspace(1e-8, 1e-3, min(SWEEP_EPOCHS, experiment.settings.epochs or 1), endpoint=False)
    learner = _learner(experiment, origins, conv_lstm.SMALL, SWEEP_GAIN)
    losses: list[float] = []

    def raise_rate(loss: float) -> None:
        losses.append(loss)
        learner.optimizer.learning_rate.assign(rates[min(len(losses), len(rates) - 1)])

    learner.optimizer.learning_rate.assign(rates[0])
    label = f"Sweeping rates on {experiment.prices.symbol}"
    learner.fit(label, len(rates), experiment.settings.seed, raise_rate)
    finite = np.isfinite(losses)
    return rates[finite], np.array(losses)[finite]
