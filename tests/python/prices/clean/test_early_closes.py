"""Bars whose close is the price at the start of the day, as Yahoo gives currencies."""

import numpy as np
import pandas as pd
import pytest

from support import made_up_prices
from tickercast.prices.clean import clean


def true_bars(rows=400, seed=0):
    """A price that trades around the clock, so each day opens at the last close."""
    steps = np.random.default_rng(seed).normal(0, 0.001, rows * 24)
    hours = 1.3 * np.exp(np.append(0, steps.cumsum()))
    days = np.lib.stride_tricks.sliding_window_view(hours, 25)[::24]
    columns = {"open": days[:, 0], "high": days.max(1), "low": days.min(1), "close": days[:, -1]}
    return pd.DataFrame(columns, pd.bdate_range("2020-01-06", periods=rows, name="date"))


def as_yahoo(bars):
    return bars.assign(close=bars["open"], adj_close=bars["open"], volume=0.0)


@pytest.mark.parametrize("rows", [35, 400])
def test_each_day_gets_its_true_close_whatever_the_files_name(rows):
    true = true_bars(rows)
    prices = clean("rates", as_yahoo(true))
    assert prices.bars[list(true)].to_numpy() == pytest.approx(true[:-1].to_numpy())
    assert prices.bars["adj_close"].to_numpy() == pytest.approx(true["close"][:-1].to_numpy())
    assert [repair.kind for repair in prices.repairs] == ["earlyCloses", "noCloseYet"]
    assert clean("rates", prices.bars).bars.equals(prices.bars)


def test_a_history_that_changes_its_ways_partway_is_right_throughout():
    true = true_bars()
    prices = clean("EURUSD=X", pd.concat([true[:200], as_yahoo(true)[list(true)][200:]]))
    assert prices.bars["close"].to_numpy() == pytest.approx(true["close"][:-1].to_numpy())


def test_a_live_last_close_is_not_taken_for_the_day_befores():
    true = true_bars()
    rows = pd.concat([as_yahoo(true)[list(true)][:-1], true[-1:].assign(close=true["high"])])
    assert clean("EURUSD=X", rows).bars["close"].iloc[-1] == pytest.approx(true["close"].iloc[-2])


def test_todays_open_alone_closes_yesterday():
    true = true_bars()
    prices = clean("EURUSD=X", pd.concat([as_yahoo(true)[:-1], true[["open"]][-1:]]))
    assert prices.bars["close"].to_numpy() == pytest.approx(true["close"][:-1].to_numpy())


def test_bars_with_no_open_are_realigned_too():
    true = true_bars()
    prices = clean("rates", as_yahoo(true).drop(columns="open"))
    assert prices.bars["close"].to_numpy() == pytest.approx(true["close"][:-1].to_numpy())


@pytest.mark.parametrize("bars", [true_bars(), made_up_prices(400).bars], ids=["currency", "stock"])
def test_sound_bars_stay_even_where_the_open_is_absent_or_filled_with_the_close(bars):
    for rows in (bars, bars.assign(open=bars["close"]), bars.drop(columns="open")):
        assert clean("EURUSD=X", rows).bars["close"].tolist() == bars["close"].tolist()


def test_both_languages_realign_alike(agreed, tmp_path):
    true = true_bars()
    forms = [as_yahoo(true), as_yahoo(true).drop(columns="open"), pd.concat([true[:99], as_yahoo(true)[99:]])]
    for at, rows in enumerate(
        [*forms, as_yahoo(true_bars(35)), pd.concat([forms[0][:-1], true[["open"]][-1:]])]
    ):
        rows.to_csv(tmp_path / f"{at}.csv")
    found = agreed([(path, {}) for path in tmp_path.glob("*.csv")])
    assert ["earlyCloses" in one["repairs"] for one in found] == [True] * 5
