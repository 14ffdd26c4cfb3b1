"""The code of each recipe. Importing this starts TensorFlow."""

from collections.abc import Callable

import tickercast.networks  # noqa: F401  (starts TensorFlow quietly, before the recipes import Keras)
from tickercast.classics import conv_lstm, direction, open_close, recurrent, seq2seq
from tickercast.classics.experiment import Experiment
from tickercast.classics.run import RecipeRun

RUNNERS: dict[str, Callable[[Experiment], RecipeRun]] = {
    "recurrent": recurrent.run,
    "conv_lstm": conv_lstm.run,
    "direction": direction.run,
    "open_close": open_close.run,
    "seq2seq": seq2seq.run,
}
