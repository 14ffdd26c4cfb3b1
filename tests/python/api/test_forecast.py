import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.prices.notes import notes_on_prices
from tickercast.prices.security import Security

HEADER = (
    "symbol,origin,horizon,date,origin_close,p_down,p_flat,p_up,q0.01,q0.025,q0.05,q0.1,q0.2,q0.3,q0.4,"
    "q0.5,q0.6,q0.7,q0.8,q0.9,q0.95,q0.975,q0.99,spot,dividends"
)


def forecast_csv(*arguments):
    result = run("forecast", *arguments, "--format", "csv")
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_the_csv_has_twenty_days_on_the_scale_of_the_quoted_close(tmp_path):
    bars = made_up_prices().bars
    bars.assign(adj_close=bars["close"] / 3).to_csv(tmp_path / "DEMO.csv")
    table = forecast_csv(tmp_path / "DEMO.csv")
    assert ",".join(table) == HEADER
    assert table["horizon"].tolist() == list(range(1, 21))
    assert table["q0.5"][0] == pytest.approx(bars["close"].iloc[-1], rel=0.005)
    assert table[["p_down", "p_flat", "p_up"]].sum(axis=1).tolist() == pytest.approx([1] * 20)


def test_rows_after_as_of_change_nothing(demo):
    before = forecast_csv(demo, "--as-of", "2019-06-14")
    rows = pd.read_csv(demo, index_col="date")
    rows.loc["2019-06-15":] /= 5
    rows.to_csv(demo)
    assert forecast_csv(demo, "--as-of", "2019-06-14").equals(before)
    assert set(before["origin"]) == {"2019-06-14"}


def test_a_forecast_from_dates_that_the_model_saw_says_so(demo):
    assert "In-sample" in run("forecast", demo, "--as-of", "2019-06-14").stdout
    assert "In-sample" not in run("forecast", demo).stdout


def test_json_the_table_the_plot_and_python_agree(demo, tmp_path):
    days = json.loads(run("forecast", demo, "--horizon", 3, "--format", "json").stdout)
    table = run("forecast", demo, "--horizon", 3, "--plot", tmp_path / "fan.png").stdout
    frame = tickercast.forecast(made_up_prices().bars, horizon=3).to_frame()
    assert [day["q0.9"] for day in days] == pytest.approx(frame["q0.9"].tolist())
    assert f"{days[2]['q0.9']:.2f}" in table
    assert "years ago" in table
    assert (tmp_path / "fan.png").read_bytes().startswith(b"\x89PNG")


def test_one_short_symbol_does_not_stop_the_others(demo, tmp_path):
    result = run("forecast", save_csv(made_up_prices(10, "SHORT"), tmp_path), demo, "--format", "csv")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 21)
    assert "SHORT needs at least 30" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "empty"),
        ("Dear diary,\nnothing happened.\n", [], "prices"),
        (made_up_prices(10).bars.to_csv(), [], "at least 30"),
        (made_up_prices(40).bars.to_csv(), ["--horizon", 253], "at most a year"),
        (made_up_prices(40).bars.to_csv(), ["--model", "oracle"], "Choose from pretrained"),
        (made_up_prices(40).bars.to_csv(), ["--model", "gru"], "Train one"),
        (made_up_prices(40).bars.to_csv(), ["--plot", "fan.doc"], ".png"),
    ],
    ids=["empty", "prose", "ten rows", "horizon", "unknown model", "untrained model", "plot"],
)
def test_bad_input_gets_one_clear_message(tmp_path, text, options, message):
    (tmp_path / "DEMO.csv").write_text(text)
    result = run("forecast", tmp_path / "DEMO.csv", *options)
    assert (result.exit_code, result.stdout, result.stderr.count("Error")) == (1, "", 1)
    assert message in result.stderr


def started(*arguments):
    """A command's result in a new process, and the modules that it had imported by its end."""
    script = "import sys, tickercast.cli as c; c.main(standalone_mode=False); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result, set(result.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("needs_tensorflow", [False, True], ids=["pretrained", "a Keras file"])
@pytest.mark.slow
def test_a_forecast_starts_without_a_word(demo, needs_tensorflow):
    model = registry.shipped_version("walk").folder if needs_tensorflow else "pretrained"
    result, modules = started("forecast", demo, "--model", model)
    assert result.stderr == ""
    assert "Not investment advice" in result.stdout
    assert ("tensorflow" in modules) == needs_tensorflow


def test_help_imports_nothing_heavy():
    assert not {"tensorflow", "pandas", "flask", "numpy"} & started("--help")[1]


