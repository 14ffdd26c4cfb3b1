from dataclasses import replace

import pandas as pd
import pytest

import tickercast
from support import made_up_prices
from tickercast.judge.baselines import BASELINES
from tickercast.judge.track_record import score_model

PRICES = made_up_prices(400, start="2020-01-02")
CLOSES = PRICES.bars["close"]


def test_the_frame_of_forecasts_is_the_saved_file_with_each_outcome(tmp_path):
    trained = replace(BASELINES["drift"], name="trained", cutoff=PRICES.dates[349])
    card = tickercast.backtest(PRICES, trained, start=PRICES.dates[300], forecasts=tmp_path / "saved.csv")
    saved, own = pd.read_csv(tmp_path / "saved.csv"), card.forecasts.query("model == 'trained'")

    assert list(own) == [*saved, "model", "actual", "in_sample"]
    numbers = saved.select_dtypes("number")
    assert own[numbers.columns].to_numpy() == pytest.approx(numbers.to_numpy())
    assert own["actual"].to_numpy() == pytest.approx(CLOSES.reindex(own["date"]).to_numpy(), nan_ok=True)
    assert own["in_sample"].equals(own["origin"] <= trained.cutoff)
    assert card.forecasts["model"].unique().tolist() == ["trained", "walk"]


def test_an_external_model_shows_just_the_levels_that_it_gave():
    last = CLOSES.shift().iloc[300:]
    table = pd.DataFrame({"q0.25": 0.99 * last, "q0.5": last, "q0.75": 1.01 * last})
    own = tickercast.backtest(PRICES, {"mine": table}).forecasts.query("model == 'mine'").dropna(axis=1)
    assert sorted(own.filter(regex="^(q|p_)")) == list(table)
    assert own[list(table)].to_numpy() == pytest.approx(table.to_numpy())


def test_a_large_backtest_keeps_its_forecasts_only_if_asked(monkeypatch):
    monkeypatch.setattr("tickercast.api.backtest.MOST_SYMBOLS_KEPT", 1)
    market = [PRICES, made_up_prices(400, "OTHER")]
    with pytest.raises(tickercast.TickercastError, match="keep_forecasts"):
        _ = tickercast.backtest(market, "walk").forecasts
    assert tickercast.backtest(market, "walk", keep_forecasts=True).forecasts["symbol"].nunique() == 2


def test_results_are_tables_in_a_notebook_and_names_stay_text():
    name = "<b>&co"
    card = tickercast.backtest(PRICES, replace(BASELINES["drift"], name=name))
    named = replace(PRICES, symbol=name)
    for result in (card, tickercast.forecast(named, "walk"), tickercast.odds(named, "+5%", model="walk")):
        html = result._repr_html_()
        assert "<td>&lt;b&gt;&amp;co</td>" in html
        assert "<b>" not in html
    assert "<th>Value at risk</th>" in card._repr_html_()


def test_a_backtest_gives_a_cards_verdicts_or_says_why_not():
    prices, changed = made_up_prices(1000, seed=1), []
    drift = replace(BASELINES["drift"], cutoff=prices.dates[249])
    others = [replace(drift, name=f"copy {number}") for number in range(8)]
    alone, among = (tickercast.backtest(prices, models) for models in (drift, [drift, *others]))
    for on_card, one, many in zip(
        score_model(drift, prices)["horizons"],
        alone.models[0]["horizons"],
        among.models[0]["horizons"],
        strict=True,
    ):
        assert one["range"] == on_card["range"]
        if many["range"]["verdict"] != on_card["range"]["verdict"]:
            changed.append(f'is "{on_card["range"]["verdict"]}" (p = {on_card["range"]["p_value"]:.2g})')
    assert changed
    assert all(any(words in note and "Holm" in note for note in among.notes) for words in changed)
    assert alone.notes == []
