import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import TickercastError
from tickercast.forecasts.answers.horizon import at_horizon
from tickercast.forecasts.contract import NORMAL_SCORES
from tickercast.forecasts.forecast import Forecast
from tickercast.forecasts.quoted import quoted

ODDS = "symbol,origin,horizon,date,price,p_close_beyond,p_touch"
TRADE = "symbol,origin,horizon,stop,target,shares,p_stop_first,p_target_first,p_neither,loss_if_stopped"
PRICES, OTHER = made_up_prices(300), made_up_prices(290, "OTHER", seed=1)
CLOSE = PRICES.bars["close"].iloc[-1]


@pytest.fixture
def file(tmp_path):
    return save_csv(PRICES, tmp_path)


def table_of(result):
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_odds_writes_a_row_for_each_symbol_and_price(file, tmp_path):
    other = save_csv(OTHER, tmp_path)
    result = run("odds", file, other, "--price", "-5%", "--price", "+10%", "--horizon", 10, "--format", "csv")
    rows = table_of(result)
    assert result.stdout.startswith(ODDS)
    assert list(rows["symbol"]) == ["DEMO", "DEMO", "OTHER", "OTHER"]
    assert list(rows["price"] / rows["origin_close"]) == pytest.approx([0.95, 1.1] * 2)
    assert (rows["p_touch"] > 1.5 * rows["p_close_beyond"]).all()


def test_closing_beyond_a_forecast_s_quantile_has_that_quantile_s_odds():
    day = tickercast.forecast(PRICES, horizon=7).to_frame().iloc[-1]
    rows = tickercast.odds(PRICES, day[["q0.1", "q0.8"]].to_numpy(), until=day["date"]).to_frame()
    assert list(rows["p_close_beyond"]) == pytest.approx([0.1, 0.2])
    assert list(rows["horizon"]) == [7, 7]


def test_each_of_many_symbols_gets_the_answer_that_it_gets_alone():
    ask = {"stop": "-4%", "target": "+6%", "account": 10_000, "until": "2019-03-08"}
    together = tickercast.trade([PRICES, OTHER], **ask).to_frame()
    alone = pd.concat([tickercast.trade(one, **ask).to_frame() for one in (PRICES, OTHER)], ignore_index=True)
    assert together["horizon"].nunique() == 2
    pd.testing.assert_frame_equal(together, alone)


def test_later_rows_change_nothing(file):
    day = PRICES.dates[199]
    cut = tickercast.odds(file, "-5%", as_of=day.date()).to_frame()
    pd.testing.assert_frame_equal(cut, tickercast.odds(PRICES.head(200), "-5%").to_frame())


@pytest.mark.parametrize(("stop", "target"), [("-5%", "+8%"), ("+5%", "-8%")])
def test_trade_sizes_a_long_or_a_short_to_the_risk(file, stop, target):
    options = ("--stop", stop, "--target", target, "--account", 50_000, "--risk", "2%")
    result = run("trade", file, *options, "--format", "csv")
    row = table_of(result).iloc[0]
    assert result.stdout.startswith(TRADE)
    assert row["shares"] == 1000 // (0.05 * CLOSE)
    assert row[["p_stop_first", "p_target_first", "p_neither"]].sum() == pytest.approx(1)
    assert 1 < row["loss_if_stopped"] / (row["shares"] * 0.05 * CLOSE) < 1.1
    side = "Buy" if stop == "-5%" else "Sell short"
    assert f"{side} {row['shares']:.0f} shares" in run("trade", file, *options).stdout


@pytest.mark.parametrize("target", ["+8%", "-8%"])
def test_a_suggested_stop_is_touched_as_often_as_it_says(target):
    planned = tickercast.trade(PRICES, "1-in-10", target)
    (row,) = planned["DEMO"]
    assert (row["stop"] < CLOSE) == (target == "+8%")
    assert tickercast.odds(PRICES, row["stop"])["DEMO"][0]["p_touch"] == pytest.approx(0.1, abs=1e-4)
    assert f"({row['stop'] / CLOSE - 1:+.1%}) has a 10% chance" in repr(planned)


def test_a_coin_is_bought_in_parts_and_reaches_a_calendar_year():
    every_day = pd.date_range("2023-01-01", periods=len(PRICES), name="date")
    coin = replace(PRICES, bars=PRICES.bars.set_axis(every_day))
    (row,) = tickercast.trade(coin, "-20%", "+50%", account=100, horizon=365, model="walk")["DEMO"]
    assert row["shares"] == pytest.approx(1 / (0.2 * CLOSE), abs=1e-6)
    assert row["date"] == every_day[-1] + pd.Timedelta(days=365)


def test_a_report_tomorrow_deepens_the_loss_of_a_trade_for_one_day():
    spreads = np.sqrt(np.cumsum(np.square([0.06, 0.01, 0.01, 0.01])))
    quantiles = np.outer(spreads, NORMAL_SCORES)[None]
    slippages = [
        at_horizon(quoted(Forecast("made up", PRICES, np.array([299]), known), 1), 1).daily.slippages[0, 0]
        for known in (quantiles, quantiles[:, :1])
    ]
    assert slippages[0] > 1.25 * slippages[1]


