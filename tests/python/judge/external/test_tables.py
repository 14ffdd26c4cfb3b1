"""Tables of forecasts as each tool writes them, and as people save them."""

import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import TickercastError
from tickercast.judge.external.columns import forecast_columns

PRICES = made_up_prices(420, start="2020-01-02")
CLOSES = PRICES.bars["close"]
FIRST = 300


def guesses(closes=CLOSES, ahead=1):
    """A tutorial's forecast: an average of the last closes, dated by the day predicted."""
    return closes.ewm(alpha=0.5).mean().shift(ahead).iloc[FIRST:].rename("prediction")


def judged(table, prices=PRICES, **options):
    return tickercast.backtest(prices, table, **options)


def first_scores(table, prices=PRICES, **options):
    return judged(table, prices, **options).models[0]["horizons"][0]


def error_of(said, closes=CLOSES):
    return (said - closes).abs().mean()


def words(card):
    return " ".join(repr(card).split())


def windows(prices=PRICES, days=7, every=3):
    """The columns that statsforecast and neuralforecast start with, and the last price."""
    closes, dates = prices.bars["close"].to_numpy(), prices.dates
    rows = [
        (prices.symbol, dates[row + day], dates[row], closes[row + day], closes[row], day)
        for row in range(FIRST, len(prices) - days, every)
        for day in range(1, days + 1)
    ]
    table = pd.DataFrame(rows, columns=["unique_id", "ds", "cutoff", "y", "last", "day"])
    last, day = table.pop("last"), table.pop("day")
    return table, lambda level: last * np.exp(0.015 * np.sqrt(day) * ndtri(level))


@pytest.mark.parametrize("model", ["drift", "pretrained"])
def test_our_own_file_scores_as_the_model_that_wrote_it(tmp_path, model):
    market, file = [PRICES, made_up_prices(400, "OTHER", 1, "2020-03-02")], tmp_path / "ours.csv"
    [written, *_] = judged(model, market, forecasts=file, start="2020-10-01", horizons=[1, 5, 12]).models
    card = judged(file, market)

    assert [each["model"] for each in card.models] == ["ours.csv", "pretrained", "walk"]
    for theirs, ours in zip(card.models[0]["horizons"], written["horizons"], strict=True):
        expected = pd.json_normalize(ours).iloc[0].drop(["range.calibration", "odds.confusion"])
        expected = expected[~expected.index.str.match("touch|big_days")]
        found = pd.json_normalize(theirs).iloc[0][expected.index]
        assert found.to_dict() == pytest.approx(expected.to_dict(), rel=1e-4)
    assert card.warnings == []


def test_a_classifiers_file_is_scored_on_its_odds():
    table = pd.DataFrame({"origin": PRICES.dates[FIRST:], "horizon": 1, "q0.5": np.nan})
    scores = first_scores(table.assign(p_down=0.25, p_flat=0.5, p_up=0.25))
    flat = (CLOSES.pct_change().iloc[FIRST + 1 :].abs() <= 0.01).mean()
    assert (scores["median"], scores["odds"]["accuracy"]) == (None, pytest.approx(flat))


def test_a_point_forecast_gets_only_the_scores_that_apply_in_every_format(tmp_path):
    guesses().to_csv(file := tmp_path / "lstm.csv")
    command = ["backtest", save_csv(PRICES, tmp_path), "--model", file]
    own, pretrained, walk = json.loads(run(*command, "--format", "json").stdout)["models"]
    as_csv = run(*command, "--format", "csv", "--plot", tmp_path / "chart.svg")

    [scores] = own["horizons"]
    assert (own["model"], scores["horizon"], scores["range"], scores["odds"]) == ("lstm.csv", 1, None, None)
    assert scores["median"]["mae"] == pytest.approx(error_of(guesses()))
    assert scores["median"]["last_mae"] == pytest.approx(CLOSES.diff().iloc[FIRST:].abs().mean())
    moves, said = CLOSES.pct_change().iloc[FIRST:], guesses() - CLOSES.shift().iloc[FIRST:]
    assert scores["direction"]["accuracy"] == pytest.approx((moves * said > 0)[moves.abs() > 0.01].mean())
    assert {(one["from"], one["horizons"][0]["forecasts"]) for one in (own, pretrained, walk)} == {
        (str(PRICES.dates[FIRST - 1].date()), len(guesses()))
    }
    assert pd.read_csv(io.StringIO(as_csv.stdout))["illusions"][0] == "late"
    assert re.search("(?s)drawn late.*--horizon.*can't know what an outside model saw", as_csv.stderr)
    assert "lstm.csv on DEMO" in (tmp_path / "chart.svg").read_text()


