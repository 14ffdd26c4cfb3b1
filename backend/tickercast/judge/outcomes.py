"""The outcomes that followed each origin, with the baselines' forecasts of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.judge.baselines import walk_volatility
from tickercast.judge.losses import CLASSES, classify, pinball
from tickercast.prices.calendars import day_numbers
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One symbol at one horizon. Origins rise, so those whose outcome is known come first."""

    horizon: int
    origins: Ints
    days: Ints
    """The origins' dates, as days since 1970."""
    end_days: Ints
    closes: Floats
    """Adjusted, so that errors in money keep one scale across splits."""
    log_returns: Floats
    last_returns: Floats
    """The log return of the horizon's own day."""
    walk_losses: Floats
    past_counts: Floats
    """(origins, 3): the downs, flats and ups at this horizon that had ended by the origin, plus one each."""

    def __len__(self) -> int:
        return len(self.origins)

    def take(self, rows: slice) -> "Outcomes":
        return replace(self, **{name: each[rows] for name, each in vars(self).items() if name != "horizon"})


def outcomes_of(prices: Prices, origins: Ints, horizons: Sequence[int]) -> list[Outcomes]:
    log_closes, closes = prices.log_closes, prices.column("adj_close")
    days = day_numbers(prices.dates)
    volatilities = walk_volatility(log_closes, origins)

    def at(horizon: int) -> Outcomes:
        rows = origins[origins + horizon < len(prices)]
        moves = log_closes[horizon:] - log_closes[:-horizon]
        classes, ended = classify(moves), np.maximum(rows - horizon + 1, 0)
        counts = [np.flatnonzero(classes == kind).searchsorted(ended) for kind in range(len(CLASSES))]
        walk = volatilities[: len(rows), None] * np.sqrt(horizon) * NORMAL_SCORES
        return Outcomes(
            horizon=horizon,
            origins=rows,
            days=days[rows],
            end_days=days[rows + horizon],
            closes=closes[rows],
            log_returns=moves[rows],
            last_returns=log_closes[rows + horizon] - log_closes[rows + horizon - 1],
            walk_losses=pinball(walk, moves[rows]),
            past_counts=1.0 + np.array(counts).T,
        )

    return [at(horizon) for horizon in horizons]
