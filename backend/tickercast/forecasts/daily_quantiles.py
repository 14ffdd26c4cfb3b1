"""A forecast's quantiles for each day ahead, with the slippage and the dividends that touch odds need.

The twin of web/src/forecasts/dailyQuantiles.ts. The constants were fitted on origins before 2020: see
docs/judge.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tickercast.forecasts.distribution import cumulative_sigmas
from tickercast.forecasts.forecast import Forecast
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.spec import load_spec
from tickercast.support.arrays import Bools, Floats, Ints, trailing_sums

_SPEC = load_spec("touches")
_GAP_WINDOW: int = _SPEC["gapWindow"]
_USUAL_GAP_SHARE: float = _SPEC["usualGapShare"]
"""The median US stock's. It stands in where there are highs and lows, but no opens."""
LEAST_DAYS: int = _SPEC["leastDays"]
"""The fewest days to forecast: it takes this many for earnings on the first two to stand out."""
_NEWS_FROM: float = _SPEC["newsFrom"]
"""Variance beyond this many ordinary days' is taken for news, such as earnings."""
_NEWS_GAP_SHARE: float = _SPEC["newsGapShare"]
_SLIPPAGE_WITH_RANGES: float = _SPEC["withRanges"]["slippage"]
_SLIPPAGE_CLOSES_ONLY: float = _SPEC["closesOnly"]["slippage"]
_LEAST_VARIANCE = 1e-24


@dataclass(frozen=True, eq=False)
class DailyQuantiles:
    """The days ahead of several closes: one symbol's at many origins, or many symbols' at one."""

    closes: Floats
    """(origins,): the quoted prices that the returns are measured from. A spot stands in for its close."""
    closes_only: Bools
    """(origins,): the prices have no highs and lows, so only a close counts as a touch."""
    quantiles: Floats
    """(origins, days, levels), as log returns."""
    slippages: Floats
    """(origins, days): the average log distance past a near barrier at which a stop is filled that day."""
    dividends: Floats
    """(origins, days): the cash for each share that goes ex-dividend. It is already off the quantiles."""

    def until(self, horizon: int) -> "DailyQuantiles":
        by_day = (part[:, :horizon] for part in (self.quantiles, self.slippages, self.dividends))
        return DailyQuantiles(self.closes, self.closes_only, *by_day)


def daily_quantiles(forecast: Forecast, horizon: int) -> DailyQuantiles:
    """Take the next `horizon` days from each origin of a forecast that has ranges, and add their slippage."""
    prices, origins = forecast.prices, forecast.origins
    quantiles = forecast.quantiles_at(np.arange(1, max(horizon, min(LEAST_DAYS, forecast.days)) + 1))
    gap_shares, closes_only = _gaps(prices, origins)
    variances = np.maximum(np.diff(cumulative_sigmas(quantiles) ** 2, prepend=0), _LEAST_VARIANCE)
    news = np.maximum(variances - _NEWS_FROM * variances[:, _ordinary_days(variances.shape[1])], 0)
    in_gaps = gap_shares[:, None] * (variances - news) + _NEWS_GAP_SHARE * news
    slippages = np.where(
        closes_only[:, None], _SLIPPAGE_CLOSES_ONLY * variances, _SLIPPAGE_WITH_RANGES * in_gaps
    )
    slippages /= np.sqrt(variances)
    return DailyQuantiles(forecast.starts, closes_only, quantiles, slippages, np.zeros_like(slippages)).until(
        horizon
    )


def joined(several: Sequence[DailyQuantiles]) -> DailyQuantiles:
    """Join several that are over as many days, so that a market's sums take one pass."""
    return DailyQuantiles(
        *(np.concatenate([getattr(each, part.name) for each in several]) for part in fields(DailyQuantiles))
    )


def _ordinary_days(days: int) -> Ints:
    """Choose a day to compare each with: two days off, since earnings move two days in a row."""
    each = np.arange(days)
    return np.where(each >= 2, each - 2, np.minimum(each + 2, days - 1))


def _gaps(prices: Prices, origins: Ints) -> tuple[Floats, Bools]:
    """Measure the overnight share of the last year's variance, and whether most days lack a range."""
    first = max(int(origins.min()) - _GAP_WINDOW, 0)
    rows = slice(first, origins.max() + 1)
    bars = {name: column[rows] for name, column in zip(COLUMNS, prices.columns(*COLUMNS), strict=True)}
    by_day = np.log(bars["close"] / bars["open"])[1:]
    overnight = np.diff(np.log(bars["adj_close"])) - by_day
    ranged = (bars["high"] > bars["low"])[1:]
    parts = np.fmax([overnight**2, overnight**2 + by_day**2, ranged], 0)  # zero for a day with no open
    ends, days = origins - first, np.minimum(origins, _GAP_WINDOW)
    in_gaps, in_all, with_range = trailing_sums(parts, ends, days)
    shares = np.divide(in_gaps, in_all, out=np.full(len(ends), _USUAL_GAP_SHARE), where=in_all > 0)
    return shares, 2 * with_range <= days