def test_one_horizon_says_how_far_ahead_plain_predictions_were_made():
    scores = first_scores(CLOSES.shift(5).iloc[FIRST:], horizons=5)
    assert (scores["horizon"], scores["median"]["vs_last"]) == (5, pytest.approx(1))


def test_the_pretrained_models_cutoff_takes_no_verdict_from_older_forecasts():
    old = made_up_prices(420, start="2015-01-02")
    card = judged(guesses(old.bars["close"]), old)
    own, pretrained, _ = card.models

    assert own["horizons"][0]["median"]["verdict"] in ("worse", "no different")
    assert pretrained["in_sample"]
    assert "verdict" not in pretrained["horizons"][0]["range"]
    assert "so its scores here flatter it" in words(card)


def test_prophets_calendar_days_become_trading_days():
    rows = [
        (day, last, last * 0.97, last * 1.03, CLOSES.get(day), cutoff)
        for cutoff in pd.date_range(PRICES.dates[FIRST], periods=28, freq="4D")
        for last in [CLOSES[:cutoff].iloc[-1]]
        for day in pd.date_range(cutoff, periods=31)[1:]
    ]
    table = pd.DataFrame(rows, columns=["ds", "yhat", "yhat_lower", "yhat_upper", "y", "cutoff"])
    card = judged(table.assign(horizon=table["ds"] - table["cutoff"]))

    day, week, month = card.models[0]["horizons"]
    assert [(at["horizon"], at["forecasts"]) for at in (day, week, month)] == [(1, 28), (5, 28), (20, 28)]
    assert month["median"]["vs_last"] == pytest.approx(1)
    fifth = table.dropna().groupby("cutoff").nth(4)
    held = fifth["y"].between(fifth["yhat_lower"], fifth["yhat_upper"]).mean()
    assert (week["range"]["coverage"], week["odds"]) == ({"80": pytest.approx(held)}, None)
    assert f"{table['y'].isna().sum()} for days with no price" in words(card)
    assert card.warnings == []


def test_a_cutoff_at_noon_on_a_sunday_moves_no_other_cutoff():
    cutoffs = pd.to_datetime(["2021-03-07 12:00", "2021-03-16 12:00"])
    table = pd.DataFrame({"ds": pd.to_datetime(["2021-03-08", "2021-03-17"]), "cutoff": cutoffs})
    scores = first_scores(table.assign(yhat=CLOSES.asof(cutoffs).to_numpy()))
    assert (scores["horizon"], scores["forecasts"], scores["median"]["vs_last"]) == (1, 2, pytest.approx(1))


def test_of_prophets_many_columns_only_yhat_is_the_forecast():
    said = guesses().rename_axis("ds")
    parts = {"trend": said * 0.9, "trend_lower": said * 0.8, "trend_upper": said, "weekly": said * 0}
    card = judged(pd.DataFrame(parts | {"yhat_lower": said - 3, "yhat_upper": said + 3, "yhat": said}))
    assert [each["model"] for each in card.models] == ["yhat", "pretrained", "walk"]


@pytest.mark.parametrize(
    ("ends", "levels"),
    [
        ("lower_90 upper_90", [0.05, 0.95]),
        ("lower_5 upper_95", [0.05, 0.95]),
        ("ci_lower_0.025 ci_upper_0.975", [0.025, 0.975]),
        ("M-lo-20 M-lo-80 M-hi-20 M-hi-80", [0.4, 0.1, 0.6, 0.9]),
        ("M-lo-97.5 M-hi-97.5 M-mu-1 M-std-1", [0.0125, 0.9875]),
    ],
)
def test_an_intervals_ends_state_its_width_or_their_own_levels(ends, levels):
    headers = ["M", *ends.split()]
    parts = {"point": 0} | {level: place for place, level in enumerate(levels, 1)}
    assert forecast_columns(headers, range(len(headers))).models == {"M": parts}


def test_a_forecast_of_another_price_is_not_scored_against_the_close():
    table = PRICES.bars[["open", "high", "close"]].shift().add_prefix("Predicted ")
    card = tickercast.backtest(PRICES, table)
    assert [each["model"] for each in card.models] == ["Predicted close", "pretrained", "walk"]
    assert "not taken for forecasts: Predicted open, Predicted high" in " ".join(card.notes)
    with pytest.raises(tickercast.TickercastError, match="forecasts of the close"):
        tickercast.backtest(PRICES, table[["Predicted open"]])


