"""Backtest value at risk: count its breaches, and apply Kupiec's and Christoffersen's tests to them.

Both tests assume independent trials. So they use only dates whose outcomes don't overlap, and the counts
of many symbols are divided by a design effect, since symbols fall together.
"""

from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from tickercast.forecasts.distribution import quantile_at
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.constants import MIN_ORIGINS
from tickercast.judge.external.forecast import given_quantiles, gives_odds
from tickercast.judge.outcomes import Outcomes
from tickercast.support.arrays import Floats

LEVELS_AT_RISK = {"95": 0.05, "99": 0.01}
"""By confidence in percent, the level of the quantile that is the value at risk."""
_TIE = 1e-9


def breaches_by_origin(forecast: Forecast, outcomes: Outcomes) -> dict[str, Floats]:
    """(4, origins) for each confidence that the forecast's levels reach.

    Each row is 0 or 1: a breach, an earlier period that had ended by the origin, a breach in the last such
    period, and a breach in both.
    """
    levels, quantiles = given_quantiles(forecast, outcomes.horizon)
    previous = outcomes.origins.searchsorted(outcomes.origins - outcomes.horizon, side="right") - 1
    has_previous, found = previous >= 0, {}
    for confidence, level in LEVELS_AT_RISK.items():
        if level in levels:
            limits = quantiles[:, levels.searchsorted(level)]
        elif gives_odds(forecast) and levels[0] < level:
            limits = quantile_at(forecast.quantiles_at(outcomes.horizon), level)
        else:
            continue
        breached = outcomes.log_returns < limits[: len(outcomes)]
        before = breached[previous] & has_previous
        found[confidence] = np.array([breached, has_previous, before, breached & before], float)
    return found


def breach_tests(forecasts: Floats, breaches: Floats, level: float) -> dict[str, Any]:
    """Test the breaches on dates that don't overlap.

    `forecasts` (dates,) and `breaches` (4, dates), as from `breaches_by_origin`, are summed over symbols.
    """
    effect = design_effect(forecasts, breaches[0], level)
    hits, pairs, before, both = breaches.sum(axis=1)
    # A symbol's first period has no pair. Where a date has both kinds, its breaches are shared out.
    after = breaches[0] @ (breaches[1] / forecasts)
    tests = {
        "kupiec": kupiec(round(forecasts.sum() / effect), round(hits / effect), level),
        "christoffersen": christoffersen(*(round(count / effect) for count in (pairs, before, after, both))),
    }
    scores: dict[str, Any] = {"origins": len(forecasts), "design_effect": effect}
    for name, (statistic, p_value) in tests.items():
        is_enough = len(forecasts) >= MIN_ORIGINS
        scores[f"{name}_lr"], scores[f"{name}_p"] = (statistic, p_value) if is_enough else (None, None)
    return scores


def design_effect(forecasts: Floats, breaches: Floats, level: float) -> float:
    """How many forecasts are worth one independent trial: from 1 to the number of symbols on a date.

    It is the variance of the dates' breaches over a binomial's. A few years may hold no crash, which would
    make it too small, so one date on which every symbol breached is added.
    """
    surplus = np.append(breaches - level * forecasts, (1 - level) * forecasts.max())
    effect = surplus @ surplus / (forecasts.sum() * level * (1 - level))
    return float(np.clip(effect, 1, forecasts @ forecasts / forecasts.sum()))


def kupiec(trials: int, breaches: int, level: float) -> tuple[float, float]:
    """Test that breaches come at the rate `level`. Gives the likelihood ratio statistic and its p-value."""
    hits = np.arange(trials + 1.0)
    counts, expected = np.array([hits, trials - hits]), trials * np.array([[level], [1 - level]])
    return _exact_test(counts, expected, breaches)


def christoffersen(pairs: int, before: int, after: int, both: int) -> tuple[float, float]:
    """Test that a breach makes the next no more or less likely. Gives the statistic and its p-value.

    Of `pairs` of successive periods, `before` had a breach in the first, `after` in the second, and `both`.
    """
    if not (0 < before < pairs and 0 < after < pairs):
        return 0.0, 1.0
    twice = np.arange(max(before + after - pairs, 0), min(before, after) + 1.0)
    counts = np.array([twice, before - twice, after - twice, pairs - before - after + twice])
    expected = np.outer([after, pairs - after], [before, pairs - before]).T.reshape(4, 1) / pairs
    return _exact_test(counts, expected, int(np.abs(twice - both).argmin()))


def _exact_test(counts: Floats, expected: Floats, observed: int) -> tuple[float, float]:
    """Rank the `observed` table among all that could have come: `counts` is (cells, tables).

    The usual chi-squared p-value is unreliable with few breaches. Over a year at 99%, Kupiec's would
    reject a true model nearly twice as often as it says.
    """
    statistics = 2 * xlogy(counts, counts / expected).sum(axis=0)
    log_chances = (xlogy(counts, expected) - gammaln(counts + 1)).sum(axis=0)
    chances = np.exp(log_chances - log_chances.max())
    p_value = chances[statistics >= statistics[observed] - _TIE].sum() / chances.sum()
    return max(float(statistics[observed]), 0.0), float(p_value)
