"""How assets have moved together. The twin of web/src/risk/correlations.ts.

Each asset has a loading on the securities' average move, and what remains is correlated in pairs. Arrays of
returns are (assets, days), with NaN where an asset has none.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.risk.assets import Asset, year_among
from tickercast.risk.series import OLDEST_PRICE_DAYS, RULES
from tickercast.support.arrays import Bools, Floats, Ints

_RULES = RULES["correlations"]
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Correlations:
    loadings: Floats
    """(assets,): each one's correlation with the securities' average move."""
    residual: Floats
    """(assets, assets): the correlations that remain once that move is taken out."""

    @property
    def residual_sizes(self) -> Floats:
        sizes: Floats = np.sqrt(np.maximum(1 - self.loadings**2, 0))
        return sizes

    def matrix(self) -> Floats:
        """All the correlations. It is positive definite, even with two copies of one asset."""
        sizes = self.residual_sizes
        matrix: Floats = np.outer(self.loadings, self.loadings) + self.residual * np.outer(sizes, sizes)
        matrix *= 1 - _NEGLIGIBLE
        np.fill_diagonal(matrix, 1)
        return matrix


def correlations_of(assets: Sequence[Asset], origin: int, half_life: float) -> Correlations:
    """Estimate from the days up to `origin`. A day counts half as much as one `half_life` days later."""
    returns, span = _returns_of(assets, origin)
    weights = 0.5 ** (np.arange(returns.shape[1])[::-1] / half_life)
    known, scores = np.isfinite(returns), np.nan_to_num(_standardised(returns)) * np.sqrt(weights)
    securities = np.array([not asset.is_currency for asset in assets])
    moves = _completed(scores, known, securities)
    shared = _unit_length(securities * np.linalg.norm(scores, axis=1) @ moves)
    loadings = moves @ shared
    days = weights.sum() ** 2 / (weights @ weights) if len(weights) else 1
    days *= _RULES["worthOfOverlapping"] if span > 1 else 1
    return Correlations(loadings, _shrunk(moves - np.outer(loadings, shared), securities, days))


def has_recent_days(asset: Asset, origin: int) -> bool:
    """Whether enough of its days are recent enough for correlations. Without them, it would show none."""
    return asset.rows_up_to(origin) - asset.rows_up_to(origin - _RULES["windowCalendarDays"]) >= MIN_ROWS


def _returns_of(assets: Sequence[Asset], origin: int) -> tuple[Floats, int]:
    """The log returns on the busiest security's last days, and how many of those days each covers.

    Exchanges close at different hours, so one day's news lands on different dates. A week holds it all.
    """
    priced = [asset for asset in assets if len(asset.days)]
    if not priced:
        return np.empty((len(assets), 0)), 1
    securities = [asset for asset in priced if not asset.is_currency] or priced
    year, since = year_among(securities), origin - _RULES["windowCalendarDays"]
    busiest = max(
        securities, key=lambda one: (one.year == year, one.rows_up_to(origin) - one.rows_up_to(since))
    )
    days = busiest.days[: busiest.rows_up_to(origin)][-_RULES["window"] :]
    is_one_exchange = all(_trades_with(asset, busiest, days) for asset in priced)
    span, oldest = (1, 0) if is_one_exchange else (_RULES["spanAcrossExchanges"], OLDEST_PRICE_DAYS)
    logs = np.log([asset.close_on(days, oldest) for asset in assets])
    return logs[:, span:] - logs[:, :-span], span


def _trades_with(asset: Asset, other: Asset, days: Ints) -> bool:
    """Whether two assets share an exchange. Where it is unknown, trading on no other `days` stands for it."""
    if asset.exchange and other.exchange:
        return asset.exchange == other.exchange
    own = asset.days[asset.rows_up_to(days[0] - 1) : asset.rows_up_to(days[-1])]
    return bool((days[days.searchsorted(own)] != own).sum() <= _RULES["strayDays"] * len(own))


def _standardised(returns: Floats) -> Floats:
    """Divide each return by the volatility before it, and cap it, so that no one day sets a correlation."""
    sizes = np.sort(np.where(np.abs(returns) > 0, np.abs(returns), np.inf), axis=1)
    medians = [own[np.isfinite(own).sum() // 2] if len(own) else np.inf for own in sizes]
    volatility = _RULES["volatilityOverMedian"] * np.array(medians)
    kept, cap = 0.5 ** (1 / _RULES["volatilityHalfLife"]), _RULES["largestScore"]
    scores = np.empty(returns.shape[::-1])
    for day, moves in enumerate(returns.T):
        score = scores[day] = (moves / volatility).clip(-cap, cap)
        volatility *= np.sqrt(kept + (1 - kept) * np.where(np.isnan(score), 1, score**2))
    return scores.T


def _completed(scores: Floats, known: Bools, securities: Bools) -> Floats:
    """Extend each asset over the days that it lacks, so that being young doesn't lower its correlations.

    It follows an older asset that it tracks, or else the older securities' average, as closely as on its own
    days. An average that it is part of would tie it to the others, however it moved. Rows get a length of 1.
    """
    counts, moves = known.sum(axis=1), _unit_length(scores)
    partial = [place for place in np.argsort(-counts, kind="stable") if counts[place] < known.shape[1]]
    ties = moves[partial] @ moves.T / np.maximum(np.sqrt(known[partial] @ (moves**2).T), _NEGLIGIBLE)
    completed = moves.copy()
    for place, closeness in zip(partial, np.abs(ties), strict=True):
        older = counts > counts[place]
        nearest = (closeness * older).argmax()
        is_tracking = closeness[nearest] > _RULES["tracking"]
        guides = older & (np.arange(len(moves)) == nearest if is_tracking else securities)
        own, whole = _unit_length(guides @ scores * known[place]), _unit_length(guides @ completed)
        completed[place] = _unit_length(moves[place] + moves[place] @ own * (whole - own))
    return completed


def _shrunk(residuals: Floats, securities: Bools, days: float) -> Floats:
    """The residuals' correlations, shrunk by giving each asset some noise of its own.

    More assets on fewer days show more by chance, and get more noise. An asset that another tracks gets
    almost none, since noise would give a hedge between the two a risk that it doesn't have.
    """
    directions = _unit_length(residuals)
    pairs = directions @ directions.T
    np.fill_diagonal(pairs, 0)
    noise = _RULES["shrinkage"] * np.sqrt(len(pairs) / days) * (1 - np.abs(pairs).max(axis=1)) ** 2
    # The securities' residuals cancel in their average. So must the noise, or it would add to the total risk.
    sizes = np.linalg.norm(residuals, axis=1) * securities
    in_average = noise * sizes / np.sqrt(noise @ sizes**2 + _NEGLIGIBLE)
    scales = 1 / np.sqrt(1 + _NEGLIGIBLE + noise - in_average**2)
    pairs -= np.outer(in_average, in_average)
    pairs *= np.outer(scales, scales)
    np.fill_diagonal(pairs, 1)
    return pairs


def _unit_length(rows: Floats) -> Floats:
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    scaled: Floats = rows / np.where(lengths > _NEGLIGIBLE, lengths, np.inf)
    return scaled
