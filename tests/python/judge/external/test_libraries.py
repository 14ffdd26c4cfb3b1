"""Tables that show no origin, in the forms that Chronos, AutoGluon, statsforecast, darts and sktime give."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

import tickercast
from support import made_up_prices

PRICES = made_up_prices(420, start="2020-01-02")
CLOSES = PRICES.bars["close"]
DATES, STEPS, LAST = PRICES.dates[-20:], np.arange(1, 21), CLOSES.iloc[-21]


def at(level):
    return pd.Series(LAST * np.exp(0.001 * STEPS + 0.015 * np.sqrt(STEPS) * ndtri(level)), DATES)


def quantiles(header):
    return pd.DataFrame({header(level): at(level) for level in (0.1, 0.5, 0.9)})


def intervals():
    return pd.DataFrame({("Close", 0.8, "lower"): at(0.1), ("Close", 0.8, "upper"): at(0.9)})


FORMS = {
    "Chronos": quantiles(str)
    .rename_axis("timestamp")
    .reset_index()
    .assign(id="DEMO", target_name="target", predictions=at(0.5).to_numpy()),
    "AutoGluon": pd.concat({"DEMO": quantiles(str).assign(mean=at(0.5))}, names=["item_id", "timestamp"]),
    "statsforecast": quantiles({0.1: "M-lo-80", 0.5: "M", 0.9: "M-hi-80"}.get)
    .rename_axis("ds")
    .reset_index()
    .assign(unique_id="DEMO"),
    "darts": at(0.5).rename_axis("time").to_frame("Close"),
    "darts' quantiles": quantiles("Close_q{:.3f}".format),
    "darts' samples": pd.DataFrame({f"Close_s{rank}": at((rank + 1) / 10) for rank in range(9)}),
    "sktime's quantiles": quantiles(lambda level: ("Close", level)).rename_axis(None).to_period("D"),
    "sktime's intervals": intervals().rename_axis(None),
    "sktime's panel": pd.concat({"DEMO": intervals(), "OTHER": 2 * intervals()}, names=[None, None]),
    "sktime's named panel": pd.concat({"DEMO": intervals(), "OTHER": 2 * intervals()}, names=["id", "Date"]),
}


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_many_steps_from_one_origin_are_each_scored_at_their_own_horizon(form, is_saved, tmp_path):
    table = FORMS[form]
    table.to_csv(file := tmp_path / "steps.csv")
    card = tickercast.backtest(PRICES, {"mine": file if is_saved else table})
    own = card.forecasts.query("model == 'mine'")

    assert (own["horizon"].tolist(), set(own["origin"])) == ([1, 5, 20], {PRICES.dates[-21]})
    for level in (0.5,) if form == "darts" else (0.1, 0.9):
        assert own[f"q{level}"].to_numpy() == pytest.approx(at(level).iloc[[0, 4, 19]].to_numpy())
    assert any("one origin" in note for note in card.notes)


@pytest.mark.parametrize(
    "rolling",
    [
        lambda closes: closes.shift(),
        lambda closes: closes.ewm(span=10).mean().shift(),
        lambda closes: closes.rolling(50).mean().shift(),
        lambda closes: closes,
    ],
)
@pytest.mark.parametrize("rows", [5, 30, 200])
def test_rolling_forecasts_are_not_taken_for_steps(rolling, rows):
    card = tickercast.backtest(PRICES, rolling(CLOSES).tail(rows).to_frame("Close"))
    assert [(at["horizon"], at["forecasts"]) for at in card.models[0]["horizons"]] == [(1, rows)]


def test_an_id_names_the_symbol_unless_it_numbers_the_rows():
    other = made_up_prices(420, "OTHER", 1, "2020-01-02")
    last = {one.symbol: one.bars["close"].shift().tail(50) for one in (PRICES, other)}
    table = pd.concat(last, names=["id", "date"]).rename("prediction").reset_index()
    [scores] = tickercast.backtest([PRICES, other], table).models[0]["horizons"]
    assert (scores["forecasts"], scores["median"]["vs_last"]) == (100, pytest.approx(1))
    numbered = table.head(50).assign(id=range(50))
    assert tickercast.backtest(PRICES, numbered).models[0]["horizons"][0]["forecasts"] == 50


@pytest.mark.parametrize("columns", [{}, {"horizon": 1}])
def test_a_constant_is_called_a_constant_and_never_a_late_copy(columns):
    for seed in range(12):
        prices = made_up_prices(200, seed=seed)
        table = pd.DataFrame({"ARIMA": prices.bars["close"].iloc[-31], **columns}, prices.dates[-30:])
        card = tickercast.backtest(prices, table)
        assert card.warnings == []
        assert any("It is a constant" in note for note in card.notes)


def test_a_flat_median_with_widening_intervals_is_not_called_a_constant_forecast():
    close, reach = PRICES.bars["close"].iloc[-21], 0.02 * np.sqrt(np.arange(1, 21))
    quantiles = {"0.1": close * np.exp(-reach), "0.5": close, "0.9": close * np.exp(reach)}
    card = tickercast.backtest(PRICES, pd.DataFrame(quantiles, PRICES.dates[-20:]))
    assert any("Its median is a constant" in note for note in card.notes)


def test_actual_values_alone_are_no_forecast():
    with pytest.raises(tickercast.TickercastError, match="column of forecasts"):
        tickercast.backtest(PRICES, CLOSES.to_frame("actual"))
