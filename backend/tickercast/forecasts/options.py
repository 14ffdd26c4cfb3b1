"""Option premiums and implied volatilities, and a forecast in those terms.

The twin of web/src/forecasts/options.ts. Dividends on their days follow the escrowed model: their value today
is set aside, and the rest of the share's price moves at random.
"""

from dataclasses import dataclass, replace

import numpy as np

from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.distribution import return_at_z
from tickercast.forecasts.lattice import american_values, black
from tickercast.support.arrays import Bools, Floats

DAYS_A_YEAR = 365
"""Implied volatilities are quoted by the calendar, whatever days the market is open."""
_Z_SCORES = np.linspace(-8, 8, 801)
_WEIGHTS = np.exp(-(_Z_SCORES**2) / 2) / np.exp(-(_Z_SCORES**2) / 2).sum()
_WIDEST_DEVIATION = 10.0
"""Of the log return to expiry. There a call costs all but a millionth of the share."""
_HALVINGS = 36
_PRECISION = 1e-4
"""An American option's implied volatility is found to this share of itself."""
_LEAST_TIME_VALUE = 1e-10
"""As a share of the spot price. Under it, rounding would pass for a volatility."""


@dataclass(frozen=True)
class Market:
    """What the premiums of one expiry depend on, besides volatility."""

    spot: float
    years: float
    rate: float
    """Yearly interest, compounded continuously."""
    dividend_yield: float = 0.0
    """Paid evenly through the year, on top of `dividends`."""
    dividends: tuple[tuple[float, float], ...] = ()
    """For each payment up to expiry, the years until its ex-dividend day, and its amount for one share."""


@dataclass(frozen=True, eq=False)
class Options:
    """Options on one security with one expiry. Each array is (options,)."""

    calls: Bools
    strikes: Floats
    american: bool
    market: Market

    def take(self, chosen: Bools) -> "Options":
        return replace(self, calls=self.calls[chosen], strikes=self.strikes[chosen])


def expected_move(quantiles: Floats) -> Floats:
    """(..., levels) -> (...): the standard deviation of the normal walk that moves as far on average.

    An option struck at the spot price is priced by the average move, so this is the figure to set beside it.
    """
    moves = np.abs(return_at_z(quantiles, _Z_SCORES) - quantiles[..., MEDIAN, None])
    move: Floats = moves @ _WEIGHTS / (np.abs(_Z_SCORES) @ _WEIGHTS)
    return move


def yearly_volatility(quantiles: Floats, years: Floats | float) -> Floats:
    volatility: Floats = expected_move(quantiles) / np.sqrt(years)
    return volatility


def premium_at(options: Options, volatilities: Floats) -> Floats:
    """Price each option at its yearly volatility."""
    deviations = np.broadcast_to(volatilities * np.sqrt(options.market.years), options.strikes.shape)
    premiums = black(*_at_expiry(options), deviations)
    if (early := _may_exercise_early(options)).any():
        chosen, times = options.take(early), _dividends_due(options.market)[0]
        values = american_values(lambda when: _exchange(chosen, when), deviations[early], times)
        premiums[early] = np.maximum(premiums[early], values)
    return premiums


def implied_volatility(options: Options, premiums: Floats) -> Floats:
    """Find the yearly volatility at which each option is worth its premium. NaN if there is none."""
    market = options.market
    premiums = np.broadcast_to(premiums, options.strikes.shape)
    volatilities: Floats = _black_deviation(*_at_expiry(options), premiums) / np.sqrt(market.years)
    volatilities[~(premiums > least_premium(options) + _LEAST_TIME_VALUE * market.spot)] = np.nan
    if (early := _may_exercise_early(options) & ~np.isnan(volatilities)).any():
        volatilities[early] = _american_volatility(options.take(early), premiums[early], volatilities[early])
    return volatilities


def least_premium(options: Options) -> Floats:
    """What each option is worth with no volatility at all: the best that exercising it can be sure of."""
    least: Floats = np.maximum(np.subtract(*_at_expiry(options)), 0)
    if options.american:
        received, given = _exchange(options, np.append(0, _dividends_due(options.market)[0]))
        least = np.maximum(least, (received - given).max(axis=0))
    return least


