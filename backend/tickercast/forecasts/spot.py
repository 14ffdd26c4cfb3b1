"""What the price now changes in a forecast from the last close. The twin of web/src/forecasts/spot.ts.

The model is run again with the move so far as a provisional bar. That run counts for nothing while the price
is still at the close, and in full once it has moved by about three ordinary days' moves.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import BIG_DAY, MEDIAN
from tickercast.forecasts.distribution import cumulative_sigmas
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.forecasts.last_bar import from_last_bar
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.dividends import paid_since_close
from tickercast.prices.prices import COLUMNS, Prices
from tickercast.prices.units import HUNDREDTHS
from tickercast.spec import load_spec
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError

_FARTHEST: float = load_spec("contract")["farthestSpot"]
"""A spot that is over this many times the close, or under that share of it, is taken for a slip."""
_LEAST_VARIANCE = 1e-30
_ALREADY_MOVED = "The price has made the large move that was due, as on earnings, so it isn't counted again."


def from_spot(predictor: Predictor, forecast: Forecast, spot: float) -> Forecast:
    """The total returns from the price now to each close, given the forecast from the last bar."""
    prices = forecast.prices
    _require_near(prices, spot)
    if not forecast.has_ranges:
        return forecast
    moved = _with_provisional_bar(prices, spot)
    before, after = (made.up_to(forecast.days) for made in (forecast, from_last_bar(predictor, moved)))
    return after_move(before, after, float(np.diff(moved.log_closes[-2:])[0]))


def after_move(before: Forecast, after: Forecast, move: float) -> Forecast:
    """Rescale a forecast by the one from a day later, after this log return. Both have a row a day.

    The rest of today counts as an ordinary day, so earnings that caused the move aren't counted again.
    """
    old, new = _daily_variances(before), _daily_variances(after)
    old_multipliers, new_multipliers = _multipliers(before), _multipliers(after)
    ordinary = old / old_multipliers**2
    weight = -np.expm1(-(move**2) / ordinary[0] / 2)
    new = np.append(new[0] / new_multipliers[0] ** 2, new[:-1])
    # Half a day's bar looks calm to a model, which is no reason to narrow the range.
    totals = (1 - weight) * old.cumsum() + weight * np.maximum(new.cumsum(), ordinary.cumsum())
    medians = before.quantiles[..., [MEDIAN]]
    quantiles = medians + (before.quantiles - medians) * np.sqrt(totals / old.cumsum())[:, None]
    multipliers = np.sqrt(
        (1 - weight) * old_multipliers**2 + weight * np.append(1, new_multipliers[:-1]) ** 2
    )
    return replace(
        before,
        quantiles=quantiles,
        sigmas=np.sqrt(np.maximum(np.diff(totals, prepend=0), 0))[None],
        multipliers=None if before.multipliers is None else multipliers[None],
        notes=(*before.notes, _ALREADY_MOVED)
        if multipliers[0] < BIG_DAY <= old_multipliers[0]
        else before.notes,
    )


def _require_near(prices: Prices, spot: float) -> None:
    close, unit = prices.column("close")[-1], prices.security.currency
    if not 1 / _FARTHEST <= spot / close <= _FARTHEST:
        name = HUNDREDTHS[unit]["name"] if unit in HUNDREDTHS else unit
        raise TickercastError(
            f"`spot` is too far from {prices.symbol}'s last close of {f'{close:g} {name}'.strip()}. "
            f"Received: {spot:g}. Give it in {name or 'the same unit'}, or load newer prices."
        )


def _with_provisional_bar(prices: Prices, spot: float) -> Prices:
    """The prices with a bar for the next trading day, which runs straight from the last close to `spot`."""
    close, adjusted = (column[-1] for column in prices.columns("close", "adj_close"))
    opening, day = close - paid_since_close(prices, spot), dates_ahead(prices, 1).dates
    bar = [opening, max(opening, spot), min(opening, spot), spot, adjusted * spot / opening, np.nan]
    bars, others = pd.concat([prices.bars, pd.DataFrame([bar], day, COLUMNS)]), prices.other_columns
    return replace(
        prices,
        bars=bars,
        other_columns=None if others is None else others.reindex(bars.index, method="ffill"),
    )


def _daily_variances(forecast: Forecast) -> Floats:
    """How much the variance grows on each day, going by the width of the quantiles."""
    variances: Floats = np.diff(cumulative_sigmas(forecast.quantiles[0]) ** 2, prepend=0) + _LEAST_VARIANCE
    return variances


def _multipliers(forecast: Forecast) -> Floats:
    """Each day's volatility over an ordinary day's, which is 1 where the model doesn't say."""
    said = np.ones(0) if forecast.multipliers is None else forecast.multipliers[0]
    return np.append(said, np.ones(forecast.days - len(said)))
