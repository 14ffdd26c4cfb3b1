"""Made-up series of the kinds that a panel of stocks lacks, each built on a real symbol's days."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

from tickercast.forecasts.contract import MIN_ROWS, MISSING
from tickercast.forecasts.windows import CLOSE, HIGH, LOW, OPEN, VOLUME, log_bars
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.support.arrays import Floats

ROWS = 1200
"""A window's worth and a little more. Many short series show more kinds than a few long ones."""
FEWEST_ROWS = 300
TRADING_DAYS = 252
INDEX_LIKE = 0.1
"""The share of symbols, by how restless a fall makes them, that stand in for what inverse funds track."""


@dataclass(frozen=True)
class Simulated:
    prices: Prices
    first_origin: int = MIN_ROWS - 1
    """The rows before it are only history."""


def accruing(real: Prices, random: Generator) -> Simulated:
    """A money fund or a crawling peg: a rate that may be reset, with or without noise, quoted to a tick."""
    rows = len(real)
    daily = _between(0.003, 0.6, random) / TRADING_DAYS
    rates = daily * random.choice([1, -1], p=[0.88, 0.12]) * _rate_path(rows, random)
    if random.random() < 0.4:  # Interest is earned on weekends too.
        elapsed = np.diff(real.dates, prepend=real.dates[:1]) / np.timedelta64(1, "D")
        rates *= elapsed.clip(1, 5) / elapsed.mean()
    lasting, passing = (
        random.standard_t(4, rows) * daily * _between(0.01, 2, random) * (random.random() < chance)
        for chance in (0.6, 0.4)
    )
    closes = np.exp((rates + lasting).cumsum() + passing)
    tick = daily * _between(1e-4, 2, random) * closes.min()
    return Simulated(_of_closes(real, np.round(closes / tick) * tick))


def pegged(real: Prices, random: Generator) -> Simulated:
    """A stablecoin or a fixed currency: small moves, as restless as the real ones, that are pulled back."""
    returns = np.diff(real.log_closes, prepend=real.log_closes[0])
    shocks = np.clip(returns / (returns.std() + 1e-9), -8, 8) * random.choice([-1, 1], len(real))
    kept = 1 - _between(0.01, 1, random)
    return Simulated(_of_closes(real, np.exp(lfilter([_between(5e-5, 3e-3, random)], [1, -kept], shocks))))


def penny(real: Prices, random: Generator) -> Simulated:
    """A stock worth 1 to 40 ticks, whose close may be at the bid or the ask."""
    trend = pd.Series(real.log_closes).ewm(halflife=_between(20, 1000, random)).mean().to_numpy()
    levels = _log_moves(real) + np.concatenate([real.log_closes[:1], real.log_closes[:-1]]) - trend
    ticks = np.exp(levels * _between(0.7, 2.5, random)) * _between(1, 40, random)
    bounce = random.uniform(-1, 1, len(real)) * random.uniform(0, 0.6)
    return Simulated(_of_bars(real, np.maximum(np.round(ticks + bounce), 1), real.bars["volume"].to_numpy()))