def test_a_row_with_part_of_a_forecast_is_left_out_and_counted():
    last = PRICES.bars["close"].shift()
    table = pd.DataFrame({"prediction": last, "lower_90": 0.97 * last, "upper_90": 1.03 * last.iloc[:-2]})
    assert "Left out for an empty cell: 2 rows." in " ".join(tickercast.backtest(PRICES, table).notes)


def test_nixtlas_tables_hold_several_models_and_symbols(tmp_path):
    market, tables = [PRICES, made_up_prices(420, "OTHER", 1, "2020-01-02")], []
    for prices in market:
        table, at = windows(prices)
        naive = {"Naive": at(0.5), "Naive-lo-95": at(0.025), "Naive-hi-95": at(0.975), "LSTM": 1.01 * at(0.5)}
        quantiles = {"-median": 0.5, "-lo-80.0": 0.1, "-lo-50.0": 0.25, "-hi-50.0": 0.75, "-hi-80.0": 0.9}
        tables.append(table.assign(**naive, **{f"NHITS{end}": at(level) for end, level in quantiles.items()}))
    (table := pd.concat(tables)).to_csv(file := tmp_path / "cv.csv")
    card = judged(file, [*market, made_up_prices(420, "THIRD")])

    naive, lstm, nhits = (each["horizons"][1] for each in card.models[:3])
    assert [each["model"] for each in card.models[:3]] == ["cv.csv:Naive", "cv.csv:LSTM", "cv.csv:NHITS"]
    fifth = table.groupby(["unique_id", "cutoff"]).nth(4)
    held = fifth["y"].between(fifth["Naive-lo-95"], fifth["Naive-hi-95"]).mean()
    assert (naive["horizon"], naive["forecasts"]) == (5, len(fifth))
    assert (naive["range"]["coverage"], lstm["range"]) == ({"95": pytest.approx(held)}, None)
    assert (list(nhits["range"]["coverage"]), naive["odds"], bool(nhits["odds"])) == (
        ["50", "80"],
        None,
        True,
    )
    assert (card.skipped, "want of forecasts: THIRD" in words(card)) == ({}, True)
    assert len(card.plot().axes) == 12


@pytest.mark.parametrize(
    "headers",
    [
        ("q0.1", "q0.5", "q0.9"),
        ("0.1", "0.5", "0.9"),
        ("p10", "p50", "p90"),
        ("M_ql0.1", "M_ql0.5", "M_ql0.9"),
        ("Lo 80", "Point Forecast", "Hi 80"),
        ("ci_lower_80", "prediction", "ci_upper_80"),
    ],
)
def test_the_walks_own_interval_ties_with_the_walk_however_it_is_named(headers):
    spread = np.log(CLOSES).diff().rolling(250).std()
    edges = [(CLOSES * np.exp(spread * ndtri(level))).shift().iloc[FIRST:] for level in (0.1, 0.5, 0.9)]
    assert first_scores(pd.concat(edges, axis=1, keys=headers))["range"]["vs_walk"] == pytest.approx(1)


def test_an_interval_that_is_too_narrow_is_called_so_and_one_without_a_level_is_not_scored():
    said = guesses().to_frame().assign(lower=guesses() - 0.2, upper=guesses() + 0.2)
    assert "states no level" in words(judged(said))
    named = said.rename(columns={"lower": "lower_95", "upper": "upper_95"})
    assert "Its 95% range 1 day ahead is too narrow" in words(judged(named))


def test_a_long_table_names_its_models_and_all_are_scored_on_the_days_that_they_share():
    parts = [guesses().to_frame().assign(model="a"), guesses().iloc[20:].to_frame().assign(model="b")]
    card = judged({"mine": pd.concat(parts)})
    assert [each["model"] for each in card.models[:2]] == ["mine:a", "mine:b"]
    assert {each["horizons"][0]["forecasts"] for each in card.models} == {len(parts[1])}


