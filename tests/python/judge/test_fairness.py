"""The judge's own three tests: it is not fooled by luck, it finds real skill, and nothing looks ahead."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices
from tickercast.families import HORIZON
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.judge.baselines import BASELINES, Baseline, walk
from tickercast.judge.losses import pinball
from tickercast.judge.outcomes import outcomes_of
from tickercast.judge.symbol_backtest import BacktestPlan, choose_origins
from tickercast.judge.totals import Totals, totals_of
from tickercast.judge.track_record import score_model
from tickercast.judge.verdicts import TTest, against_both, holm, non_overlapping
from tickercast.judge.walk_forward import WalkForward
from tickercast.prices.clean import clean
from tickercast.prices.prices import Prices

SPREAD = 0.02
DAYS = np.arange(1, HORIZON + 1)[:, None]


def correlated_market(random, symbols, rows):
    days = pd.bdate_range("2015-01-01", periods=rows, name="date")
    returns = SPREAD * (0.9 * random.normal(size=rows) + 0.19**0.5 * random.normal(size=(symbols, rows)))
    return [
        Prices("S", pd.DataFrame({"close": close, "adj_close": close}, days))
        for close in np.exp(returns.cumsum(1))
    ]


@pytest.mark.parametrize(("horizon", "symbols"), [(1, 1), (20, 1), (20, 6)])
def test_of_equally_good_forecasts_it_seldom_calls_one_better(horizon, symbols):
    """Both know the true sigma. One always leans up, and the other as far down."""
    random, trials, origins = np.random.default_rng(symbols), 250, np.arange(30, 650)
    truth = np.broadcast_to(
        SPREAD * np.sqrt(DAYS) * NORMAL_SCORES, (len(origins), HORIZON, len(NORMAL_SCORES))
    )
    lean = 0.3 * SPREAD * np.sqrt(DAYS)
    up, down, verdicts = truth + lean, truth - lean, []
    for _ in range(trials):
        total = Totals()
        for prices in correlated_market(random, symbols, 670):
            [outcomes] = outcomes_of(prices, origins, [horizon])
            rival = pinball(down[:, horizon - 1], outcomes.log_returns)
            total += totals_of(Forecast("up", prices, origins, up), replace(outcomes, walk_losses=rival))
        verdicts.append(total.t_tests()["range"].verdict)
    assert 0.015 <= 1 - verdicts.count("no different") / trials <= 0.09
    assert verdicts.count("better") / trials <= 0.055


def test_knowing_the_volatility_earns_a_range_verdict_but_none_on_direction():
    def knows_volatility(log_closes, origins, days):
        size = pd.Series(np.diff(log_closes, prepend=np.nan) ** 2).ewm(halflife=10).mean() ** 0.5
        return size.to_numpy()[origins, None, None] * np.outer(np.sqrt(days), NORMAL_SCORES)

    market = [made_up_prices(1500, seed=seed) for seed in range(12)]
    next_day = score_model(Baseline("volatility", knows_volatility), market)["horizons"][0]
    assert next_day["odds"]["log_loss"] < next_day["odds"]["past_log_loss"]
    assert (next_day["range"]["verdict"], next_day["direction"]["verdict"]) == ("better", "no different")


def following(share):
    def quantiles(log_closes, origins, days):
        return walk(log_closes, origins, days) + share * np.diff(log_closes)[origins - 1, None, None]

    return Baseline(f"follow {share}", quantiles)


def test_it_finds_a_planted_signal_and_says_when_a_model_has_it_backwards():
    card = tickercast.backtest(
        made_up_prices(1500, momentum=0.4), [following(share) for share in (0.4, -0.1, -0.4)], cost=0
    )
    right, astray, wrong = (model["horizons"][0] for model in card.models[:3])
    assert (right["range"]["verdict"], right["direction"]["verdict"]) == ("better", "better")
    assert (astray["range"]["verdict"], astray["direction"]["verdict"]) == ("worse", "worse")
    assert (wrong["range"]["verdict"], wrong["direction"]["verdict"]) == ("too narrow", "worse")
    assert right["trading"]["return"] > right["trading"]["hold_return"] > wrong["trading"]["return"]


def test_always_calling_up_in_a_rising_market_is_no_skill():
    prices = made_up_prices(2000)
    rising = replace(prices, bars=prices.bars.mul(np.exp(0.003 * np.arange(2000)), axis=0))
    bullish = Baseline("up", lambda closes, origins, days: walk(closes, origins, days) + 0.003 * DAYS)
    direction = score_model(bullish, rising)["horizons"][0]["direction"]
    assert direction["accuracy"] > 0.58
    assert direction["verdict"] == "no different"


@dataclass
class LastSeen:
    """Its whole forecast is the last close that it was fitted on."""

    fitted_on: Prices
    name = "last seen"
    cutoff = None

    def predict(self, prices, origins):
        shape = (len(origins), HORIZON, len(NORMAL_SCORES))
        return Forecast(self.name, prices, origins, np.full(shape, self.fitted_on.log_closes[-1]))


@pytest.mark.parametrize(
    "predictor", [*BASELINES.values(), WalkForward("refitted", LastSeen, 50)], ids=lambda p: p.name
)
@pytest.mark.parametrize("last_kept", [29, 420])
def test_later_prices_do_not_change_an_earlier_forecast(predictor, last_kept):
    prices, origins = made_up_prices(500), np.arange(29, 500)
    bars = prices.bars.copy()
    bars.iloc[last_kept + 1 :] = 3 * made_up_prices(500, seed=1).bars.iloc[last_kept + 1 :]
    before, after = (
        predictor.predict(each, origins).quantiles for each in (prices, replace(prices, bars=bars))
    )
    known = origins <= last_kept
    np.testing.assert_array_equal(before[known], after[known])
    assert not np.allclose(before[~known], after[~known])


def test_each_refit_stops_a_horizon_before_its_first_origin():
    prices, origins = made_up_prices(400), np.arange(100, 400, 7)
    said = WalkForward("refitted", LastSeen, 140).predict(prices, origins).quantiles[:, 0, 0]
    first_of_block = 100 + (origins - 100) // 140 * 140
    np.testing.assert_array_equal(said, prices.log_closes[first_of_block - HORIZON])


def test_a_predictor_that_peeks_is_refused():
    def scaled_on_all_rows(log_closes, origins, days):
        return walk(log_closes, origins, days) * np.ptp(log_closes)

    with pytest.raises(tickercast.TickercastError, match="leaky looks ahead"):
        tickercast.backtest(made_up_prices(), Baseline("leaky", scaled_on_all_rows))


def test_holm_raises_the_p_values_of_models_judged_together():
    tests = [TTest(50, 0.03, True), TTest(5), TTest(50, 0.01, True), TTest(50, 0.04, False)]
    assert [test.p_value for test in holm(tests)] == pytest.approx([0.06, None, 0.03, 0.06])


def test_a_backtest_corrects_for_the_models_tried_but_not_for_the_walk():
    prices = made_up_prices(1500, momentum=0.2)
    alone = score_model(following(0.2), prices)["horizons"][0]["range"]["p_value"]
    for models, factor in (([following(0.2)], 1), ([following(0.2), following(0), following(0)], 3)):
        card = tickercast.backtest(prices, models, start="2000-01-01").models[0]
        assert card["horizons"][0]["range"]["p_value"] == pytest.approx(factor * alone)


def test_beating_one_baseline_and_losing_to_the_other_is_no_different():
    assert against_both(TTest(50, 0.001, True), TTest(50, 0.001, False)).verdict == "no different"


def test_a_stray_symbols_dates_do_not_crowd_out_the_rest():
    starts = np.arange(30)
    kept = non_overlapping(starts, starts + 5, np.where(starts % 3 == 0, 100.0, 1.0))
    assert kept.tolist() == [0, 6, 12, 18, 24, 29]


def test_every_origin_near_a_split_in_closes_sees_the_returns_that_were_seen_that_day():
    rows = made_up_prices(200).bars[["close"]]
    rows = rows.mul(np.where(np.arange(200) < 100, 4, 1), axis=0)
    prices = clean("A", rows)
    origins = choose_origins(prices, {}, BacktestPlan(rows.index[90], rows.index[130], 1, (1,), 0, False))
    assert origins.tolist() == [*range(90, 100), *range(120, 131)]
    for origin in origins:
        live = clean("A", rows.iloc[: origin + 1])
        assert np.diff(live.log_closes) == pytest.approx(np.diff(prices.log_closes[: origin + 1]))