def test_a_dict_of_frames_or_series_is_forecast_and_its_keys_are_never_fetched():
    one, two = (made_up_prices(seed=seed).bars["close"] for seed in (0, 1))

    made = tickercast.forecast({"ONE": one.to_frame(), "TWO": two}, horizon=1).to_frame()

    assert dict(zip(made["symbol"], made["origin_close"], strict=True)) == pytest.approx(
        {"ONE": one.iloc[-1], "TWO": two.iloc[-1]}
    )
    assert list(tickercast.forecast(one.rename("CAT"))) == ["CAT"]


@pytest.mark.parametrize("function", [tickercast.load, tickercast.forecast, tickercast.backtest])
def test_a_mistyped_option_is_named_beside_the_right_ones(function):
    with pytest.raises(tickercast.TickercastError, match=r"no option `asof`.*as_of"):
        function(made_up_prices(), asof="2019-01-01")


def test_a_year_or_a_date_is_forecast_day_by_day(demo):
    month, year = (forecast_csv(demo, "--model", "garch", *more) for more in ([], ["--horizon", 252]))
    assert year["horizon"].tolist() == list(range(1, 253))
    pd.testing.assert_frame_equal(year.head(20), month)
    assert (year["q0.9"] / year["q0.1"]).is_monotonic_increasing
    to_a_sunday = forecast_csv(demo, "--model", "walk", "--until", "2020-06-21")
    assert to_a_sunday["date"].iloc[-1] == "2020-06-19"


def test_what_trades_every_day_has_a_year_of_365():
    coin = made_up_prices(300).bars.set_axis(pd.date_range("2021-01-01", periods=300, name="date"))
    days = tickercast.forecast(coin, "walk", horizon=365).to_frame()
    assert days["date"].iloc[-1] - days["origin"].iloc[-1] == pd.Timedelta(days=365)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prices": []}, "No prices were given"),
        ({"horizon": 1.5}, "whole number"),
        ({"horizon": "5"}, "whole number"),
        ({"horizon": True}, "whole number"),
        ({"horizon": 10**20}, "whole number"),
        ({"horizon": float("nan")}, "whole number"),
        ({"horizon": 5, "until": "2020-06-01"}, "not both"),
        ({"until": "soon"}, "a date such as"),
        ({"until": "2020-04-20"}, "must be 2020-04-21 or later"),
        ({"until": "2022-01-01"}, "within a year"),
    ],
    ids=str,
)
def test_a_bad_horizon_gets_a_message(options, message):
    with pytest.raises(tickercast.TickercastError, match=message):
        tickercast.forecast(**{"prices": made_up_prices(), "model": "walk"} | options)


def test_the_last_day_of_a_year_of_trading_can_be_asked_for_by_its_date():
    prices = replace(made_up_prices(300), security=Security(exchange="XTKS"))
    year = tickercast.forecast(prices, "walk", horizon=252).to_frame().iloc[-1]
    assert year["date"] - year["origin"] > pd.Timedelta(days=366)
    assert len(tickercast.forecast(prices, "walk", until=year["date"]).to_frame()) == 252
    with pytest.raises(tickercast.TickercastError, match="within a year"):
        tickercast.forecast(prices, "walk", until=year["date"] + pd.Timedelta(days=7))


def test_a_whole_float_is_a_horizon():
    assert len(tickercast.forecast(made_up_prices(), "walk", horizon=5.0).to_frame()) == 5


@pytest.mark.slow
def test_a_model_that_reaches_20_days_says_so(demo):
    folder = Path(__file__).parents[2] / "cases" / "format-1" / "home" / "models" / "DEMO" / "gru" / "1"
    result = run("forecast", demo, "--model", folder, "--horizon", 21)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "forecasts only 20 trading days ahead" in result.stderr


def test_a_doubtful_last_price_is_told_beside_the_forecast_in_every_format(tmp_path):
    bars = made_up_prices().bars.drop(columns="adj_close")
    bars.iloc[-1, bars.columns.get_loc("close")] *= 100
    bars.to_csv(file := tmp_path / "DEMO.csv")
    [note] = notes_on_prices(tickercast.load(file))

    assert note.message in run("forecast", file).stdout
    assert run("forecast", file, "--format", "csv").stderr.count(note.message) == 1


def test_a_forecast_imports_nothing_that_only_other_work_needs(tmp_path):
    made_up_prices().bars.to_parquet(file := tmp_path / "DEMO.parquet")
    _, modules = started("forecast", file, "--format", "csv")
    assert not modules & {"joblib", "tenacity", "filelock", "tqdm", "chardet", "tickercast.judge.totals"}


def test_output_is_utf_8_whatever_the_locale(tmp_path, monkeypatch):
    made_up_prices().bars.assign(symbol="贵州茅台").to_csv(file := tmp_path / "prices.csv")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-c", "from tickercast.cli import main; main()", "forecast", file]
    for form in ("csv", "table"):
        assert "贵州茅台" in subprocess.check_output([*command, "--format", form]).decode()
