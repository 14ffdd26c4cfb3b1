"""Backtests as whole processes, against neuralforecast and `arch`. Each side writes its forecasts."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import peer_environment
from inputs import TEST_START, Inputs
from measuring import TICKERCAST, Figure, middle_runs, race, run
from tickercast.forecasts.contract import LEVELS
from tickercast.forecasts.forecast import QUANTILE_COLUMNS
from tickercast.judge.constants import HORIZONS
from tickercast.judge.losses import pinball
from tickercast.registry import PRETRAINED

LSTM_START = "2023-01-01"


def losses(file: Path, closes: dict[str, "pd.Series[float]"]) -> "pd.Series[float]":
    """By symbol, horizon and origin."""
    moves = {
        (symbol, horizon): -own.apply(np.log).diff(-horizon)
        for symbol, own in closes.items()
        for horizon in HORIZONS
    }
    keys = ["symbol", "horizon", "origin"]
    said = pd.read_csv(file, engine="pyarrow", dtype={"symbol": str}, parse_dates=["origin"]).set_index(keys)
    quantiles = np.log(said[QUANTILE_COLUMNS].to_numpy() / said[["origin_close"]].to_numpy())
    outcomes = pd.concat(moves, names=keys).reindex(said.index).to_numpy()
    return pd.Series(pinball(quantiles, outcomes), said.index)


def contest(
    inputs: Inputs, symbols: list[str], start: str, peer: tuple[object, str], models: dict[str, list[str]]
) -> Iterator[tuple[str, float, float, str]]:
    """Each model, its seconds, the peer's, and a note of its loss over the peer's at each horizon."""
    prices, output, closes = inputs.file(symbols), inputs.scratch / "forecasts.csv", inputs.closes(symbols)
    theirs = run(peer[0], peer_environment.SCRIPTS / peer[1], prices, start, LEVELS.tolist(), output)
    their_losses = losses(output, closes)
    for model, options in models.items():
        command = [TICKERCAST, "backtest", prices, "--model", model, "--from", start, "--forecasts", output]
        [ours] = middle_runs([[*command, *options]], inputs.rounds if model == PRETRAINED else 1)
        both = pd.DataFrame({"ours": losses(output, closes), "theirs": their_losses}).dropna()
        sums = both.groupby(["horizon", "symbol"]).sum()
        ratios = (sums["ours"] / sums["theirs"]).apply(np.log).groupby("horizon").mean().apply(np.exp)
        shown = " / ".join(f"{ratio:.3f}" for ratio in ratios)
        yield model, ours.seconds, theirs.seconds, f"Loss {shown} of the peer's; {ours.cores}"


def against_neuralforecast(inputs: Inputs) -> Iterator[Figure]:
    symbols = inputs.symbols[1::30][: inputs.size(20, 2)]
    peer, one_fit = (peer_environment.python(), "neuralforecast_lstm.py"), {"lstm": ["--refit", "10000"]}
    for _, ours, theirs, note in contest(inputs, symbols, LSTM_START, peer, one_fit):
        work = f"Train and backtest `lstm` on {len(symbols)} symbols, against neuralforecast"
        yield race(work, ours, theirs, note)


def against_arch(inputs: Inputs) -> Iterator[Figure]:
    symbols, peer = inputs.development[: inputs.size(150, 2)], (sys.executable, "arch_garch.py")
    models: dict[str, list[str]] = {PRETRAINED: [], "garch": []}
    for model, ours, theirs, note in contest(inputs, symbols, TEST_START, peer, models):
        yield race(f"Backtest `{model}` on {len(symbols)} symbols, against `arch`", ours, theirs, note)
