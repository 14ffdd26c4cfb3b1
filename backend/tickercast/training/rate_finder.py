"""Raise the learning rate step by step, and see where the loss stops falling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tickercast.prices.prices import ExtraSeries, Prices
from tickercast.registry.bases import Base
from tickercast.support.arrays import Floats
from tickercast.support.progress import track
from tickercast.training.examples import split
from tickercast.training.family_setup import FamilySetup
from tickercast.training.fitting import DIVERGED
from tickercast.training.trainer import BATCH

RATES = np.geomspace(1e-5, 1, 26)
STEPS_PER_RATE = 3
ROWS_SCORED = 768
MARGIN = 3
"""The loss is lowest just before training turns unstable, so the suggestion stays this far under that."""


@dataclass(frozen=True, eq=False)
class RateSweep:
    title: str
    rates: Floats
    losses: Floats

    @property
    def suggestion(self) -> float:
        return float(f"{self.rates[np.argmin(self.losses)] / MARGIN:.1g}")

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"rate": self.rates, "loss": self.losses})

    def plot(self) -> Figure:
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.add_subplot(xscale="log", xlabel="Learning rate", ylabel="Training loss")
        axes.set_title(self.title, loc="left", parse_math=False)
        axes.plot(self.rates, self.losses, marker=".")
        axes.axvline(self.suggestion, color="black", linestyle="--", label=f"Suggested: {self.suggestion:g}")
        depth = max(self.losses[0] - self.losses.min(), 1e-3 * self.losses[0])
        axes.set_ylim(self.losses.min() - depth / 2, self.losses[0] + 3 * depth)
        axes.legend(frameon=False)
        return figure


def sweep(setup: FamilySetup, prices: Prices, extras: Sequence[ExtraSeries], base: Base | None) -> RateSweep:
    trainer, random = setup.trainer(len(extras), base), np.random.default_rng(setup.seed)
    examples = trainer.examples(prices, extras, split(prices)[0])
    # One batch's loss is mostly the market's noise, so every rate is scored on the same rows.
    scored = examples.take(random.permutation(len(examples.days))[:ROWS_SCORED])
    losses: list[float] = []
    for rate in track(RATES, "Trying rates", len(RATES)):
        trainer.optimizer.rate.assign(rate)
        for batch in random.integers(len(examples.days), size=(STEPS_PER_RATE, BATCH)):
            trainer.step(examples.take(batch), random)
        loss = trainer.mean_loss(scored)
        if losses and not loss < DIVERGED * losses[0]:
            break
        losses.append(loss)
    return RateSweep(f"{setup.name} on {prices.symbol}", RATES[: len(losses)], np.array(losses))
