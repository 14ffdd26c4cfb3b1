"""The pretrained model's pinball loss over Chronos's, on the same forecasts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from inputs import TEST_START, Inputs
from measuring import Figure, against
from rows.chronos_setups import BOLT, CHRONOS_2, Setup, ask
from tickercast.forecasts.contract import LEVELS
from tickercast.library import open_file
from tickercast.registry.predictors import open_predictor
from tickercast.support.arrays import Floats

HORIZONS = (1, 5, 20)
SETUPS = (
    Setup("prices", 512),
    *(Setup("log prices", context) for context in (128, 512, 2048)),
    *(Setup("returns", context) for context in (128, 512)),
)
TARGET = 0.99
RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Sample:
    origins: pd.DataFrame
    """`symbol` and `date`, and the log return that followed in a column for each horizon."""
    histories: list[Floats]


def draw(inputs: Inputs, symbols: list[str], each: int) -> Sample:
    random, origins, histories = np.random.default_rng(0), [], []
    for symbol, closes in inputs.closes(symbols).items():
        values = closes.to_numpy()
        rows = np.arange(closes.index.searchsorted(TEST_START), len(closes) - max(HORIZONS))
        for row in np.sort(random.choice(rows, each, replace=False)):
            moves = {str(horizon): np.log(values[row + horizon] / values[row]) for horizon in HORIZONS}
            origins.append({"symbol": symbol, "date": closes.index[row], **moves})
            histories.append(values[: row + 1])
    return Sample(pd.DataFrame(origins), histories)


def pinball(quantiles: Floats, levels: Floats, shared: Floats, outcomes: "pd.Series[float]") -> Floats:
    errors = outcomes.to_numpy()[:, None] - quantiles[:, np.isin(levels, shared)]
    losses: Floats = (errors * (shared - (errors < 0))).mean(axis=1)
    return losses


def best_setups(model: str, trial: Sample) -> dict[int, Setup]:
    """For each horizon. Losses are in units of recent volatility, so that no wild symbol decides alone."""
    levels, said = ask(model, trial.histories, list(product(SETUPS, HORIZONS)))
    spreads = np.array([np.diff(np.log(closes[-250:])).std() for closes in trial.histories])
    shared, losses = np.intersect1d(levels, LEVELS), pd.DataFrame(index=SETUPS, columns=HORIZONS, dtype=float)
    for (setup, horizon), quantiles in said.items():
        own = pinball(quantiles, levels, shared, trial.origins[str(horizon)])
        losses.loc[losses.index == setup, horizon] = np.mean(own / spreads)
    print(f"{model}, loss over its best:\n{(losses / losses.min()).round(3)}", file=sys.stderr, flush=True)
    return {horizon: SETUPS[int(losses[horizon].argmin())] for horizon in HORIZONS}


def pretrained(inputs: Inputs, origins: pd.DataFrame) -> Floats:
    """(origins, days ahead, levels)"""
    book, made = open_file(inputs.file(list(origins["symbol"].unique()))), []
    for symbol, dates in origins.groupby("symbol", sort=False)["date"]:
        prices = book[str(symbol)]
        rows = np.asarray(prices.dates.searchsorted(dates, side="right")) - 1
        made.append(open_predictor("pretrained", prices).predict(prices, rows).quantiles)
    return np.concatenate(made)


def ratio(ours: Floats, theirs: Floats, origins: pd.DataFrame) -> tuple[float, float, float]:
    """The geometric mean of the symbols' ratios, and its 95% interval.

    Symbols move together and outcomes overlap, so the (Bayesian) bootstrap weighs whole months.
    """
    keys = [origins["symbol"], origins["date"].dt.to_period("M")]
    top, bottom = (pd.Series(each).groupby(keys).sum().unstack(fill_value=0) for each in (ours, theirs))
    weights = np.random.default_rng(0).exponential(size=(top.shape[1], RESAMPLES + 1))
    weights[:, 0] = 1
    ratios = np.exp(np.log((top.to_numpy() @ weights) / (bottom.to_numpy() @ weights)).mean(axis=0))
    low, high = np.percentile(ratios[1:], [2.5, 97.5])
    return ratios[0], low, high


def measure(inputs: Inputs) -> Iterator[Figure]:
    trial = draw(inputs, inputs.symbols[2::4][: inputs.size(150, 3)], 1)
    test = draw(inputs, inputs.development[: inputs.size(150, 3)], inputs.size(14, 3))
    ours = pretrained(inputs, test.origins)
    for model in (CHRONOS_2, BOLT):
        chosen = best_setups(model, trial)
        for horizon in HORIZONS:
            # The trial is small, so a whole path that won at another horizon gets its chance here too.
            setups = {chosen[horizon], *(setup for setup in chosen.values() if setup.steps > 1)}
            levels, said = ask(model, test.histories, [(setup, horizon) for setup in setups])
            shared, outcomes = np.intersect1d(levels, LEVELS), test.origins[str(horizon)]
            own = pinball(ours[:, horizon - 1], LEVELS, shared, outcomes)
            losses = {setup: pinball(each, levels, shared, outcomes) for (setup, _), each in said.items()}
            setup, theirs = max(losses.items(), key=lambda item: ratio(own, item[1], test.origins)[0])
            mean, low, high = ratio(own, theirs, test.origins)
            yield Figure(
                f"Pinball loss at {horizon} d, against {model}",
                f"{own.mean():.5f}",
                f"{theirs.mean():.5f}",
                f"{mean:.3f} ({low:.3f} to {high:.3f})",
                against(TARGET, mean <= TARGET, "{:g}") if model == CHRONOS_2 else "",
                f"{len(own):,} forecasts, {len(shared)} levels; the peer sees {setup}",
            )
