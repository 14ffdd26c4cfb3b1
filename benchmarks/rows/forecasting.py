"""The pretrained model's speed, against Chronos-Bolt-small."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

import peer_environment
from inputs import TEST_START, Inputs
from measuring import ONE_THREAD, TICKERCAST, Figure, in_own_process, last_line, middle_runs, race, run
from peer_setups import BOLT, Setup
from tickercast.library import open_files
from tickercast.registry.predictors import ModelLoader

SETUP = Setup("log prices", 128)
"""Of the set-ups that give all 20 days in one call, this is both its most accurate and its quickest."""


def bolt(task: str) -> list[object]:
    script = peer_environment.SCRIPTS / "chronos_forecasts.py"
    return [peer_environment.python(), script, task, peer_environment.downloaded(BOLT)]


def market(inputs: Inputs) -> Iterator[Figure]:
    symbols = inputs.symbols[: inputs.size(600, 8)]
    prices, peer = inputs.file(symbols), bolt("market")
    output = inputs.scratch / "forecasts.csv"
    commands = [[TICKERCAST, "forecast", prices, "--format", "csv"], [*peer, prices, SETUP.context, output]]
    ours, theirs = middle_runs(commands, inputs.rounds)
    work = f"Forecast {len(symbols)} symbols, against Chronos-Bolt-small"
    yield race(work, ours.seconds, theirs.seconds, f"The peer sees {SETUP}")


def seconds_each(file: str) -> float:
    """From cleaned bars to quantiles, so cutting the windows and the features count."""
    symbols, forecasts = list(open_files([file]).values()), 0
    predictor = ModelLoader().load("pretrained", symbols[0].symbol)
    predictor.predict(symbols[0], np.array([len(symbols[0]) - 1]))
    started = time.perf_counter()
    for prices in symbols:
        forecasts += len(
            predictor.predict(prices, np.flatnonzero(prices.dates >= pd.Timestamp(TEST_START))).origins
        )
    return (time.perf_counter() - started) / forecasts


def batch(inputs: Inputs) -> Iterator[Figure]:
    histories = [
        closes.to_numpy() for closes in inputs.closes(inputs.symbols[: inputs.size(128, 8)]).values()
    ]
    np.save(contexts := inputs.scratch / "contexts.npy", SETUP.contexts(histories, 1))
    ours = in_own_process(seconds_each, inputs.file(inputs.development[: inputs.size(10, 2)]), env=ONE_THREAD)
    theirs = last_line(run(*bolt("batch"), contexts, env=ONE_THREAD))
    work = "One forecast in a batch on one thread, against Chronos-Bolt-small"
    yield race(work, ours, theirs, f"The peer sees {SETUP}")
