import json
from dataclasses import replace

import numpy as np
import pytest

import tickercast
from fakes import FakeYahoo
from support import made_up_prices, run, save_csv
from tickercast.support.progress import listening

pytestmark = pytest.mark.slow

QUICK = {"epochs": 2, "units": (3, 3), "window": 5}


def with_closes(prices, closes):
    return replace(prices, bars=prices.bars.assign(close=closes, adj_close=closes))


@pytest.mark.parametrize(
    ("family", "origins", "targets", "others"),
    [
        ("gru", range(201, 251), range(202, 252), {"lstm"}),
        ("conv-lstm", range(209, 252), range(210, 253), set()),
        ("seq2seq", [232] * 20, range(233, 253), {"drift", "average"}),
    ],
)
def test_a_price_recipe_stands_beside_the_last_price_on_its_test_rows(
    family, origins, targets, others, tmp_path
):
    prices, plot = made_up_prices(253), tmp_path / "plot.png"
    options = ["--epochs", 2, "--units", "3,3", "--window", 5, "--format", "json", "--plot", plot]
    index = save_csv(made_up_prices(253, "INDEX", seed=1), tmp_path)
    report = json.loads(
        run("reproduce", family, save_csv(prices, tmp_path), "--with", index, *options).stdout
    )

    closes = prices.bars["adj_close"].to_numpy()
    errors = np.abs(closes[targets] - closes[origins])
    assert report["baseline"] == pytest.approx(
        {
            "mae": errors.mean(),
            "rmse": np.sqrt(np.mean(errors**2)),
            "mape": 100 * np.mean(errors / closes[targets]),
        }
    )
    assert report.keys() == {"family", "model", "baseline", "published", "symbols", *others}
    assert report["model"].keys() == {"mae", "rmse", "mape"}
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_users_trunk_and_the_lstm_both_learn_a_wave_that_the_last_price_lags():
    def linear(days):
        import keras

        return keras.layers.Dense(4)(days)

    wave = with_closes(made_up_prices(300), 100 + 10 * np.sin(np.arange(300)))
    errors = (
        tickercast.reproduce(linear, wave, units=(8,), window=4, rate=0.03)
        .to_frame()
        .set_index("label")["mae"]
    )
    assert max(errors["Classic linear"], errors["Classic lstm"]) < errors["Last price"] / 5


def test_the_rows_that_seq2seq_holds_out_change_none_of_its_predictions():
    prices = made_up_prices(150)
    changed = with_closes(
        replace(prices, symbol="CHANGED"), prices.bars["close"] * np.repeat([1, 1.2], [130, 20])
    )
    made = tickercast.reproduce("seq2seq", [prices, changed], **QUICK)
    before, after = (result.predictions for result in made.values())
    assert (before["actual"] != after["actual"]).all()
    assert before.drop(columns="actual").equals(after.drop(columns="actual"))
    assert made.to_dict()["model"]["mape"] == pytest.approx(
        np.mean([result.scores["model"].figures["mape"] for result in made.values()])
    )


def test_direction_finds_a_planted_signal_and_its_control_finds_nothing():
    index = made_up_prices(1500, "INDEX", seed=1)
    index = with_closes(index, np.exp(3 * index.log_closes))
    follower = with_closes(made_up_prices(1500), index.bars["close"].shift(1).bfill())
    follower, index = (prices.with_security(exchange="XNYS") for prices in (follower, index))
    made = tickercast.reproduce("direction", follower, index, units=(16, 64), epochs=60, rate=0.01).to_dict()
    assert made["model"]["accuracy"] > 75 > 2 * made["baseline"]["accuracy"]
    assert made["control"]["accuracy"] == pytest.approx(33.3, abs=8)


def test_the_product_model_is_scored_on_the_classics_test_rows_and_a_cutoff_sets_them():
    prices, index = made_up_prices(300), made_up_prices(300, "INDEX", seed=1)
    made = tickercast.reproduce("direction", prices, index, cutoff=prices.dates[249], product=True)["DEMO"]
    assert made.predictions.index.equals(prices.dates[250:])
    hits = made.predictions["product"] == made.predictions["actual"]
    assert made.scores["product"].figures == {"accuracy": pytest.approx(100 * hits.mean())}


def test_open_close_fits_quoted_prices_and_says_where_its_line_crosses():
    prices = made_up_prices(400)
    closes = 0.99 * prices.bars["open"] + 0.9
    made = tickercast.reproduce(
        "open-close", replace(prices, bars=prices.bars.assign(close=closes)), epochs=100
    )
    assert made["DEMO"].details == pytest.approx({"slope": 0.99, "intercept": 0.9})
    assert made.to_dict()["model"]["rmse"] < made.to_dict()["open"]["rmse"] / 2
    assert "crosses close = open at 90.0" in " ".join(repr(made).split())
    assert len(made.plot().axes) == 2


def test_without_prices_a_recipe_fetches_its_own_symbol_dates_and_index(tmp_path):
    with FakeYahoo() as yahoo:
        for seed, symbol in enumerate(["AAPL", "^GSPC"]):
            yahoo.serve(made_up_prices(1600, symbol, seed, start="2016-01-04"))
        result = run("reproduce", "direction", "--plot", tmp_path / "plot.svg")
    assert set(yahoo.asked) == {"AAPL", "^GSPC"}
    assert "from 2016-04-01 to 2021-03-31 (the recipe's dates)" in result.stdout
    assert "Control, random labels" in (tmp_path / "plot.svg").read_text()


def test_a_caller_hears_of_each_epoch():
    steps, epochs = [], []
    with listening(lambda *step: steps.append(step)):
        made = tickercast.reproduce(
            "open-close", made_up_prices(100), epochs=2, on_epoch=lambda *each: epochs.append(each)
        )
    (curve,) = made["DEMO"].curves
    assert steps == [("Training open-close on DEMO", done, 2) for done in range(3)]
    assert epochs == list(zip([1, 2], [2, 2], curve.losses, curve.test_losses, strict=True))


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("lstm", ["--from", "2030-01-01"], "at least 30 rows. Received: 0 of DEMO"),
        ("lstm", ["--from", "2019-01-01", "--to", "2018-01-01"], "is after the last"),
        ("conv-lstm", ["--window", 200], "at least 201 rows to train"),
        ("conv-lstm", ["--units", 8], "units"),
        ("seq2seq", ["--cutoff", "2030-01-01"], "and 20 to test"),
        ("direction", [], "needs the series ^GSPC"),
        ("direction", ["--with", "LATE.csv"], "needs LATE from 2018-01-02"),
        ("open-close", ["--cutoff", "2000-01-01"], "rows to train and to test"),
        ("open-close", ["--units", 8], "takes no --units"),
        ("open-close", ["--rate", 1e6], "diverged"),
    ],
)
def test_what_a_recipe_cannot_do_gets_a_clear_message(family, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_csv(made_up_prices(200, "LATE", start="2018-06-01"), tmp_path)
    result = run("reproduce", family, save_csv(made_up_prices(200), tmp_path), *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_open_close_refuses_a_file_of_closes_only():
    with pytest.raises(tickercast.TickercastError, match="needs opening prices"):
        tickercast.reproduce("open-close", made_up_prices(100).bars[["close"]])
