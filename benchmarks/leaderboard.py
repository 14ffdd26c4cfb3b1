"""Score our models and the peers on the same forecasts: `python benchmarks/leaderboard.py DATA [MODEL...]`.

Each model's forecasts go to the judge as a table, as anyone's would. docs/benchmarks.md has the method.
"""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import click
import numpy as np
import pandas as pd
from tabulate import tabulate

import tickercast
from entrants import HORIZONS, Entrant, Sample, from_peer, from_tickercast
from inputs import Inputs
from measuring import ONE_THREAD, duration
from peer_setups import DECILES, PEERS, SETUPS
from tickercast.judge.losses import pinball
from tickercast.judge.scorecard import Scorecard

MODELS = ("pretrained", "garch", "lstm", "gru", "conv-lstm", "seq2seq", *PEERS)
STEP = 10
TRIAL_SYMBOLS, TRIAL_STEP = 33, 260
RESAMPLES = 2000


def judged(entrants: Mapping[str, Entrant], sample: Sample) -> Scorecard:
    """The cards come in the order of `entrants`."""
    tables = {name: each.forecasts.join(sample.asked["origin_close"]) for name, each in entrants.items()}
    return tickercast.backtest(sample.prices, tables)


def losses_of(entrant: Entrant, sample: Sample) -> "pd.Series[float]":
    log_returns = np.log(entrant.forecasts.div(sample.asked["origin_close"], axis=0).to_numpy())
    return pd.Series(pinball(log_returns, sample.asked["outcome"].to_numpy(), DECILES), sample.asked.index)


def interval(own: "pd.Series[float]", other: "pd.Series[float]") -> tuple[float, float]:
    """95%, of the geometric mean of the symbols' ratios.

    Symbols move together and outcomes overlap, so the (Bayesian) bootstrap weighs whole months.
    """
    keys = ["symbol", pd.Grouper(level="origin", freq="MS")]
    top, bottom = (each.groupby(keys).sum().unstack(fill_value=0).to_numpy() for each in (own, other))
    weights = np.random.default_rng(0).exponential(size=(top.shape[1], RESAMPLES))
    low, high = np.percentile(np.exp(np.log((top @ weights) / (bottom @ weights)).mean(axis=0)), [2.5, 97.5])
    return low, high


def standings(entrants: Mapping[str, Entrant], sample: Sample) -> str:
    scorecard, rows = judged(entrants, sample), {}
    yardstick = losses_of(entrants["pretrained"], sample)
    for (name, entrant), card in zip(entrants.items(), scorecard.models, strict=False):
        ranges, losses = [at["range"] for at in card["horizons"]], losses_of(entrant, sample)
        row = {"Model": name, "Loss ÷ walk": " / ".join(f"{at['vs_walk']:.3f}" for at in ranges)}
        for horizon, at in zip(HORIZONS, ranges, strict=True):
            low, high = interval(*(each.xs(horizon, level="horizon") for each in (losses, yardstick)))
            ratio = f"{at['vs_pretrained']:.3f} ({low:.3f} to {high:.3f})"
            row[f"÷ pretrained, {horizon} d"] = "1" if name == "pretrained" else ratio
        rows[name] = (
            np.mean([at["vs_walk"] for at in ranges]),
            row
            | {
                "80% band held": " / ".join(f"{100 * at['coverage']['80']:.0f}" for at in ranges) + "%",
                "Weights": f"{entrant.weights:,}",
                "CPU a forecast": duration(entrant.seconds / len(sample.histories)),
            },
        )
    ranked = [row for _, row in sorted(rows.values(), key=lambda each: each[0])]
    card = scorecard.models[0]
    extent = (
        f"{len(sample.histories):,} forecasts of {card['symbols']} stocks, {card['from']} to {card['to']}"
    )
    return "\n\n".join(
        [extent, tabulate(ranked, "keys", "github", disable_numparse=True), *scorecard.warnings]
    )


def setups_of(name: str, trial: Sample) -> str:
    """A peer's loss over the walk's in each of the `SETUPS`."""
    entrants = {str(setup): from_peer(PEERS[name], trial, dict.fromkeys(HORIZONS, setup)) for setup in SETUPS}
    rows = [
        [setup, *(at["range"]["vs_walk"] for at in card["horizons"])]
        for setup, card in zip(entrants, judged(entrants, trial).models, strict=False)
    ]
    return tabulate(rows, [name, *(f"{horizon} d" for horizon in HORIZONS)], "github", floatfmt=".3f")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(MODELS))
@click.option("--stocks", type=click.IntRange(1, 100), default=10, help="Each takes about 90 s of CPU.")
@click.option("--setups", is_flag=True, help="Instead, try each peer's set-ups on other stocks.")
@click.option("--quick", is_flag=True, help="Two stocks and few days, which show only that it runs.")
def main(data: Path, models: tuple[str, ...], stocks: int, setups: bool, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"TICKERCAST_HOME": f"{scratch}/home", "TICKERCAST_OFFLINE": "1", **ONE_THREAD}
        inputs = Inputs(data, Path(scratch), quick)
        if setups:
            trial = Sample.of(inputs, inputs.symbols[2::4], inputs.size(TRIAL_SYMBOLS, 2), TRIAL_STEP)
            for name in filter(PEERS.__contains__, models or MODELS):
                click.echo(setups_of(name, trial) + "\n")
            return
        sample = Sample.of(inputs, inputs.symbols[1::4], inputs.size(stocks, 2), inputs.size(STEP, 200))
        entrants = {}
        for name in dict.fromkeys(["pretrained", *(models or MODELS)]):
            if name in PEERS:
                entrants[name] = from_peer(PEERS[name], sample, PEERS[name].best)
            else:
                entrants[name] = from_tickercast(name, sample, inputs.scratch)
            click.echo(f"{name} took {entrants[name].seconds:.0f} s of CPU", err=True)
        click.echo(standings(entrants, sample))


if __name__ == "__main__":
    main()
