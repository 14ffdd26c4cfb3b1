import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import TickercastError, registry
from tickercast.judge.track_record import score_model
from tickercast.prices.prices import ExtraSeries
from tickercast.settings import Settings
from tickercast.support.progress import listening
from tickercast.training.fitting import fit

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_converter")]
SMALL = {"units": (8,), "window": 5, "epochs": 3}


def small_trunk(days):
    import keras

    return keras.layers.Dense(8, activation="tanh")(days[:, -1])


def direction_of(network, prices):
    return score_model(network, prices)["horizons"][0]["direction"]


def weights_of(version):
    from tickercast.networks.network import load_model

    model = load_model((version.folder / "model.keras").read_bytes())
    return np.concatenate([np.ravel(weights) for weights in model.get_weights()])


@pytest.mark.parametrize(("echo", "found"), [(-0.4, True), (0.0, False)])
def test_conv_lstm_finds_a_signal_that_is_too_old_for_its_shortcut_and_invents_none(echo, found):
    """tests/browser/models plants a signal for every family."""
    prices = made_up_prices(2600, start="2010-01-04")
    returns = lfilter([1], [1, 0, -echo], np.diff(prices.log_closes, prepend=prices.log_closes[0]))
    prices = tickercast.load(pd.DataFrame({"close": 100 * np.exp(returns.cumsum())}, prices.dates))
    network = fit("conv-lstm", prices.head(2000), Settings(units=(12, 12), window=8, rate=0.005))
    assert (direction_of(network, prices)["verdict"] == "better") == found


@pytest.mark.parametrize(("calendar", "found"), [("XNYS", True), ("XTKS", False)])
def test_a_series_that_tells_tomorrow_counts_on_its_own_date_only_from_the_same_exchange(calendar, found):
    prices = made_up_prices(2000).with_security(exchange="XNYS")
    hint = np.append(np.diff(prices.log_closes), 0) + np.random.default_rng(1).normal(0, 0.02, 2000)
    series = ExtraSeries("HINT", pd.DataFrame({"value": hint, "volume": np.nan}, prices.dates), calendar)
    series = replace(series, is_prices=True)
    network = fit("gru", prices.head(1500), Settings(**SMALL, rate=0.02), [series])
    assert (direction_of(network, prices)["verdict"] == "better") == found


def test_an_untrained_network_is_the_volatility_filter():
    prices = made_up_prices(1500)
    returns = np.diff(prices.log_closes)[-1000:]
    variance = long_run = np.average(returns**2, weights=2 ** (np.arange(1000) / 250))
    for move in returns:
        variance = 0.03 * long_run + (0.04 + 0.06 * (move < 0)) * move**2 + 0.9 * variance
    from tickercast.networks.network import Network
    from tickercast.training.family_setup import FamilySetup

    model = FamilySetup.of("lstm", Settings(**SMALL)).trainer(0).model
    tomorrow = Network("lstm", model, None).predict(prices, np.array([1499])).quantiles[0, 0]
    assert tomorrow[-1] == pytest.approx(3.7469 / np.sqrt(2) * np.sqrt(variance), rel=1e-3)


def test_no_training_example_sees_a_held_out_row():
    from tickercast.training.examples import split
    from tickercast.training.family_setup import FamilySetup

    prices, trainer = made_up_prices(), FamilySetup.of("lstm", Settings(**SMALL)).trainer(0)
    rows = split(prices)[0]
    whole, cut = (trainer.examples(known, (), rows) for known in (prices, prices.head(rows.stop)))
    assert all(map(np.array_equal, whole, cut))


def test_the_seed_decides_the_model_and_rows_after_the_cutoff_do_not():
    prices = made_up_prices(momentum=0.5)
    changed = replace(prices, bars=pd.concat([prices.bars[:480], made_up_prices(seed=9).bars[480:]]))
    first, again, other = (
        tickercast.train("lstm", rows, **SMALL, seed=seed)["DEMO"]
        for rows, seed in [(prices, 0), (changed, 0), (prices, 1)]
    )
    assert first.card["cutoff"] == str(prices.dates[479].date())
    assert np.array_equal(weights_of(first), weights_of(again))
    assert not np.array_equal(weights_of(first), weights_of(other))


