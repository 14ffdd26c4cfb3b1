"""Forecast from a symbol's last bar. The command, Python and the ledger all do so here."""

from dataclasses import replace

import numpy as np

from tickercast.forecasts.contract import MIN_ROWS
from tickercast.forecasts.extras import describe_lags
from tickercast.forecasts.feature_columns import describe_features
from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.prices.prices import Prices
from tickercast.support.errors import TickercastError


def require_history(prices: Prices) -> None:
    if len(prices) < MIN_ROWS:
        raise TickercastError(
            f"{prices.symbol} needs at least {MIN_ROWS} days of prices to forecast. "
            f"Received: {len(prices)}. Load a longer history."
        )


def require_numbers(forecast: Forecast, name: str) -> Forecast:
    """Refuse NaN, which fails every comparison, and so would pass for a range or a score."""
    if not np.isfinite(forecast.outputs.sum()):
        origin = forecast.origins[np.isfinite(forecast.outputs).all(axis=(1, 2)).argmin()]
        raise TickercastError(
            f"{name} gave a forecast that is not a number for {forecast.prices.symbol} on "
            f"{forecast.prices.dates[origin].date()}. Check its inputs, or train it again."
        )
    return forecast


def describe_inputs(predictor: Predictor, prices: Prices) -> list[str]:
    """Say when each of a model's extra series and features is used, and which gave the future away."""
    extras, features, leaks = (getattr(predictor, part, ()) for part in ("extras", "features", "leaks"))
    return [*describe_lags(prices, extras), *describe_features(features), *leaks]


def from_last_bar(predictor: Predictor, prices: Prices) -> Forecast:
    """Forecast as far as the model reaches, with notes on what it was given."""
    require_history(prices)
    forecast = require_numbers(predictor.predict(prices, np.array([len(prices) - 1])), predictor.name)
    notes = describe_inputs(predictor, prices)
    if predictor.cutoff is not None and prices.dates.values[-1] < predictor.cutoff.to_datetime64():
        notes.append(f"In-sample: this model was trained on dates up to {predictor.cutoff.date()}.")
    return replace(forecast, notes=(*forecast.notes, *notes))
