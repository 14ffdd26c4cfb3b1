import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.forecasts.forecast import ODDS_COLUMNS, QUANTILE_COLUMNS
from tickercast.judge.baselines import BASELINES, Baseline, walk
from tickercast.support.home import shipped
from tickercast.support.progress import listening


@pytest.fixture
def file(tmp_path):
    return save_csv(made_up_prices(800), tmp_path)


def words(text):
    return " ".join(text.split())


def test_the_table_says_when_no_change_beats_the_model(file):
    output = words(run("backtest", file, "--model", "average", "--model", "garch").stdout)
    assert "549 forecasts of 1 symbol, made from 2018-12-18" in output
    assert "÷ walk ÷ garch In 50% In 80% In 90% Verdict" in output
    assert "Its 90% range 1 day ahead is too narrow" in output.partition("average:")[2].partition("garch:")[0]


def test_json_csv_and_the_plot_show_the_same_backtest(file, tmp_path):
    arguments = (
        "backtest",
        file,
        "--model",
        "drift",
        "--from",
        "2019-01-01",
        "--to",
        "2019-12-31",
        "--step",
        2,
    )
    result = json.loads(run(*arguments, "--format", "json", "--plot", tmp_path / "chart.svg").stdout)
    table = pd.read_csv(io.StringIO(run(*arguments, "--format", "csv").stdout))
    drift = result["models"][0]
    assert (drift["from"], drift["to"], drift["horizons"][2]["forecasts"]) == (
        "2019-01-01",
        "2019-12-31",
        131,
    )
    assert table["model"].tolist() == ["drift"] * 3 + ["walk"] * 3
    assert (
        table["range_vs_walk"][2]
        == drift["horizons"][2]["range"]["vs_walk"]
        == result["by_symbol"][4]["vs_walk"]
    )
    assert "drift on DEMO" in (tmp_path / "chart.svg").read_text()


def test_the_forecasts_file_has_every_origin_and_equals_a_forecast_made_that_day(file, tmp_path):
    other, out = save_csv(made_up_prices(800, "OTHER", seed=1), tmp_path), tmp_path / "out.csv"
    run("backtest", file, other, "--model", "drift", "--from", "2021-01-04", "--forecasts", out)
    saved = pd.read_csv(out)
    assert list(saved) == [
        "symbol",
        "origin",
        "horizon",
        "date",
        "origin_close",
        *ODDS_COLUMNS,
        *QUANTILE_COLUMNS,
    ]
    assert saved.groupby(["symbol", "horizon"]).size().tolist() == [16] * 6
    that_day = run("forecast", other, "--model", "drift", "--as-of", "2021-01-05", "--format", "csv")
    expected = pd.read_csv(io.StringIO(that_day.stdout)).query("horizon in (1, 5, 20)")
    found = saved.query("symbol == 'OTHER' and origin == '2021-01-05'")
    assert found[QUANTILE_COLUMNS].to_numpy() == pytest.approx(expected[QUANTILE_COLUMNS].to_numpy())


def test_an_interrupted_backtest_leaves_the_earlier_forecasts_file(tmp_path):
    def interrupt(label, done, total):
        if done == 2:
            raise KeyboardInterrupt

    out = tmp_path / "out" / "forecasts.csv"
    out.parent.mkdir()
    out.write_text("earlier")
    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        tickercast.backtest([made_up_prices(100, name) for name in "ABC"], "walk", forecasts=out)
    assert [each.read_text() for each in out.parent.iterdir()] == ["earlier"]


def test_dates_that_any_model_saw_are_marked_and_kept_out_of_every_verdict():
    prices = made_up_prices(800)
    trained = replace(BASELINES["drift"], name="trained", cutoff=prices.dates[599])
    card = tickercast.backtest(prices, [trained, "average"], start=prices.dates[500])
    assert card.models == tickercast.backtest(prices, [trained, "average"]).models
    assert {model["from"] for model in card.models} == {str(prices.dates[600].date())}
    marked = card.to_frame().query("in_sample")
    assert (marked["forecasts"] == 100).all()
    assert marked["range_verdict"].isna().all()
    assert "In-sample: 100 forecasts" in repr(card)


def test_a_file_that_ends_before_the_cutoff_gets_scores_but_no_verdict():
    trained = replace(BASELINES["drift"], cutoff=pd.Timestamp("2030-01-01"))
    card = tickercast.backtest(made_up_prices(), trained)
    assert card.models[0]["horizons"] == []
    assert "too little data" in words(repr(card))
    assert card.plot().axes[1].get_title("left") == "Coverage, in-sample"


def test_a_symbol_that_cannot_be_scored_is_named_and_the_rest_go_on(file, tmp_path):
    result = run("backtest", save_csv(made_up_prices(20, "SHORT"), tmp_path), file, "--model", "walk")
    assert result.exit_code == 1
    assert "SHORT needs at least 31 days" in result.stderr
    assert "of 1 symbol" in result.stdout


