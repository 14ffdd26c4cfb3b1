"""Check external forecasts for false skill: a lagged copy of the price, or a leak of the future."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from tickercast.forecasts.contract import MEDIAN
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.constants import MIN_ORIGINS
from tickercast.judge.outcomes import Outcomes
from tickercast.judge.reversion import correlation_from_reversion
from tickercast.judge.scores import Json
from tickercast.judge.totals import Sums, Totals
from tickercast.support.plurals import plural

LAGS = 10
"""The days up to the origin that a line may be copying."""
LAG_RATIO = 0.8
"""A line is late if its variance around an earlier price is under this share of that around its target."""
SOME_SKILL = 0.99
"""A forecast whose error is under this share of the last price's is more than a copy, even if it hugs one."""
PLAUSIBLE_CORRELATION = 0.3
"""The rank correlation of predicted and actual moves. Good daily signals reach 0.05 to 0.1."""
MOST_REVERSION = 0.5**0.5
"""A price that reverts to its mean allows more: up to this, where it gets there within the horizon."""
STANDARD_ERRORS = 3
"""Standard errors, since several horizons and models are looked at."""
FEWEST_PERIODS = 6


def sanity_sums(forecast: Forecast, outcomes: Outcomes) -> Sums:
    """The sums that show whether a forecast only looks skilful.

    `forecast` has a median, and starts with the origins of `outcomes`.
    """
    predicted = forecast.quantiles_at(outcomes.horizon)[: len(outcomes), MEDIAN]
    log_closes = forecast.prices.log_closes
    lagged = log_closes[outcomes.origins[:, None] - np.arange(LAGS)]
    earlier = lagged - lagged[:, :1]
    gaps = predicted[:, None] - np.column_stack([outcomes.log_returns, earlier])
    ranks = pd.DataFrame({"predicted": predicted, "happened": outcomes.log_returns}).rank()
    return {
        "lag_variances": len(predicted) * gaps.var(axis=0),
        "flat_variances": len(predicted) * lagged.var(axis=0),
        "reversion": len(predicted)
        * correlation_from_reversion(log_closes, outcomes.origins, outcomes.log_returns),
        "rank_correlation": len(predicted) * np.nan_to_num(ranks.corr().to_numpy()[0, 1]),
    }


def failed_checks(by_horizon: Mapping[int, Totals], horizons: list[Json]) -> list[Json]:
    """Each kind at the nearest horizon that shows it. `horizons` has the scores of `by_horizon`."""
    found: dict[str, Json] = {}
    for scores in horizons:
        if "lag_variances" in (totals := by_horizon[scores["horizon"]]).sums:
            for kind, message in _failures_at(totals, scores):
                found.setdefault(kind, {"kind": kind, "horizon": scores["horizon"], "message": message})
    return list(found.values())


def _failures_at(totals: Totals, scores: Json) -> Iterator[tuple[str, str]]:
    test, ratio, days = totals.median_test(), scores["median"]["vs_last"], scores["horizon"]
    correlation = float(totals.sums["rank_correlation"]) / scores["forecasts"]
    plausible = np.clip(totals.sums["reversion"] / scores["forecasts"], PLAUSIBLE_CORRELATION, MOST_REVERSION)
    luck = STANDARD_ERRORS / max(test.origins - 3, 1) ** 0.5
    if test.origins >= FEWEST_PERIODS and correlation > np.tanh(np.arctanh(plausible) + luck):
        yield (
            "too good",
            f"This is too good to be true. {plural(days, 'day')} ahead, its moves and the real ones have a "
            f"rank correlation of {correlation:.2f}, where a good model of a market reaches 0.1. It has "
            "probably seen the future: look for a leak, such as training on these days, a shuffled split, a "
            "centred average, or dates that are a row out.",
        )
        return

    # The median of any honest range is near the last price. Only a point has nothing else to offer.
    to_target, *to_earlier = np.asarray(totals.sums["lag_variances"])
    has_skill = test.verdict == "better" or ratio is None or ratio < SOME_SKILL
    # A line that is no closer to an earlier price than a flat one would be has copied nothing.
    limits = LAG_RATIO * np.minimum(to_target, totals.sums["flat_variances"])
    is_late = (np.array(to_earlier) < limits).any() and scores["forecasts"] >= MIN_ORIGINS
    if is_late and not (has_skill or scores["range"]):
        lag = days + int(np.argmin(to_earlier))
        yield (
            "late",
            f"This is yesterday's price drawn late. The line lags: it is closer to the price "
            f"{plural(lag, 'day')} before than to the one that it predicts. On a chart that looks accurate, "
            f"but its error is {ratio:.2f} times that of just repeating the last price.",
        )
