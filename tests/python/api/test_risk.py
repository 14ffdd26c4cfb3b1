"""`volatility`, `covariance` and `simulate`."""

import numpy as np
import pandas as pd
import pytest

import tickercast
from tickercast import TickercastError


def closes_of(count, rows=700, correlation=0.4, seed=0):
    """Walks of 1% a day that share some of their variance."""
    shocks = np.random.default_rng(seed).normal(0, 0.01, (rows, count + 1))
    returns = np.sqrt(correlation) * shocks[:, :1] + np.sqrt(1 - correlation) * shocks[:, 1:]
    names = [f"S{place}" for place in range(count)]
    return pd.DataFrame(
        100 * np.exp(returns.cumsum(axis=0)), pd.bdate_range("2021-01-04", periods=rows), names
    )


def correlations_in(covariance):
    return covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))


def test_the_three_agree_with_each_other_and_with_the_forecast():
    closes = closes_of(4)
    covariance, draws = tickercast.covariance(closes, 20), tickercast.simulate(closes, 20)
    assert list(covariance.index) == list(covariance) == list(draws) == list(closes)
    last = tickercast.volatility(closes, 20, start=closes.index[-3]).iloc[-1]
    assert np.diag(covariance) == pytest.approx(last**2 * 20 / 252, rel=1e-3)
    assert np.log1p(draws).var().tolist() == pytest.approx(np.diag(covariance), rel=0.01)
    assert last.tolist() == pytest.approx([0.01 * 252**0.5] * 4, rel=0.3)
    assert correlations_in(covariance).loc["S0", "S1"] == pytest.approx(0.4, abs=0.12)
    own = tickercast.forecast(closes["S0"], dividend_yield=0).to_frame().iloc[-1]
    assert 1 + draws["S0"].quantile(0.05) == pytest.approx(own["q0.05"] / own["origin_close"], rel=1e-3)


def test_a_seed_repeats_its_draws_and_any_rows_are_a_fair_sample():
    closes = closes_of(3)
    draws, again, other = (tickercast.simulate(closes, 5, 2001, seed, model="walk") for seed in (7, 7, 8))
    assert draws.shape == (2001, 3)
    assert draws.equals(again)
    assert not draws.equals(other)
    assert abs(draws[:500].mean().mean()) < 0.2 * draws.std().mean()


def test_later_prices_change_no_earlier_figure():
    closes = closes_of(3)
    day, earlier = closes.index[599], closes[:600]
    closes.iloc[600:] *= np.exp(np.random.default_rng(1).normal(0, 0.04, (100, 3)).cumsum(axis=0))
    start = closes.index[590]
    series = tickercast.volatility(closes, start=start)
    pd.testing.assert_frame_equal(series[:10], tickercast.volatility(earlier, start=start), rtol=1e-4)
    assert (series.iloc[-1] > 2 * series.loc[day]).all()
    pd.testing.assert_frame_equal(tickercast.covariance(closes, as_of=day), tickercast.covariance(earlier))


@pytest.mark.parametrize("age", [700, 200])
def test_a_hedge_among_others_has_the_risk_that_it_has_had(age):
    closes = closes_of(21)
    tracking = np.random.default_rng(1).normal(0, 0.0006, len(closes))
    closes["TWIN"] = (closes["S0"] * np.exp(tracking.cumsum()))[-age:]
    correlation = correlations_in(tickercast.covariance(closes, model="walk")).loc["S0", "TWIN"]
    assert 0.8 < 0.01 * np.sqrt(2 - 2 * correlation) / 0.0006 < 1.5


def test_young_symbols_gaps_and_other_calendars_keep_their_correlations(caplog):
    closes = closes_of(6, correlation=0.7)
    given = {name: closes[name] for name in closes}
    given["S1"], given["S2"] = closes["S1"][-90:], closes["S2"].drop(closes.index[600:640])
    given["S3"], given["NEW"] = closes["S3"][:-60], closes["S3"][-10:]
    given["GONE"] = closes["S3"][:150]
    for more in ({}, {"BTC-USD": closes["S0"].asfreq("D").interpolate() * 2}):
        matrix = correlations_in(tickercast.covariance(given | more, model="walk"))
        assert list(matrix) == [*closes, *more]
        assert matrix.loc["S4", ["S1", "S2", "S3"]].tolist() == pytest.approx([0.7] * 3, abs=0.15)
    assert "Skipped NEW" in caplog.text
    assert "Skipped GONE" in caplog.text
    assert "S3 end before" in caplog.text


@pytest.mark.parametrize("days", [slice(-120, None), slice(-300)], ids=["young", "ended"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_short_history_among_few_is_not_tied_to_a_symbol_that_it_has_not_followed(days, count):
    closes = closes_of(count, correlation=0)
    given = {name: closes[name][days] for name in closes} | {"S0": closes["S0"]}
    matrix = correlations_in(tickercast.covariance(given, model="walk"))
    assert matrix["S0"][1:].abs().max() < 0.2


def test_a_covariance_is_positive_definite_with_copies_a_still_price_and_more_symbols_than_days():
    closes = closes_of(50, rows=35)
    closes = closes.assign(COPY=closes["S0"], STILL=1.0)
    for symbols in (list(closes), ["S0", "COPY"], ["S0", "S1"], ["S0"]):
        covariance = tickercast.covariance(closes[symbols], model="walk").to_numpy()
        assert np.array_equal(covariance, covariance.T)
        assert np.isfinite(np.linalg.cholesky(covariance)).all()
        assert np.isfinite(tickercast.simulate(closes[symbols], draws=100, model="walk")).all(axis=None)


@pytest.mark.parametrize(
    ("function", "options", "named"),
    [
        ("covariance", {"horizon": 0}, "horizon"),
        ("covariance", {"horizon": 300}, "at most a year"),
        ("simulate", {"draws": 0.5}, "draws"),
        ("simulate", {"seed": -1}, "seed"),
        ("volatility", {"start": "2030-01-01"}, "start"),
    ],
)
def test_a_bad_option_is_named(function, options, named):
    with pytest.raises(TickercastError, match=named):
        getattr(tickercast, function)(closes_of(1), **options)