def fair_volatility(options: Options, quantiles: Floats) -> Floats:
    """Find the volatility that gives each strike its average payout under the expiry's forecast, (levels,).

    The forecast's drift is taken out, so that a call does not look cheap just because stocks tend to rise.
    """
    strikes, share = _at_expiry(replace(options, calls=np.zeros_like(options.calls)))
    growths = np.exp(return_at_z(quantiles, _Z_SCORES))
    gains = np.outer(share, growths / (growths @ _WEIGHTS)) - strikes[:, None]
    # A call and a put have one volatility. That of the one out of the money is not lost in rounding.
    payouts = np.maximum(np.where(strikes > share, 1, -1)[:, None] * gains, 0) @ _WEIGHTS
    deviations = _black_deviation(np.minimum(strikes, share), np.maximum(strikes, share), payouts)
    volatilities: Floats = deviations / np.sqrt(options.market.years)
    return volatilities


def _dividends_due(market: Market) -> tuple[Floats, Floats]:
    """The times of the dividends, as shares of the time to it, and their values today."""
    years, amounts = np.reshape(market.dividends, (-1, 2)).T
    return years / market.years, amounts * np.exp(-market.rate * years)


def _exchange(options: Options, times: Floats) -> tuple[Floats, Floats]:
    """Today's value of what exercising at each time receives, and of what it gives: (times, options).

    Dividends still to come go with the share, so they count against the strike. At the moment of one, a call
    is exercised just before it, and a put just after.
    """
    market, times = options.market, times[:, None]
    due, values = _dividends_due(market)
    coming = np.where(options.calls, ((due >= times) @ values)[:, None], ((due > times) @ values)[:, None])
    share = (market.spot - values.sum()) * np.exp(-market.dividend_yield * market.years * times)
    strike = options.strikes * np.exp(-market.rate * market.years * times) - coming
    return np.where(options.calls, share, strike), np.where(options.calls, strike, share)


def _at_expiry(options: Options) -> tuple[Floats, Floats]:
    """The same for an option that is held past every dividend: (options,)."""
    market = options.market
    share = (market.spot - _dividends_due(market)[1].sum()) * np.exp(-market.dividend_yield * market.years)
    strike = options.strikes * np.exp(-market.rate * market.years)
    return np.where(options.calls, share, strike), np.where(options.calls, strike, share)


def _may_exercise_early(options: Options) -> Bools:
    """Exercising early pays only to collect a dividend, or interest on the strike."""
    market = options.market
    pays = market.dividend_yield > 0 or bool(market.dividends)
    early: Bools = options.american & np.where(options.calls, pays or market.rate < 0, market.rate > 0)
    return early


def _black_deviation(received: Floats, given: Floats, premiums: Floats) -> Floats:
    """Invert Black's formula by bisection. NaN for a premium that is too high for any volatility."""
    step = _WIDEST_DEVIATION / 2
    deviations = np.full(premiums.shape, step)
    for _ in range(_HALVINGS):
        step /= 2
        deviations += np.where(black(received, given, deviations) < premiums, step, -step)
    return np.where(deviations < _WIDEST_DEVIATION - 2 * step, deviations, np.nan)


def _american_volatility(options: Options, premiums: Floats, european: Floats) -> Floats:
    """Search down from the European volatility by the secant method, and bisect where that strays."""
    nudged = premium_at(replace(options, american=False), european * (1 + _PRECISION))
    vegas = (nudged - premiums) / (european * _PRECISION)
    last, last_excess = european, premium_at(options, european) - premiums
    low = np.zeros_like(european)
    high = european
    guesses = np.maximum(european - last_excess / vegas, european / 2)
    for _ in range(_HALVINGS):
        if not (unsettled := np.abs(guesses - last) > _PRECISION * guesses).any():
            break
        excess = np.zeros_like(premiums)
        excess[unsettled] = premium_at(options.take(unsettled), guesses[unsettled]) - premiums[unsettled]
        low, high = np.where(excess < 0, guesses, low), np.where(excess < 0, high, guesses)
        with np.errstate(divide="ignore", invalid="ignore"):
            secant = guesses - excess * (guesses - last) / (excess - last_excess)
        better = np.where((secant > low) & (secant <= high * (1 + _PRECISION)), secant, (low + high) / 2)
        last, last_excess, guesses = guesses, excess, np.where(unsettled, better, guesses)
    return guesses