def test_ctrl_c_keeps_the_earlier_model_and_the_next_run_goes_on_to_the_same_one(tmp_path):
    file, epochs = save_csv(made_up_prices(momentum=0.5), tmp_path), []
    whole = tickercast.train("lstm", file, **SMALL)

    def interrupt(label, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with listening(interrupt):
        result = run("train", "lstm", file, "--units", 8, "--window", 5, "--epochs", 3)
    assert result.exit_code == 130
    assert "keeps its earlier model" in result.stderr
    assert registry.versions() == [whole["DEMO"]]
    resumed = tickercast.train("lstm", file, **SMALL, on_epoch=lambda epoch, *_: epochs.append(epoch))
    assert epochs == [3]
    assert np.array_equal(weights_of(resumed["DEMO"]), weights_of(whole["DEMO"]))


def test_a_cancelled_run_is_not_taken_up_under_other_settings():
    prices, epochs = made_up_prices(momentum=0.5), []

    def cancel(epoch, *_):
        if epoch == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tickercast.train("lstm", prices, **SMALL, on_epoch=cancel)
    fresh = SMALL | {"epochs": 1, "on_epoch": lambda epoch, *_: epochs.append(epoch)}
    assert len(tickercast.train("lstm", prices, **fresh)["DEMO"].card["history"]["loss"]) == 1
    assert epochs == [1]


def test_continuing_keeps_the_network_and_the_optimiser_and_moves_the_cutoff(tmp_path):
    prices = made_up_prices(900, momentum=0.5)
    first = tickercast.train("lstm", prices.head(600), **SMALL)["DEMO"]
    file = save_csv(prices, tmp_path)
    assert "keeps its sizes" in run("train", "lstm", file, "--continue", "--units", 9).stderr
    assert run("train", "lstm", file, "--continue", "--epochs", 1).exit_code == 0
    second = registry.current("DEMO", "lstm")
    steps = [int(np.load(version.folder / "optimizer.npz")["arr_0"]) for version in (first, second)]
    assert steps == [9, 14]
    assert (second.number, second.card["settings"]["units"]) == (2, [8])
    assert second.card["cutoff"] > first.card["cutoff"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lstm", "--units", 8, "--window", 5, "--rate", 1e6], "diverged"),
        (["lstm", "--as-of", "2018-05-01"], "at least 150 rows"),
        (["lstm", "--cutoff", "2018-03-01"], "at least 120 rows"),
        (["lstm", "--window", 0], "--window must be"),
        (["lstm", "--cutoff", "soon"], "must be a date"),
        (["conv-lstm", "--units", 8], "two LSTM sizes"),
        (["direction"], "needs the series ^GSPC"),
        (["gru", "--continue"], "no model gru"),
    ],
)
def test_a_failed_training_says_why_and_leaves_the_earlier_model(demo, arguments, message):
    earlier = tickercast.train("lstm", demo, **SMALL)["DEMO"]
    result = run("train", arguments[0], demo, *arguments[1:])
    assert result.exit_code == 1
    assert message in result.stderr
    assert registry.versions() == [earlier]
    assert earlier.is_current


def test_a_monthly_negative_series_trains_and_is_asked_for_when_forecasting(demo, tmp_path):
    months = pd.date_range("2017-01-01", "2020-04-01", freq="MS", name="date")
    rate = pd.Series(np.sin(np.arange(len(months))) - 0.5, months, name="rate")
    rate.to_csv(tmp_path / "RATE.csv")
    tickercast.train("gru", demo, tmp_path / "RATE.csv", **SMALL)
    assert run("forecast", demo, "--model", "gru", "--with", tmp_path / "RATE.csv").exit_code == 0
    assert "needs the series RATE" in run("forecast", demo, "--model", "gru").stderr
    rate[:"2019-01-01"].to_csv(tmp_path / "RATE.csv")
    assert "current one" in run("forecast", demo, "--model", "gru", "--with", tmp_path / "RATE.csv").stderr


def test_a_series_that_misses_the_training_rows_is_refused(demo):
    late = pd.Series([1.0, 2.0, 3.0], pd.date_range("2030-01-01", periods=3), name="LATE")
    with pytest.raises(TickercastError, match="LATE"):
        tickercast.train("gru", demo, late, **SMALL)


@pytest.mark.parametrize("command", [tickercast.train, tickercast.find_rate])
def test_a_cutoff_before_the_first_price_is_refused(demo, command):
    with pytest.raises(TickercastError, match=r"cutoff.*Received: 0"):
        command("gru", demo, cutoff="1990-01-01")


def test_direction_gives_tomorrows_odds_alone(demo, tmp_path):
    index = save_csv(made_up_prices(symbol="GSPC", seed=1), tmp_path)
    run("train", "direction", demo, "--with", index, "--epochs", 1)
    (day,) = json.loads(
        run("forecast", demo, "--model", "direction", "--with", index, "--format", "json").stdout
    )
    assert day["p_down"] + day["p_flat"] + day["p_up"] == pytest.approx(1)
    assert day["q0.5"] is None


def test_a_users_trunk_is_stored_under_its_name_and_one_that_holds_code_is_refused(demo):
    import keras

    trained = tickercast.train(small_trunk, demo, epochs=1)
    assert len(tickercast.forecast(demo, model=trained).to_frame()) == 20
    assert "DEMO/small_trunk@1" in run("models").stdout
    with pytest.raises(TickercastError, match="Lambda"):
        tickercast.train(lambda days: keras.layers.Lambda(lambda x: x[:, -1])(days), demo, epochs=1)


def test_without_the_converter_the_model_is_kept_and_the_user_is_told(demo, caplog):
    version = tickercast.train("lstm", demo, **SMALL)["DEMO"]
    assert version.bundle_files() == []
    assert "installs only on" in caplog.text


def test_the_rate_finder_suggests_a_rate_that_trains(tmp_path):
    file = save_csv(made_up_prices(1500, momentum=0.5), tmp_path)
    result = run("find-rate", "lstm", file, "--units", 8, "--window", 5, "--plot", tmp_path / "rates.svg")
    rate = float(result.stdout.split()[-1])
    history = tickercast.train("lstm", file, **SMALL, rate=rate)["DEMO"].card["history"]
    assert history["loss"][-1] < 0.97 * history["loss"][0]
    assert "<svg" in (tmp_path / "rates.svg").read_text()