@pytest.mark.parametrize(
    "write",
    [
        lambda said, file: said.to_csv(file, sep=";", decimal=",", date_format="%d.%m.%Y"),
        lambda said, file: said.iloc[::-1].to_csv(file, sep="\t", encoding="utf-16", date_format="%m/%d/%Y"),
        lambda said, file: said.rename_axis(None).rename("Predicted Close").to_csv(file),
        lambda said, file: said.reset_index().assign(Close=CLOSES.to_numpy()[FIRST:], rsi=50).to_csv(file),
        lambda said, file: file.write_text(f"My results\n\n{said.to_csv()}\nTotal,9000\nSource: me\n"),
        lambda said, file: said.map("[{}]".format).to_csv(file),
        lambda said, file: said.reindex(PRICES.dates).tz_localize("America/New_York").to_csv(file),
        lambda said, file: pd.concat([said, said.head(3)]).to_frame().to_parquet(file),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_scores(tmp_path, write):
    write(guesses(), file := tmp_path / "saved.csv")
    assert first_scores(file)["median"]["mae"] == pytest.approx(error_of(guesses()))


def with_events(dividend=0.02, split=4):
    """Quoted closes with a dividend and a split among the days that are forecast."""
    rows = np.arange(len(PRICES))
    scale = (1 + dividend * (rows < 340)) * (1 + dividend * (rows < 410)) * np.where(rows < 380, split, 1)
    bars = PRICES.bars.copy()
    bars[["open", "high", "low", "close"]] = bars[["open", "high", "low", "close"]].mul(scale, axis=0)
    return replace(PRICES, bars=bars)


@pytest.mark.parametrize("with_actuals", [False, True])
@pytest.mark.parametrize(
    "given",
    [with_events().bars["close"], CLOSES, with_events(split=1).bars["close"], np.log(CLOSES)],
    ids=["quoted", "adjusted", "for splits alone", "logs"],
)
def test_the_last_price_is_no_change_on_whichever_prices_the_model_saw(given, with_actuals):
    table = pd.DataFrame({"prediction": given.shift()} | ({"actual": given} if with_actuals else {}))
    assert first_scores(table.iloc[FIRST:], with_events())["median"]["vs_last"] == pytest.approx(1)


@pytest.mark.parametrize(
    "form",
    [
        lambda prices: (prices - CLOSES.min()) / np.ptp(CLOSES),
        lambda prices: (prices - CLOSES.mean()) / CLOSES.std(),
        lambda prices: prices * 7,
        lambda prices: np.log1p(prices),
        lambda prices: np.log(prices / CLOSES.shift()),
        lambda prices: 100 * (prices / CLOSES.shift() - 1),
    ],
    ids=["0..1", "standardised", "before a split", "log1p", "log returns", "percent"],
)
def test_actual_values_show_how_to_turn_forecasts_back_into_prices(form):
    table = pd.DataFrame({"actual": form(CLOSES), "prediction": form(guesses())}).dropna()
    assert first_scores(table)["median"]["mae"] == pytest.approx(error_of(guesses()))


def test_returns_are_scored_if_their_header_says_so():
    returns = (guesses() / CLOSES.shift() - 1).dropna().to_frame("predicted_return")
    assert first_scores(returns.join(CLOSES))["median"]["mae"] == pytest.approx(error_of(guesses()))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ((guesses() - CLOSES.min()) / np.ptp(CLOSES), "look like prices scaled to 0..1"),
        ((guesses() - guesses().mean()) / guesses().std(), "look like standardised prices"),
        ((guesses() / CLOSES.shift() - 1).dropna(), "look like returns"),
        ((100 * (guesses() / CLOSES.shift() - 1)).dropna().to_frame("pred_return"), "like percentages"),
        (1 * (guesses().diff() > 0), "calls of up or down"),
        (guesses() * 4, "the other side of a split"),
        (guesses() * np.where(np.arange(len(guesses())) < 30, 2, 1), "looks like a split"),
        (guesses().to_frame().assign(actual=CLOSES.shift(-1)), "next trading day's closes"),
        (guesses().to_frame().assign(y=CLOSES.to_numpy()[:120]), "are not those of DEMO"),
        (pd.concat([guesses(), guesses() + 1]), "two different forecasts"),
        (guesses().shift(2000, "D"), "no forecast that the prices of DEMO can check"),
        (PRICES.bars, "needs a column of forecasts"),
        (guesses().to_frame().reset_index(drop=True), "a column of dates"),
        (pd.DataFrame({"ds": [1, 2], "LSTM": [100.0, 101]}), "row 1: ds must be a date"),
        (guesses().astype(str).mask(lambda said: said.index.day == 9, "oops"), "prediction must be a number"),
        (guesses().to_frame().assign(horizon=0), "horizon must be a whole number"),
        (pd.concat(guesses().to_frame().assign(symbol=one) for one in "AB"), "forecasts of A, B"),
        ([guesses().head(30), guesses().tail(30)], "no day in common"),
        ("missing.csv", "missing.csv can't be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_scored_is_told_what_it_looks_like(table, message):
    with pytest.raises(TickercastError, match=message):
        judged(table)


def test_a_table_is_never_overwritten_or_saved_as_quantiles(tmp_path):
    guesses().to_csv(file := tmp_path / "lstm.csv")
    with pytest.raises(TickercastError, match="would overwrite"):
        judged(["drift", file], forecasts=file)
    with pytest.raises(TickercastError, match="Name another model first"):
        judged(file, forecasts=tmp_path / "out.csv")