@pytest.mark.parametrize("rows", [31, 300])
def test_a_price_that_never_moves_gets_a_scorecard(rows):
    prices = made_up_prices(rows)
    card = tickercast.backtest(replace(prices, bars=prices.bars * 0 + 5), list(BASELINES))
    assert card.models[1]["horizons"][0]["range"]["vs_walk"] is None
    assert "nan" not in (repr(card) + json.dumps(card.to_dict())).lower()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "2031-01-01"], "nothing to score in that period"),
        (["--from", "2020-01-01", "--to", "2019-01-01"], "nothing to score in that period"),
        (["--step", "0"], "--step must be a whole number"),
        (["--cost", "10"], "0.001 is 0.1%"),
        (["--cutoff", "2019-01-01"], "--from sets where fitting stops"),
        (["--model", "oracle"], "no model called 'oracle'"),
        (["--model", "lstm", "--refit", "0"], "no model lstm for DEMO"),
    ],
)
def test_a_bad_choice_gets_a_message_that_says_what_to_do(file, options, message):
    result = run("backtest", file, "--model", "walk", *options)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_forecast_that_is_not_a_number_is_never_scored():
    broken = Baseline(
        "broken",
        lambda closes, rows, days: np.where(rows[:, None, None] == 400, np.nan, walk(closes, rows, days)),
    )
    with pytest.raises(tickercast.TickercastError, match="not a number for DEMO on 2019-07-16"):
        tickercast.backtest(made_up_prices(), broken)


@pytest.mark.slow
def test_a_users_trunk_and_a_classifier_are_refitted_and_timed_side_by_side():
    import keras

    def tiny(days):
        return keras.layers.Dense(4)(keras.layers.Flatten()(days))

    prices, index = made_up_prices(700), made_up_prices(700, "INDEX", seed=1)
    card = tickercast.backtest(prices, [tiny, "direction"], extras=index, refit=120, epochs=1)
    own, classifier = card.models[:2]
    assert (own["model"], own["cutoff"], own["horizons"][0]["forecasts"]) == ("tiny", None, 232)
    assert [(scores["horizon"], scores["range"]) for scores in classifier["horizons"]] == [(1, None)]
    assert min(own["seconds"], classifier["seconds"]) > 0
    assert "direction (trained in" in repr(card)
    assert len(card.plot().axes) == 9  # three each, for those two and the pretrained model


