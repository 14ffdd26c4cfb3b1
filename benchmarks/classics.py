"""The figures of docs/classics.md: `python benchmarks/classics.py FOLDER [FAMILY...] [--epochs N]`.

FOLDER holds TSLA, AMZN, AAPL, GSPC, ICICIBANK and the five B3 symbols, each as SYMBOL.csv. The baselines
and the product models don't depend on the classics' epochs, so `--epochs 1` takes those again quickly.
"""

import time
from pathlib import Path
from typing import Any

import click
import pandas as pd

import tickercast
from tickercast.classics.recipes import RECIPES, bare

SEEDS = 20
SHORT_SEQ2SEQ = 100
"""Epochs for all of its symbols but the first, each of which would take as long as every other recipe."""


def show(family: str, file: Path, **options: Any) -> None:
    started = time.process_time()
    made = tickercast.reproduce(family, file, product=family != "open-close", **options)
    print(made)
    for result in made.values():
        if "product" in result.scores:
            ours, baseline = result.scores["product"].figures, result.scores["baseline"].figures
            print("Product ÷ baseline:", {name: round(ours[name] / baseline[name], 3) for name in ours})
        for curve in result.curves:
            shown = {epoch: f"{loss:.3g}" for epoch, loss in enumerate(curve.losses, 1) if epoch in (20, 40)}
            print(f"{curve.name}: loss {shown}, and {curve.losses[-1]:.3g} in epoch {len(curve.losses)}")
    print(f"{time.process_time() - started:.0f} s of CPU\n", flush=True)


def over_seeds(file: Path, **options: Any) -> None:
    """The test rows are few and random, so one seed's accuracy says little."""
    runs = [tickercast.reproduce("direction", file, seed=seed, **options).to_frame() for seed in range(SEEDS)]
    accuracies = pd.concat(runs).groupby("label", sort=False)["accuracy"]
    print(f"Over {SEEDS} seeds:\n{accuracies.agg(['min', 'mean', 'max']).round(1)}\n", flush=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("families", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option("--epochs", type=int)
def main(folder: Path, families: tuple[str, ...], epochs: int | None) -> None:
    for family in families or RECIPES:
        first, *others = (folder / f"{bare(symbol)}.csv" for symbol in RECIPES[family].symbols)
        extras = [folder / "GSPC.csv"] if family == "direction" else []
        show(family, first, extras=extras, epochs=epochs)
        for file in others:
            show(family, file, epochs=epochs or SHORT_SEQ2SEQ)
        if family == "direction":
            over_seeds(first, extras=extras, epochs=epochs)


if __name__ == "__main__":
    main()
