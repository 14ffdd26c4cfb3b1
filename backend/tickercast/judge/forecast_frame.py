"""Lay out a backtest's forecasts as a frame, each beside its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tickercast.forecasts.forecast import ODDS_COLUMNS, QUANTILE_COLUMNS, Forecast, table_of
from tickercast.judge.external.forecast import ExternalForecast, gives_odds, is_scored_at


@dataclass(frozen=True, eq=False)
class KeptForecast:
    """One model's forecasts of one symbol, at just the horizons that are scored."""

    model: str
    forecast: Forecast
    first_unseen_row: int

    @classmethod
    def of(
        cls, model: str, forecast: Forecast, horizons: Sequence[int], first_unseen_row: int
    ) -> "KeptForecast":
        """Keep the part of a forecast at these `horizons`, of which it must reach at least one."""
        days = np.array([day for day in horizons if is_scored_at(forecast, day)])
        if isinstance(forecast, ExternalForecast):
            forecast = replace(forecast, given=forecast.given[:, np.searchsorted(forecast.horizons, days)])
        quantiles, odds = forecast.quantiles_at(days), None if forecast.has_ranges else forecast.odds(days)
        forecast = replace(
            forecast,
            horizons=tuple(days),
            quantiles=quantiles,
            class_odds=odds,
            sigmas=None,
            multipliers=None,
        )
        return cls(model, forecast, first_unseen_row)


def forecast_frame(kept: Sequence[KeptForecast]) -> pd.DataFrame:
    """A row per symbol, model, origin and horizon: `forecast`'s columns, and three more."""
    frame = pd.concat(map(_rows_of, kept), ignore_index=True)
    return frame.assign(**{name: frame.pop(name) for name in ("model", "actual", "in_sample")})


def _rows_of(kept: KeptForecast) -> pd.DataFrame:
    forecast = kept.forecast
    frame = pd.DataFrame(table_of([(forecast, forecast.horizons)]))
    origins, starts = forecast.origins.repeat(len(forecast.horizons)), frame["origin_close"].to_numpy()
    log_closes = np.append(forecast.prices.log_closes, np.full(forecast.days, np.nan))
    # On the scale of the origin's close, as the quantiles are: later splits and dividends are undone.
    actual = starts * np.exp(log_closes[origins + frame["horizon"].to_numpy()] - log_closes[origins])
    frame = frame.assign(model=kept.model, actual=actual, in_sample=origins < kept.first_unseen_row)
    if not isinstance(forecast, ExternalForecast):
        return frame
    # An external model shows just what it gave, and none of what was filled in to score it.
    given = forecast.given.reshape(len(frame), -1)
    frame[[*QUANTILE_COLUMNS, *([] if gives_odds(forecast) else ODDS_COLUMNS)]] = np.nan
    for level, log_returns in zip(forecast.levels, given.T, strict=False):
        frame[f"q{level:g}"] = starts * np.exp(log_returns)
    return frame.take(np.flatnonzero(~np.isnan(given[:, 0])))