@pytest.mark.slow
def test_the_ratios_agree_with_an_independent_scorer(market_data, tmp_path):
    panel = pd.read_parquet(market_data / "panel" / "us-etfs.parquet")
    prices, out = tmp_path / "prices.parquet", tmp_path / "forecasts.csv"
    panel[panel["symbol"].isin(panel["symbol"].value_counts().sort_index().nlargest(4).index)].to_parquet(
        prices
    )
    card = tickercast.backtest(prices, ["drift", "garch"], start="2021-01-01", step=5, forecasts=out)
    command = [sys.executable, market_data.parent / "tools" / "score.py", out, prices, "--json"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for scores in card.models[0]["horizons"]:
        ranges = scores["range"]
        ours = [ranges["vs_walk"], ranges["vs_garch"], ranges["coverage"]["90"], scores["median"]["vs_last"]]
        expected = [
            theirs[str(scores["horizon"])][name] for name in ("vs_walk", "vs_garch", "cover90", "mae_vs_last")
        ]
        assert ours == pytest.approx(expected, abs=0.005)


@pytest.mark.slow
def test_a_model_folder_is_judged_as_it_is_and_the_exported_walk_is_the_baseline(file):
    card = tickercast.backtest(file, shipped("models") / "walk", start="2018-01-01", step=3)
    for scores in card.models[0]["horizons"]:
        assert scores["range"]["vs_walk"] == pytest.approx(1, abs=1e-5)
        assert scores["range"]["verdict"] == "no different"


@pytest.mark.slow
def test_a_stored_version_is_judged_after_its_cutoff_with_no_refit(file):
    run("train", "gru", file, "--epochs", 1, "--units", 4, "--cutoff", "2020-06-30")
    card = tickercast.backtest(file, ["gru@1", "gru"], refit=0)
    by_number, current = card.models[:2]
    assert (by_number["cutoff"], by_number["from"]) == ("2020-06-30", "2020-07-01")
    assert by_number["horizons"] == current["horizons"]
    assert by_number["seconds"] > 0


def test_workers_give_the_same_scorecard_and_file_as_one_process(tmp_path):
    market = [made_up_prices(200 + 20 * seed, f"S{seed}", seed) for seed in range(5)]
    alone = tickercast.backtest(market, "garch", forecasts=tmp_path / "alone.csv", n_jobs=1)
    shared = tickercast.backtest(market, "garch", forecasts=tmp_path / "shared.csv", n_jobs=2)
    assert shared.to_dict() == alone.to_dict()
    assert (tmp_path / "shared.csv").read_text() == (tmp_path / "alone.csv").read_text()


def steady_riser(rows=600):
    """It gains a sure amount each day, which a month's range around the last price never reaches."""
    prices = made_up_prices(rows)
    close = 100 * np.exp(np.cumsum(1e-4 * (1 + np.random.default_rng(0).normal(size=rows))))
    return replace(
        prices, bars=prices.bars.assign(open=close, high=close, low=close, close=close, adj_close=close)
    )


def test_a_band_that_fails_at_any_horizon_is_the_verdict_and_comes_first():
    def blind_after_a_day(closes, rows, days):
        return walk(closes, rows, days) + 1e-4

    card = tickercast.backtest(steady_riser(), Baseline("steady", blind_after_a_day))

    day, _, month = (scores["range"] for scores in card.models[0]["horizons"])
    assert (day["verdict"], month["verdict"], month["failed_band"]) == ("better", "too narrow", 90)
    assert month["vs_walk"] < 1
    assert "steady: Its 90% range 20 days ahead is too narrow" in words(repr(card))


def test_the_horizons_asked_for_are_scored_and_written(file, tmp_path):
    out = tmp_path / "out.csv"
    options = ["--horizon", 250, "--horizon", 45, "--step", 20, "--forecasts", out, "--format", "json"]
    card = json.loads(run("backtest", file, "--model", "garch", *options).stdout)["models"][0]

    assert [(at["horizon"], at["range"]["origins"]) for at in card["horizons"]] == [(45, 9), (250, 2)]
    assert set(pd.read_csv(out)["horizon"]) == {45, 250}


def test_with_too_few_periods_the_models_record_over_all_symbols_follows(tmp_path):
    said = words(run("backtest", save_csv(made_up_prices(200, start="2021-01-04"), tmp_path)).stdout)
    record = registry.pretrained().card["scorecard"]
    assert re.search(r"\b8 periods[^.]*\b20\.", said)
    assert f"Over {record['symbols']:,} symbols" in said


@dataclass
class Monthly:
    """The walk, for 20 days, which calls every Monday big."""

    name = "monthly"
    cutoff = None

    def predict(self, prices, origins):
        made = BASELINES["walk"].predict(prices, origins)
        multipliers = np.where((origins[:, None] + np.arange(1, 21)) % 5 == 4, 3.0, 1.0)
        return replace(made, multipliers=multipliers, sigmas=0.01 * multipliers)


def test_a_model_is_scored_as_far_as_it_reaches_and_says_so():
    card = tickercast.backtest(made_up_prices(), Monthly(), horizons=[5, 60])
    assert [[at["horizon"] for at in model["horizons"]] for model in card.models] == [[5], [5, 60]]
    assert "monthly forecasts only 20 trading days ahead" in repr(card)
    with pytest.raises(tickercast.TickercastError, match="only 20 trading days"):
        tickercast.backtest(made_up_prices(), Monthly(), horizons=60)


def test_the_days_called_big_are_scored_beside_the_others():
    prices = made_up_prices(400)
    returns = np.where(prices.dates.day_of_week == 0, 0.03, 0.005) * (-1) ** np.arange(400)
    prices.bars.iloc[:, :5] = np.exp(returns.cumsum())[:, None].repeat(5, axis=1)

    card = tickercast.backtest(prices, Monthly())

    assert card.models[0]["horizons"][0]["big_days"] == {"called": 40, "right": 1, "others_big": 0}
    assert "monthly 40 100% (0%)" in words(repr(card))


@pytest.mark.parametrize(
    "options",
    [{"step": 1.5}, {"step": 10**20}, {"refit": -1}, {"horizons": [5, 0]}, {"cost": "low"}],
    ids=str,
)
def test_a_bad_number_gets_a_message(options):
    with pytest.raises(tickercast.TickercastError, match=f"`{next(iter(options))}` must be"):
        tickercast.backtest(made_up_prices(), "walk", **options)


@pytest.mark.parametrize("role", ["prices", "a link to them", "--with", "--earnings", "a model's file"])
def test_the_forecasts_file_never_overwrites_an_input(file, tmp_path, role):
    out, options = file, []
    if role == "a link to them":
        (out := tmp_path / "link.csv").symlink_to(file)
    elif role == "--with":
        options = [role, out := save_csv(made_up_prices(800, "INDEX"), tmp_path)]
    elif role == "--earnings":
        (out := tmp_path / "dates.csv").write_text("symbol,date\nDEMO,2020-02-03\n")
        options = [role, out]
    elif role == "a model's file":
        out = shutil.copytree(shipped("models") / "walk", tmp_path / "model") / "card.json"
        options = ["--model", out.parent]
    before = out.read_bytes()

    result = run("backtest", file, "--model", "walk", *options, "--forecasts", out)

    assert (result.exit_code, out.read_bytes()) == (1, before)
    assert "--forecasts would overwrite" in result.stderr


def test_another_file_in_the_way_is_kept_and_earlier_forecasts_are_not(file, tmp_path):
    other = save_csv(made_up_prices(100, "OTHER"), tmp_path)
    before = other.read_bytes()

    first, second = (run("backtest", file, "--model", "walk", "--forecasts", other) for _ in range(2))

    assert ("kept as" in first.stderr, "kept as" in second.stderr) == (True, False)
    assert [copy.read_bytes() for copy in tmp_path.glob("*.bak*")] == [before]
