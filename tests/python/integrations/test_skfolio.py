import numpy as np
import pandas as pd
import pytest
from skfolio import RiskMeasure
from skfolio.model_selection import WalkForward, cross_val_predict
from skfolio.optimization import HierarchicalRiskParity, MeanRisk, RiskBudgeting
from skfolio.prior import EmpiricalPrior
from sklearn.base import clone

import tickercast
from tickercast.integrations.skfolio import ForecastCovariance, ForecastPrior

SIZES = [0.005, 0.01, 0.02]


@pytest.fixture
def returns():
    shocks = np.random.default_rng(0).normal(size=(400, 4))
    moves = (0.6 * shocks[:, :1] + 0.8 * shocks[:, 1:]) * SIZES
    return pd.DataFrame(moves, pd.bdate_range("2021-01-04", periods=400), ["CALM", "MID", "WILD"])


def test_the_covariance_is_a_days_share_of_the_horizons(returns):
    expected = tickercast.covariance((1 + returns).cumprod(), 10).to_numpy() / 10
    fitted = clone(ForecastCovariance().set_params(horizon=10)).fit(returns)
    assert fitted.covariance_ == pytest.approx(expected, rel=1e-3)
    assert list(fitted.feature_names_in_) == list(returns)
    assert np.isfinite(fitted.score(returns))
    from_array = ForecastCovariance(10).fit(returns.to_numpy()).covariance_
    assert from_array == pytest.approx(expected, rel=0.15)


def test_the_prior_is_on_the_scale_of_the_daily_returns(returns):
    prior = clone(ForecastPrior(draws=2000)).fit(returns).return_distribution_
    assert prior.returns.shape == (2000, 3)
    assert prior.returns.std(axis=0) == pytest.approx(np.sqrt(np.diag(prior.covariance)), rel=0.05)
    assert prior.returns.std(axis=0) == pytest.approx(SIZES, rel=0.35)
    assert np.abs(prior.mu).max() < 0.002


@pytest.mark.parametrize(
    "optimiser",
    [
        MeanRisk(prior_estimator=EmpiricalPrior(covariance_estimator=ForecastCovariance())),
        MeanRisk(risk_measure=RiskMeasure.CVAR, prior_estimator=ForecastPrior(draws=500)),
        RiskBudgeting(prior_estimator=ForecastPrior(draws=500)),
        HierarchicalRiskParity(prior_estimator=ForecastPrior(draws=500)),
    ],
    ids=["variance", "CVaR", "risk parity", "hierarchical"],
)
def test_optimisers_walk_forward_and_favour_the_calm_asset(returns, optimiser):
    walked = cross_val_predict(optimiser, returns, cv=WalkForward(train_size=300, test_size=50))
    assert [portfolio.weights.argmax() for portfolio in walked] == [0, 0]


def test_later_returns_change_no_earlier_weights(returns):
    changed = returns.copy()
    changed.iloc[300:, 0] *= 5
    optimiser, walk = RiskBudgeting(prior_estimator=ForecastPrior(draws=500)), WalkForward(50, 300)
    usual, other = (cross_val_predict(optimiser, own, cv=walk) for own in (returns, changed))
    assert usual[0].weights.tolist() == other[0].weights.tolist()
    assert usual[1].weights[0] > 1.5 * other[1].weights[0]


def test_a_young_asset_is_forecast_and_one_too_young_or_delisted_gets_no_weight(returns):
    returns = returns.assign(NEW=returns["MID"][-10:], GONE=returns["MID"][:200], MID=returns["MID"][-80:])
    weights = RiskBudgeting(prior_estimator=ForecastPrior(draws=500)).fit(returns).weights_
    assert (weights > 0).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda own: own[::5], "each trading day"),
        (lambda own: own[::-1].set_axis(own.index[::-1].date), "oldest first"),
        (lambda own: 100 * own, "simple"),
        (lambda own: (1 + own).cumprod(), "not prices"),
        (lambda own: own[:9], "30"),
    ],
)
def test_returns_of_another_kind_are_refused(returns, change, named):
    with pytest.raises(ValueError, match=named):
        ForecastCovariance().fit(change(returns))