def pinned(real: Prices, random: Generator) -> Simulated:
    """A takeover: a leap on heavy volume, then months of small moves, with a rare scare."""
    days = np.arange(random.integers(40, min(250, len(real) // 2)))
    offer, moves, volume = len(real) - len(days), _log_moves(real), real.bars["volume"].to_numpy().copy()
    moves[:, offer:] *= _between(0.03, 0.3, random) * (1 + 2 * np.exp(-days / 2))
    moves[:, offer:] += (random.random(len(days)) < 0.01) * random.normal(0, 0.03, len(days))
    moves[:, offer] += _between(0.08, 0.6, random) * (random.random() < 0.9)
    volume[offer:] *= np.exp(random.uniform(1.5, 3.5) * (1 + days) ** -0.6 + random.normal(0, 0.3))
    return Simulated(_of_moves(real, moves, volume), offer + 1)


def inverse(real: Prices, random: Generator) -> Simulated:
    """A fund that gives -1, -2 or -3 times each day's return."""
    mirrored = -random.integers(1, 4) * np.expm1(_log_moves(real)[[OPEN, LOW, HIGH, CLOSE]])
    return Simulated(_of_moves(real, np.log1p(np.maximum(mirrored, -0.7)), real.bars["volume"].to_numpy()))


@dataclass(frozen=True)
class Kind:
    make: Callable[[Prices, Generator], Simulated]
    share: float
    """Of the training examples."""
    per_symbol: float
    """How many are made for each real symbol."""


KINDS = (
    Kind(accruing, 0.03, 0.5),
    Kind(pegged, 0.005, 0.1),
    Kind(penny, 0.02, 0.3),
    Kind(pinned, 0.02, 0.6),
    Kind(inverse, 0.025, 0.2),
)
FEWEST_OF_A_KIND = 20


def simulate(kind: Kind, symbols: Sequence[Prices], random: Generator) -> Iterator[Simulated]:
    """Series of one kind, each from a random stretch of a random symbol. None if all are too short."""
    sources = [prices for prices in symbols if len(prices) >= FEWEST_ROWS]
    count = max(round(kind.per_symbol * len(sources)), FEWEST_OF_A_KIND) if sources else 0
    if kind.make is inverse:
        sources = sorted(sources, key=_unrest_after_rises)[: max(round(INDEX_LIKE * len(sources)), 1)]
    for _ in range(count):
        real = sources[random.integers(len(sources))]
        start = random.integers(max(len(real) - ROWS, 0) + 1)
        yield kind.make(Prices(real.symbol, real.bars.iloc[start : start + ROWS]), random)


def _rate_path(rows: int, random: Generator) -> Floats:
    """A factor on an interest rate: fixed, reset at random, or raised and cut in long cycles."""
    between_resets = _between(1, 1500, random)
    size = _between(0.1, 0.8, random) * np.sqrt(min(between_resets, 100) / TRADING_DAYS)
    steps = (
        (random.random(rows) < 1 / between_resets) * random.normal(0, size, rows) * (random.random() < 0.7)
    )
    if random.random() < 0.5:
        cycle = np.sin(np.arange(rows) / _between(80, 400, random) + random.uniform(0, 2 * np.pi))
        steps = np.abs(steps) * np.sign(cycle) * min(1, np.sqrt(between_resets / 40))
    levels = steps.cumsum()
    factors: Floats = np.exp(np.clip(levels - levels.mean(), -3, 1.5))
    return factors


def _unrest_after_rises(prices: Prices) -> float:
    returns = np.diff(prices.log_closes)
    returns = np.clip(returns / (np.abs(returns).mean() + 1e-9), -4, 4)
    next_week = np.convolve(np.abs(returns), np.ones(5), "valid")[1:]
    return float(np.mean(returns[:-5] * (next_week - next_week.mean())) / (next_week.std() + 1e-9))


def _between(least: float, most: float, random: Generator) -> float:
    """A draw that is even on a log scale."""
    return float(np.exp(random.uniform(np.log(least), np.log(most))))


def _log_moves(real: Prices) -> Floats:
    """(4, rows): the open, high, low and close against the close before. NaN where unknown."""
    moves = log_bars(real)[:VOLUME].astype(float)
    moves[CLOSE, 0] = 0
    return np.where(moves == MISSING, np.nan, moves)


def _of_moves(real: Prices, moves: Floats, volume: Floats) -> Prices:
    return _of_bars(real, np.exp(moves + moves[CLOSE].cumsum() - moves[CLOSE]), volume)


def _of_closes(real: Prices, closes: Floats) -> Prices:
    unknown = np.full(len(real), np.nan)
    return _of_bars(real, np.stack([unknown, unknown, unknown, closes]), unknown)


def _of_bars(real: Prices, bars: Floats, volume: Floats) -> Prices:
    return Prices(real.symbol, pd.DataFrame(np.vstack([bars, bars[CLOSE], volume]).T, real.dates, COLUMNS))