def test_an_option_priced_at_the_walk_s_volatility_is_fair(file):
    spread = np.diff(PRICES.log_closes)[-250:].std(ddof=1) * np.sqrt(20)
    premium = CLOSE * (2 * norm.cdf(spread / 2) - 1)
    result = run(
        "odds",
        file,
        "--model",
        "walk",
        "--price",
        "0%",
        "--premium",
        premium,
        "--interest",
        0,
        "--format",
        "json",
    )
    (row,) = json.loads(result.stdout)
    yearly = spread / np.sqrt((pd.Timestamp(row["date"]) - pd.Timestamp(row["origin"])).days / 365)
    found = [row[name] for name in ("implied_volatility", "fair_volatility", "volatility")]
    assert found == pytest.approx([yearly] * 3, rel=1e-3)
    assert row["fair_premium"] == pytest.approx(premium, rel=1e-3)


def test_an_option_s_table_warns_that_options_cost_more_and_of_far_strikes(file):
    near, far = (run("odds", file, "--price", price, "--iv", "40%").stdout for price in ("-3%", "-40%"))
    assert "put" in near
    assert "usually cost more" in near
    assert ("no premium of its own" in near, "no premium of its own" in far) == (False, True)
    rows = tickercast.odds(file, price=["-3%", "-40%"], iv="40%").to_frame()
    assert rows[["fair_premium", "fair_volatility"]].isna().to_numpy().tolist() == [[False] * 2, [True] * 2]


def test_notes_name_missing_ranges_and_borrowed_money(tmp_path):
    bars = PRICES.bars[["close"]]
    file = save_csv(replace(PRICES, bars=bars), tmp_path)
    result = run("trade", file, "--stop", "-0.5%", "--target", "+1%", "--account", 10_000, "--format", "csv")
    assert len(table_of(result)) == 1
    for words in ("only a day's close counts", "times the account"):
        assert words in result.stderr
    assert "Even one share" in repr(tickercast.trade(PRICES, "-50%", "+1%", account=100))


def test_a_symbol_on_the_wrong_side_of_its_stop_is_skipped_and_the_rest_are_done(file, tmp_path):
    dearer = save_csv(replace(PRICES, symbol="DEAR", bars=PRICES.bars * 2), tmp_path)
    result = run("trade", file, dearer, "--stop", CLOSE * 0.9, "--target", CLOSE * 1.1)
    assert result.exit_code == 1
    assert "DEMO closed" in result.stdout
    assert "Skipped DEAR" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("odds --price abc", "--price must be a price above zero"),
        ("odds --price -0.05", "a change such as -5%"),
        ("odds --price -100%", "--price must be"),
        ("odds --price nan", "--price must be"),
        ("odds --price 1e999", "--price must be"),
        ("odds --price 90 --horizon 300", "at most a year"),
        ("odds --price 90 --iv 35", "as in 35%"),
        ("odds --price 90 --iv 35% --premium 1", "not both"),
        ("odds --price 90 --kind put", "Add its --premium"),
        ("odds --price 90 --price 95 --premium 1", "for one option"),
        ("odds --price -5% --premium 5000", "not for a contract"),
        ("odds --price -20% --premium 0.01 --kind call", "No volatility"),
        ("odds --price 90 --iv 35% --interest 4", "as in 4%"),
        ("odds --price 90 --exercise european", "Add its --premium"),
        ("trade --stop 5% --target 10%", "opposite sides"),
        ("trade --stop 0% --target 10% --account 1000", "opposite sides"),
        ("trade --stop 1-in-10 --target 0%", "opposite sides"),
        ("trade --stop 1-in-0 --target 10%", "from 1-in-2"),
        ("trade --stop -5% --target 10% --risk 1%", "Give --account too"),
        ("trade --stop -5% --target 10% --account 10,000", "no commas"),
        ("trade --stop -5% --target 10% --account 1000 --risk 1", "as in 1%"),
        ("trade --stop -5% --target 10% --account 1000 --risk 150%", "up to 100%"),
    ],
)
def test_a_bad_question_is_refused_with_advice(file, arguments, words):
    command, *options = arguments.split()
    result = run(command, file, "--model", "walk", *options)
    assert result.exit_code == 1
    assert words in result.stderr


def test_a_price_that_never_moves_has_no_stop_to_suggest():
    still = replace(PRICES, bars=PRICES.bars.assign(open=5.0, high=5.0, low=5.0, close=5.0, adj_close=5.0))
    with pytest.raises(TickercastError, match="no stop is touched that often"):
        tickercast.trade(still, "1-in-10", "+1%", account=1000, model="walk")


def test_a_model_without_ranges_is_refused():
    classifier = Forecast.of_odds("direction", PRICES, np.array([299]), np.full((1, 1, 3), 1 / 3))
    with pytest.raises(TickercastError, match="not of a price"):
        at_horizon(quoted(classifier, 1), 1)
