"""Extra series: how late each is used, and when one is refused."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv, stand_in_model
from tickercast import library, registry
from tickercast.forecasts.extras import lag_of
from tickercast.prices.calendars import dates_ahead
from tickercast.prices.prices import ExtraSeries
from tickercast.registry.predictors import open_version


def in_new_york(symbol, seed=0, rows=400):
    prices = made_up_prices(rows, symbol, seed, start="2021-01-04").with_security(exchange="XNYS")
    return replace(prices, bars=prices.bars.set_axis(dates_ahead(prices.head(30), rows).dates))


def series_of(prices, **changes):
    rows = prices.bars[["adj_close", "volume"]].rename(columns={"adj_close": "value"})
    return replace(ExtraSeries(prices.symbol, rows, prices.security.exchange), **changes)


def test_only_the_same_exchanges_prices_are_used_on_their_own_day(tmp_path):
    prices, index = in_new_york("DEMO"), in_new_york("INDEX", seed=1)
    index.bars["close"].rename("value").to_csv(tmp_path / "MOOD.csv")

    bars, values = library.open_series([save_csv(index, tmp_path), tmp_path / "MOOD.csv"])

    assert (bars.calendar, values.calendar) == ("XNYS", "XNYS")
    assert [lag_of(prices, series) for series in (bars, values)] == [0, 1]
    assert [lag_of(prices.with_security(exchange=other), bars) for other in ("XLON", "")] == [1, 1]


@pytest.mark.parametrize(
    ("lags", "is_prices", "calendar", "lag"),
    [([1], True, "XNYS", 1), ([0], False, "", 0), ([0], True, "XTKS", 1), (None, False, "XNYS", 0)],
    ids=["late", "same day", "never a later exchange's day", "format 1"],
)
def test_a_stored_model_keeps_the_lag_that_it_was_trained_with(lags, is_prices, calendar, lag):
    prices = in_new_york("DEMO").with_security(exchange=calendar)
    version = stand_in_model("DEMO", "gru", extras=["^INDEX"], lags=lags)

    [series] = open_version(version, [series_of(in_new_york("index"), is_prices=is_prices)]).extras

    assert lag_of(prices, series) == lag


def test_opening_a_model_looks_for_no_series(monkeypatch):
    monkeypatch.setattr(library, "load_symbol", pytest.fail)
    version = stand_in_model("DEMO", "gru", extras=["^INDEX"])
    with pytest.raises(tickercast.TickercastError, match=r"needs the series \^INDEX, not OTHER"):
        open_version(version, [series_of(in_new_york("OTHER"))])


@pytest.mark.parametrize("command", ["forecast", "backtest"])
def test_a_stale_series_is_refused_by_every_command(command, tmp_path):
    registry.promote(stand_in_model("DEMO", "mine", like="pretrained", extras=["INDEX"]))
    files = [save_csv(prices, tmp_path) for prices in (in_new_york("DEMO"), in_new_york("INDEX", rows=100))]

    result = run(command, files[0], "--model", "mine", "--with", files[1])

    assert result.exit_code == 1
    assert "needs INDEX up to" in result.stderr
    assert "Give a current one with --with" in result.stderr


@pytest.mark.slow
def test_the_lag_is_printed_and_kept_when_the_series_comes_in_another_form(tmp_path):
    prices, index = in_new_york("DEMO"), in_new_york("INDEX", seed=1)
    file, bars, values = (
        save_csv(prices, tmp_path),
        save_csv(index, tmp_path),
        tmp_path / "values" / "INDEX.csv",
    )
    values.parent.mkdir()
    index.bars[["close", "volume"]].to_csv(values)

    trained = run("train", "gru", file, "--with", values, "--epochs", 1, "--units", 4)

    assert "INDEX is used from the day after" in trained.stdout
    assert registry.find("gru").card["lags"] == [1]
    assert (
        "INDEX is used from the day after" in run("forecast", file, "--model", "gru", "--with", bars).stdout
    )
    first, second = (tickercast.forecast(file, "gru", extras=one).to_frame() for one in (values, bars))
    pd.testing.assert_frame_equal(first, second)
    assert np.isfinite(first["q0.5"]).all()
