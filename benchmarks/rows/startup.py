"""How soon the commands answer."""

import sys
from collections.abc import Iterator
from statistics import median

from inputs import Inputs
from measuring import TICKERCAST, Figure, against, duration, run


def measure(inputs: Inputs) -> Iterator[Figure]:
    file = inputs.classic("AMZN")
    commands: list[list[object]] = [
        [TICKERCAST, "--help"],
        [TICKERCAST, "clean", file],
        [TICKERCAST, "forecast", file],
        [sys.executable, "-c", "import tensorflow"],
    ]
    rounds = [[run(*command).seconds for command in commands] for _ in range(inputs.size(3, 1))]
    helping, cleaning, forecasting, importing = map(median, zip(*rounds, strict=True))
    for work, seconds, most in (("`--help`", helping, 0.3), ("`clean` of one file", cleaning, 1)):
        yield Figure(work, duration(seconds), target=against(most, seconds <= most, "{:g} s"))
    yield Figure(
        "`forecast` of one file, against importing TensorFlow",
        duration(forecasting),
        duration(importing),
        f"{forecasting - importing:+.2f} s",
        against(1.5, forecasting - importing <= 1.5, "+{:g} s"),
    )
