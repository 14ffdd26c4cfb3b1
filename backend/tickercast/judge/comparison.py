"""Compare two models on the days that neither saw: whose loss is lower, and whether significantly."""

from dataclasses import dataclass

import numpy as np

from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.constants import HORIZONS, HorizonComparison
from tickercast.judge.losses import classify, covered, log_loss, pinball
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.track_record import unseen_origins, within_reach
from tickercast.judge.verdicts import TTest, diebold_mariano, holm
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats
from tickercast.support.errors import TickercastError

LEAST_GAP = 0.005
"""Two fits of one network differ by up to this share of the loss, and may do so on every day."""


@dataclass(frozen=True)
class Comparison:
    """Two models' mean losses on the same origins. Both are NaN where there is no such origin."""

    origins: int
    first_loss: float
    second_loss: float


def compare(first: Predictor, second: Predictor, prices: Prices) -> Comparison:
    """Give each model one loss for all horizons: the pinball loss, or log loss if they give only odds."""
    origins = unseen_origins(prices, [first, second])
    if not len(origins):
        return Comparison(0, np.nan, np.nan)
    forecasts = first.predict(prices, origins), second.predict(prices, origins)
    if forecasts[0].has_ranges != forecasts[1].has_ranges:
        raise TickercastError(f"{first.name} and {second.name} cannot be compared: only one gives ranges.")
    horizons = within_reach(HORIZONS, *forecasts)
    return Comparison(len(origins), *(_mean_loss(forecast, horizons) for forecast in forecasts))


def _mean_loss(forecast: Forecast, horizons: list[int]) -> float:
    """Average the loss over the horizons. Dividing each by the root of its days makes all weigh the same."""
    losses = [
        _losses(forecast, outcomes, forecast.has_ranges).mean()
        / (outcomes.horizon**0.5 if forecast.has_ranges else 1)
        for outcomes in filter(len, outcomes_of(forecast.prices, forecast.origins, horizons))
    ]
    return float(np.mean(losses))


def compare_by_horizon(
    model: Predictor, rival: Predictor, prices: Prices, rival_prices: Prices | None = None
) -> list[HorizonComparison]:
    """Test a model against a rival on the days that neither saw."""
    origins = unseen_origins(prices, [model, rival])
    if not len(origins):
        return []
    return compare_forecasts(model.predict(prices, origins), rival.predict(rival_prices or prices, origins))


def compare_forecasts(own: Forecast, other: Forecast) -> list[HorizonComparison]:
    """Test one against the other at each horizon. If either gives only odds, the loss is the log loss.

    The p-values are corrected for the number of horizons, so one that is `better` speaks for the model.
    """
    by_ranges = own.has_ranges and other.has_ranges
    scored = list(filter(len, outcomes_of(own.prices, own.origins, within_reach(HORIZONS, own, other))))
    losses = [[_losses(each, outcomes, by_ranges) for each in (own, other)] for outcomes in scored]
    tests = holm([_test(outcomes, *pair) for outcomes, pair in zip(scored, losses, strict=True)])
    return [
        HorizonComparison(
            horizon=outcomes.horizon,
            forecasts=len(outcomes),
            loss=float(ours.mean()),
            rival_loss=float(theirs.mean()),
            rival_cover90=_cover90(other, outcomes),
            verdict=test.verdict,
            p_value=test.p_value,
        )
        for outcomes, (ours, theirs), test in zip(scored, losses, tests, strict=True)
    ]


def _losses(forecast: Forecast, outcomes: Outcomes, by_ranges: bool) -> Floats:
    rows = np.arange(len(outcomes))
    if by_ranges:
        return pinball(forecast.quantiles_at(outcomes.horizon)[rows], outcomes.log_returns)
    return log_loss(forecast.odds(outcomes.horizon)[rows, classify(outcomes.log_returns)])


def _test(outcomes: Outcomes, ours: Floats, theirs: Floats) -> TTest:
    test = diebold_mariano(ours - theirs, outcomes.horizon)
    is_clear = abs(ours.mean() - theirs.mean()) > LEAST_GAP * theirs.mean()
    return test if is_clear or test.p_value is None else TTest(test.origins, 1.0)


def _cover90(forecast: Forecast, outcomes: Outcomes) -> float | None:
    if not forecast.has_ranges:
        return None
    quantiles = forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]
    return float(covered(quantiles, outcomes.log_returns)[:, -1].mean())
