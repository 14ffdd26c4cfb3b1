"""A forecast in an option trader's terms. The twin of web/src/forecasts/options.ts.

Options are priced as European ones on a share that pays no dividend.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.distribution import return_at_score
from tickercast.support.arrays import Bools, Floats

DAYS_A_YEAR = 365
"""Implied volatilities are quoted by the calendar, whatever days the market is open."""
_SCORES = np.linspace(-8, 8, 801)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()
_WIDEST_SPREAD = 10.0
"""Of the log return to expiry. There a call costs all but a millionth of the share."""
_HALVINGS = 40
_LEAST_TIME_VALUE = 1e-10
"""As a share of the close. Under it, rounding would pass for a volatility."""


@dataclass(frozen=True, eq=False)
class Option:
    """Options on several symbols: each array is (..., symbols)."""

    calls: Bools
    strikes: Floats
    closes: Floats
    years: Floats
    rate: float = 0.0
    """Yearly interest, compounded continuously."""

    @property
    def strikes_today(self) -> Floats:
        strikes: Floats = self.strikes * np.exp(-self.rate * self.years)
        return strikes

    @property
    def signs(self) -> Floats:
        return np.where(self.calls, 1.0, -1.0)


def expected_move(quantiles: Floats) -> Floats:
    """(..., levels) -> (...): the spread of the normal walk that moves as far on average as the forecast.

    An option struck at the last close is priced by the average move, so this is the figure to set beside it.
    """
    moves = np.abs(return_at_score(quantiles, _SCORES) - quantiles[..., MEDIAN, None])
    move: Floats = moves @ _WEIGHTS / (np.abs(_SCORES) @ _WEIGHTS)
    return move


def yearly_volatility(quantiles: Floats, years: Floats) -> Floats:
    volatility: Floats = expected_move(quantiles) / np.sqrt(years)
    return volatility


def premium_at(option: Option, volatilities: Floats) -> Floats:
    """Black and Scholes's price."""
    spreads, signs, strikes = volatilities * np.sqrt(option.years), option.signs, option.strikes_today
    above = np.log(option.closes / strikes) / spreads + spreads / 2
    signed: Floats = option.closes * ndtr(signs * above) - strikes * ndtr(signs * (above - spreads))
    return signs * signed


def implied_volatility(option: Option, premiums: Floats) -> Floats:
    """The yearly volatility at which the option is worth the premium. NaN if there is none."""
    highest = _WIDEST_SPREAD / np.sqrt(option.years)
    volatilities = step = highest / 2
    for _ in range(_HALVINGS):
        step = step / 2
        volatilities = volatilities + np.where(premium_at(option, volatilities) < premiums, step, -step)
    least = np.maximum(option.signs * (option.closes - option.strikes_today), 0)
    possible = (premiums > least + _LEAST_TIME_VALUE * option.closes) & (
        premiums < premium_at(option, highest)
    )
    return np.where(possible, volatilities, np.nan)


def fair_premium(option: Option, quantiles: Floats) -> Floats:
    """The average payout under the forecast for the expiry, (symbols, levels).

    The forecast's drift is taken out, so that a call does not look cheap just because stocks tend to rise.
    """
    growths = np.exp(return_at_score(quantiles, _SCORES))
    ends = (option.closes / (growths @ _WEIGHTS))[:, None] * growths
    payouts = np.maximum(option.signs[..., None] * (ends - option.strikes_today[..., None]), 0)
    premiums: Floats = payouts @ _WEIGHTS
    return premiums
