"""One model against a rival on the same days: whose loss is lower, and whether that is more than luck."""

import numpy as np

from tickercast.forecasts.forecast import Forecast, Predictor
from tickercast.judge.losses import classify, covered, log_loss, pinball
from tickercast.judge.outcomes import Outcomes, outcomes_of
from tickercast.judge.rules import HORIZONS, Round
from tickercast.judge.track_record import first_unseen_row, within_reach
from tickercast.judge.verdicts import Evidence, holm, non_overlapping, t_test
from tickercast.prices.prices import Prices
from tickercast.support.arrays import Floats

LEAST_GAP = 0.005
"""Two fits of one network differ by up to this share of the loss, and may do so on every day."""


def against(
    model: Predictor, rival: Predictor, prices: Prices, rival_prices: Prices | None = None
) -> list[Round]:
    """Score a model against a rival, on the days that neither saw."""
    origins = np.arange(first_unseen_row(prices, [model.cutoff, rival.cutoff]), len(prices) - 1)
    if not len(origins):
        return []
    return contest(model.predict(prices, origins), rival.predict(rival_prices or prices, origins))


def contest(own: Forecast, rival: Forecast) -> list[Round]:
    """Score a forecast against a rival's, at each horizon.

    Both are from the same origins. If either gives only odds, they are scored by log loss.

    The p-values are corrected for the number of horizons, so one that is `better` speaks for the model.
    """
    by_ranges = own.has_ranges and rival.has_ranges
    scored = list(filter(len, outcomes_of(own.prices, own.origins, within_reach(HORIZONS, own, rival))))
    losses = [[_losses(each, outcomes, by_ranges) for each in (own, rival)] for outcomes in scored]
    tests = holm([_test(outcomes, *pair) for outcomes, pair in zip(scored, losses, strict=True)])
    return [
        Round(
            horizon=outcomes.horizon,
            forecasts=len(outcomes),
            loss=float(ours.mean()),
            rival_loss=float(theirs.mean()),
            rival_cover90=_cover90(rival, outcomes),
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


def _test(outcomes: Outcomes, ours: Floats, theirs: Floats) -> Evidence:
    test = t_test((ours - theirs)[non_overlapping(outcomes.days, outcomes.end_days, np.ones(len(outcomes)))])
    gap = ours.mean() - theirs.mean()
    is_clear = abs(gap) > LEAST_GAP * theirs.mean() and (gap < 0) == test.is_lower
    return test if is_clear or test.p_value is None else Evidence(test.origins, 1.0)


def _cover90(forecast: Forecast, outcomes: Outcomes) -> float | None:
    if not forecast.has_ranges:
        return None
    quantiles = forecast.quantiles_at(outcomes.horizon)[: len(outcomes)]
    return float(covered(quantiles, outcomes.log_returns)[:, -1].mean())
