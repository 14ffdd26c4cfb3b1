"""How soon the commands answer, for one symbol."""

from collections.abc import Iterator

from inputs import Inputs
from measuring import TICKERCAST, Figure, duration, middle_runs
from rows.answers import QUESTIONS


def measure(inputs: Inputs) -> Iterator[Figure]:
    commands: dict[str, list[object]] = {"`--help`": [TICKERCAST, "--help"]}
    for name, *options in (["clean"], *QUESTIONS.values()):
        commands.setdefault(f"`{name}` of one file", [TICKERCAST, name, inputs.classic("AMZN"), *options])
    for work, taken in zip(commands, middle_runs(list(commands.values()), inputs.rounds), strict=True):
        yield Figure(work, duration(taken.seconds))
