"""The leaderboard's forecasts: which are asked for, and each model's answers as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tickercast
from inputs import Inputs
from measuring import cpu_seconds
from peer_setups import DECILES, Peer, Setup, ask
from tickercast import registry
from tickercast.api.backtest import MOST_ROWS
from tickercast.families import FAMILIES
from tickercast.library import open_files
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints

HORIZONS = (1, 5, 20)
KEYS = ["symbol", "origin", "horizon"]
POOL = 100
"""The candidates that are drawn from. Many counts divide it, so a larger sample can hold a smaller."""
STAGGER = 22
"""Days from one symbol's origins to the next one's, less whole steps."""
GARCH_WEIGHTS = 6
"""The mean, four terms of the variance, and the degrees of freedom."""
QUANTILES = [f"q{level:g}" for level in DECILES]
LAST_UNSCORED = "2020-01-30"
"""A family is fitted to 20 days before its first origin, which must not precede the pretrained cutoff."""
HISTORY_START = "2010-01-01"
"""Ten years for a family to learn from, which is also more than a peer's longest context."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Every `step`th day of each symbol. They start on different days, so that few share a shock."""

    prices: Sequence[Prices]
    step: int

    @classmethod
    def of(cls, inputs: Inputs, candidates: Sequence[str], count: int, step: int) -> "Sample":
        """Symbols at even gaps among the `candidates` that were listed by `HISTORY_START`."""
        listed = inputs.panel.groupby("symbol")["date"].min()
        old = [symbol for symbol in candidates if listed[symbol] <= pd.Timestamp(HISTORY_START)]
        book = open_files([inputs.file(old[:: POOL // count][:count])])
        return cls([replace(own, bars=own.bars.loc[HISTORY_START:]) for own in book.values()], step)

    @cached_property
    def origins(self) -> list[tuple[Prices, Ints]]:
        delays = STAGGER * np.arange(len(self.prices)) % self.step
        return [
            (own, np.arange(own.rows_up_to(LAST_UNSCORED) + delay, len(own) - HORIZONS[-1], self.step))
            for own, delay in zip(self.prices, delays, strict=True)
        ]

    @cached_property
    def histories(self) -> list[Floats]:
        return [np.exp(own.log_closes[: row + 1]) for own, rows in self.origins for row in rows]

    @cached_property
    def asked(self) -> pd.DataFrame:
        """By `KEYS`, one horizon after another: `origin_close`, and the log return that followed."""
        parts = [
            pd.DataFrame(
                {
                    "symbol": own.symbol,
                    "origin": own.dates[rows],
                    "horizon": horizon,
                    "origin_close": own.bars["close"].to_numpy()[rows],
                    "outcome": own.log_closes[rows + horizon] - own.log_closes[rows],
                }
            )
            for horizon in HORIZONS
            for own, rows in self.origins
        ]
        return pd.concat(parts).set_index(KEYS)


@dataclass(frozen=True, eq=False)
class Entrant:
    forecasts: pd.DataFrame
    """The `QUANTILES` as prices, in the rows of `Sample.asked`."""
    seconds: float
    """Of CPU, for all of them."""
    weights: int


def from_peer(peer: Peer, sample: Sample, setups: Mapping[int, Setup]) -> Entrant:
    answers = ask(peer, sample.histories, setups)
    log_returns = np.vstack([answers.log_returns[horizon] for horizon in HORIZONS])
    prices = sample.asked[["origin_close"]].to_numpy() * np.exp(log_returns)
    return Entrant(pd.DataFrame(prices, sample.asked.index, QUANTILES), answers.seconds, answers.weights)


def from_tickercast(model: str, sample: Sample, scratch: Path) -> Entrant:
    """What `backtest --forecasts` writes. A family is fitted once a symbol, before its first origin."""
    file, tables, seconds = scratch / "forecasts.csv", [], 0.0
    for own, rows in sample.origins:
        first, last = own.dates[rows[[0, -1]]]
        schedule: dict[str, Any] = {"start": first, "end": last, "step": sample.step, "refit": MOST_ROWS}
        seconds += cpu_seconds(partial(tickercast.backtest, own, model, forecasts=file, **schedule))[0]
        tables.append(pd.read_csv(file, parse_dates=["origin"], dtype={"symbol": str}))
    forecasts = pd.concat(tables).set_index(KEYS).loc[sample.asked.index, QUANTILES]
    return Entrant(forecasts, seconds, _weights(model, sample.prices[0]))


def _weights(model: str, prices: Prices) -> int:
    if model in FAMILIES:
        [version] = tickercast.train(model, prices, epochs=1).values()
        return version.card["parameters"]
    return registry.pretrained().card["parameters"] if model == registry.PRETRAINED else GARCH_WEIGHTS
