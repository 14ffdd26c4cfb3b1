"""Turn each asset's forecast into the total's, on one day ahead. The twin of web/src/risk/losses.ts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.distribution import return_at_z
from tickercast.risk.assets import Asset, Position, year_among
from tickercast.risk.copula import Draws
from tickercast.risk.series import RULES
from tickercast.support.arrays import Floats

CONFIDENCE_LEVELS: list[int] = RULES["confidenceLevels"]
MAIN_CONFIDENCE = CONFIDENCE_LEVELS[0]
"""The confidence, in percent, of the shortfall that is shared out among the holdings."""


@dataclass(frozen=True, eq=False)
class Risk:
    """Amounts are in the total's currency, and losses are positive."""

    horizon: int
    changes: Floats
    """The change in the total in each draw, lowest first."""
    parts: Floats
    """Each position's average loss in the draws behind the main shortfall. They add up to it."""

    def change_at(self, chance: float) -> float:
        """The change in the total that this share of the draws falls under."""
        above = round(chance * len(self.changes))
        return float(self.changes[above - 1 : above + 1].mean())

    def value_at_risk(self, confidence: int) -> float:
        return 0 - self.change_at(1 - confidence / 100)

    def shortfall(self, confidence: int) -> float:
        return 0 - float(self.changes[: _tail_size(len(self.changes), confidence)].mean())


def returns_at(assets: Sequence[Asset], draws: Draws, horizon: int) -> Floats:
    """(assets, draws): each asset's simple return in each draw."""
    year, returns = year_among(assets), np.empty(draws.ranks.shape)
    for place, asset in enumerate(assets):
        by_rank = return_at_z(asset.quantiles_after(horizon, year), draws.scores_by_rank)
        returns[place] = np.expm1(by_rank)[draws.ranks[place]]
    return returns


def risk_at(returns: Floats, positions: Sequence[Position], horizon: int) -> Risk:
    """The total's risk, from `returns_at` that horizon."""
    changes = np.array([one.value * ((1 + returns[one.assets]).prod(axis=0) - 1) for one in positions])
    totals = changes.sum(axis=0)
    ordered = np.sort(totals)
    worst = totals <= ordered[_tail_size(len(totals), MAIN_CONFIDENCE) - 1]
    return Risk(horizon, ordered, -changes[:, worst].mean(axis=1))


def _tail_size(draws: int, confidence: int) -> int:
    return draws * (100 - confidence) // 100
