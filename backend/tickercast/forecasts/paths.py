"""What the way to each day's close is like: a forecast's quantiles, and how much the price moves in gaps.

The twin of web/src/forecasts/paths.ts. The constants were fitted on origins before 2020: see docs/judge.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tickercast.forecasts.distribution import return_at_score
from tickercast.forecasts.forecast import Forecast
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints, trailing_sums

_SPEC = load_spec("touches")
_GAP_WINDOW: int = _SPEC["gapWindow"]
_USUAL_GAP_SHARE: float = _SPEC["usualGapShare"]
"""The median US stock's. It stands in where there are highs and lows, but no opens."""
LEAST_DAYS: int = _SPEC["leastDays"]
"""It takes this many for a report on the first two to stand out."""
_SURGE_FROM: float = _SPEC["surgeFrom"]
"""Variance beyond this many ordinary days' is taken for news, such as a report."""
_SURGE_GAP_SHARE: float = _SPEC["surgeGapShare"]
_SLIP_WITH_RANGES: float = _SPEC["withRanges"]["slip"]
_SLIP_CLOSES_ONLY: float = _SPEC["closesOnly"]["slip"]
_LEAST_VARIANCE = 1e-24


@dataclass(frozen=True, eq=False)
class Paths:
    """The days ahead of several closes: one symbol's at many origins, or many symbols' at one."""

    closes: Floats
    """(origins,): the quoted prices that the paths start from. A spot stands in for its close."""
    closes_only: Bools
    """(origins,): the prices have no highs and lows, so only a close counts as a touch."""
    quantiles: Floats
    """(origins, days, levels), as log returns."""
    slips: Floats
    """(origins, days): the average log distance past a near level at which a stop is filled that day."""
    dividends: Floats
    """(origins, days): the cash for each share that goes ex-dividend. It is already off the quantiles."""

    def until(self, horizon: int) -> "Paths":
        by_day = (part[:, :horizon] for part in (self.quantiles, self.slips, self.dividends))
        return Paths(self.closes, self.closes_only, *by_day)


def paths_of(forecast: Forecast, horizon: int) -> Paths:
    """The paths over the next `horizon` days, from each origin of a forecast that has ranges."""
    prices, origins = forecast.prices, forecast.origins
    quantiles = forecast.quantiles_at(np.arange(1, max(horizon, min(LEAST_DAYS, forecast.days)) + 1))
    gap_shares, closes_only = _gaps(prices, origins)
    spreads = (return_at_score(quantiles, 1.0) - return_at_score(quantiles, -1.0)) / 2
    variances = np.maximum(np.diff(np.maximum.accumulate(spreads, axis=1) ** 2, prepend=0), _LEAST_VARIANCE)
    surges = np.maximum(variances - _SURGE_FROM * variances[:, _ordinary_days(variances.shape[1])], 0)
    in_gaps = gap_shares[:, None] * (variances - surges) + _SURGE_GAP_SHARE * surges
    slips = np.where(closes_only[:, None], _SLIP_CLOSES_ONLY * variances, _SLIP_WITH_RANGES * in_gaps)
    slips /= np.sqrt(variances)
    return Paths(forecast.starts, closes_only, quantiles, slips, np.zeros_like(slips)).until(horizon)


def joined(several: Sequence[Paths]) -> Paths:
    """Paths over as many days as one, so that a market's sums take one pass."""
    return Paths(*(np.concatenate([getattr(each, part.name) for each in several]) for part in fields(Paths)))


def _ordinary_days(days: int) -> Ints:
    """For each day, one to compare it with: two days off, since a report moves two days in a row."""
    each = np.arange(days)
    return np.where(each >= 2, each - 2, np.minimum(each + 2, days - 1))


def _gaps(prices: Prices, origins: Ints) -> tuple[Floats, Bools]:
    """Over the last year: the share of variance that came overnight, and whether most days lack a range."""
    first = max(int(origins.min()) - _GAP_WINDOW, 0)
    rows = slice(first, origins.max() + 1)
    bars = {name: column[rows] for name, column in zip(COLUMNS, prices.columns(*COLUMNS), strict=True)}
    by_day = np.log(bars["close"] / bars["open"])[1:]
    overnight = np.diff(np.log(bars["adj_close"])) - by_day
    ranged = (bars["high"] > bars["low"])[1:]
    daily = np.fmax([overnight**2, overnight**2 + by_day**2, ranged], 0)  # zero for a day with no open
    ends, days = origins - first, np.minimum(origins, _GAP_WINDOW)
    in_gaps, in_all, with_range = trailing_sums(daily, ends, days)
    shares = np.divide(in_gaps, in_all, out=np.full(len(ends), _USUAL_GAP_SHARE), where=in_all > 0)
    return shares, 2 * with_range <= days
