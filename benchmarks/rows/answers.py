"""A year's forecast, odds and trade for a whole market, beside its forecast of 20 days."""

from collections.abc import Iterator

from inputs import Inputs
from measuring import TICKERCAST, Figure, middle_runs, multiple
from tickercast.forecasts.contract import DEFAULT_HORIZON, YEAR

QUESTIONS = {
    "`forecast`": ["forecast"],
    "`odds` of two prices": ["odds", "--price", "-10%", "--price", "+20%"],
    "`trade`": ["trade", "--stop", "-10%", "--target", "+20%"],
    "`trade` with a 1-in-10 stop": ["trade", "--stop", "1-in-10", "--target", "+20%"],
}


def year(inputs: Inputs) -> Iterator[Figure]:
    symbols = inputs.symbols[: inputs.size(600, 8)]
    market = [inputs.file(symbols), "--format", "csv"]
    commands = [[TICKERCAST, *question, *market, "--horizon", YEAR] for question in QUESTIONS.values()]
    usual, *years = middle_runs([[TICKERCAST, "forecast", *market], *commands], inputs.rounds)
    for question, taken in zip(QUESTIONS, years, strict=True):
        work = f"A year's {question} for {len(symbols)} symbols, against a {DEFAULT_HORIZON}-day forecast"
        yield multiple(work, taken.seconds, usual.seconds, taken.cores)
