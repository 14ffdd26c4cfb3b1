"""The odds of a trade that opens only once the price reaches its entry.

The twin of web/src/forecasts/entries.ts. Each day on which it may open, and each price at which it may be
filled then, starts an ordinary trade over the days that are left. Their odds are averaged, so they are
those of a trade that does open. Prices are (origins,), and so are the results.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.daily_quantiles import DailyQuantiles
from tickercast.forecasts.distribution import cumulative_sigmas, return_at_z, z_score_of
from tickercast.forecasts.touches import FirstTouch, arrivals, barrier_for, first_touch, touch_odds
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats

_SPEC = load_spec("touches")
_PERIODS: int = _SPEC["entries"]["periods"]
"""Days of entry are grouped into at most this many periods, the earliest of which are single days."""
_GAP_SIZES, _GAP_WEIGHTS = (np.array(_SPEC["entries"][name])[:, None] for name in ("gapSizes", "gapWeights"))
"""The means of four slices of an exponential distribution, as multiples of the average gap past an entry."""
_LEAST = 1e-9


@dataclass(frozen=True, eq=False)
class _Opening:
    """The trades that open in one period."""

    weights: Floats
    """(fills, origins): the chance of each fill, given that the trade opens at all."""
    fills: Floats
    """(fills, origins): the entry itself, and the opens that gap past it."""
    daily: DailyQuantiles
    """The days that are left, from the entry."""

    def moved(self, prices: Floats) -> Floats:
        """The prices that are as far from the entry as these are from each fill."""
        return prices * self.daily.closes / self.fills


def first_touch_after(daily: DailyQuantiles, entries: Floats, stops: Floats, targets: Floats) -> FirstTouch:
    """Work out which is touched first after the entry. Stop and target lie on opposite sides of it.

    A gap past the entry is counted in `fills`, so that its distance from the entry is the average loss.
    """
    stop, target, loss, paid = np.zeros((4, len(entries)))
    for opening in _openings(daily, entries):
        # A gap past the stop or the target too closes the trade at the price that opened it.
        stopped, won = (_is_past(opening.fills, each, entries) for each in (stops, targets))
        goes_on = ~(stopped | won)
        first = first_touch(
            opening.daily, *(np.where(goes_on, opening.moved(each), each) for each in (stops, targets))
        )
        later = opening.weights * goes_on * first.stop
        stop += (later + opening.weights * stopped).sum(axis=0)
        target += (opening.weights * (goes_on * first.target + won)).sum(axis=0)
        loss += (later * opening.fills * (first.fills / entries - 1)).sum(axis=0)
        paid += (later * first.dividends).sum(axis=0)
    fills = entries + (loss + _LEAST * (stops - entries)) / (stop + _LEAST)
    return FirstTouch(stop, target, np.maximum(1 - stop - target, 0), fills, paid / (stop + _LEAST))


def price_touched_after(daily: DailyQuantiles, entries: Floats, chances: Floats, above: Bools) -> Floats:
    """Find the price that is touched with each chance after the entry: below the entry, or above it."""
    openings = list(_openings(daily, entries))

    def touched(barriers: Floats) -> Floats:
        prices, odds = entries * np.exp(barriers), np.zeros_like(barriers)
        for opening in openings:
            later = touch_odds(opening.daily, opening.moved(prices))
            odds += (opening.weights * np.where(_is_past(opening.fills, prices, entries), 1, later)).sum(0)
        return odds

    prices: Floats = entries * np.exp(barrier_for(touched, daily, chances, above))
    return prices


def _is_past(fills: Floats, prices: Floats, entries: Floats) -> Bools:
    return (fills - prices) * (prices - entries) >= 0


def _openings(daily: DailyQuantiles, entries: Floats) -> Iterator[_Opening]:
    chances, slippages = arrivals(daily, entries)
    chances = chances / chances.sum(axis=-1, keepdims=True)
    sigmas = np.maximum(cumulative_sigmas(daily.quantiles), _LEAST)
    day_sigmas = np.maximum(np.sqrt(np.diff(sigmas**2, prepend=0)), _LEAST)
    # The share of a day's variance that comes overnight is about the share of its entries that a gap fills.
    gap_shares = np.clip(daily.slippages / (_SPEC["withRanges"]["slippage"] * day_sigmas), _LEAST, 1)
    sides, multipliers = np.sign(entries - daily.closes), _volatility_multipliers(daily, entries)
    edges = np.unique(np.ceil(chances.shape[1] * np.arange(_PERIODS + 1) ** 2 / _PERIODS**2).astype(int))
    for start, end in pairwise(edges):
        chance, gapped, slipped = (
            (chances * each)[:, start:end].sum(axis=-1) for each in (1, gap_shares, slippages)
        )
        day = (start + end - 1) // 2
        # A gap leaves the whole session ahead, and a touch during the session leaves half of it.
        rest_of_day = day_sigmas[:, day] ** 2 * np.maximum((1 - gap_shares[:, day] ** 2) / 2, _LEAST)
        yield _Opening(
            weights=np.vstack([chance - gapped, _GAP_WEIGHTS * gapped]),
            fills=np.vstack([entries, entries * np.exp(sides * _GAP_SIZES * slipped / gapped)]),
            daily=replace(_days_left(daily, sigmas, day, rest_of_day, multipliers), closes=entries),
        )


def _volatility_multipliers(daily: DailyQuantiles, entries: Floats) -> Floats:
    """Measure how much wider the quantiles are around the entry than around the price now.

    A stock that has fallen to an entry goes on to move more than one that has risen to it. A forecast's skew
    and its tails say by how much.
    """
    last = daily.quantiles[:, -1]
    z_scores = z_score_of(last, np.stack([np.log(entries / daily.closes), np.zeros_like(entries)]))
    widths = [
        return_at_z(own, z + 1) - return_at_z(own, z - 1) for own, z in zip(last, z_scores.T, strict=True)
    ]
    return np.array([(at_entry + _LEAST) / (now + _LEAST) for at_entry, now in widths])


def _days_left(
    daily: DailyQuantiles, sigmas: Floats, day: int, rest_of_day: Floats, multipliers: Floats
) -> DailyQuantiles:
    """Start the forecast again during a day. It keeps its first days' shapes and later days' variance."""
    medians, count = daily.quantiles[..., [MEDIAN]], sigmas.shape[1] - day
    shapes = ((daily.quantiles - medians) / sigmas[..., None])[:, :count]
    left = multipliers[:, None] * np.sqrt(sigmas[:, day:] ** 2 - sigmas[:, [day]] ** 2 + rest_of_day[:, None])
    quantiles = medians[:, day:] - medians[:, [day]] + shapes * left[..., None]
    # That day's gap and its dividend came before the entry.
    slippages, dividends = (
        np.pad(each[:, day + 1 :], ((0, 0), (1, 0))) for each in (daily.slippages, daily.dividends)
    )
    return replace(
        daily, quantiles=quantiles, slippages=multipliers[:, None] * slippages, dividends=dividends
    )
