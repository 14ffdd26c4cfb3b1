import json
import sqlite3
import struct
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.forecasts.contract import LEVELS, NORMAL_SCORES
from tickercast.ledger import commit, draft, public_record, scores, storage
from tickercast.prices import store
from tickercast.prices.prices import Prices


def at(day, hour):
    return lambda: pd.Timestamp(day, tz="UTC") + pd.Timedelta(hours=hour)


def published_record(site):
    pack = (site / json.loads((site / "catalogue.json").read_text())["symbols"][0]["file"]).read_bytes()
    header = json.loads(pack[4 : 4 + struct.unpack("<I", pack[:4])[0]])
    return header["tables"][0]["about"].get("liveRecord")


def entry_at(day, sigma=0.015, hour=23, family="gru"):
    quantiles = sigma * np.sqrt(np.arange(1, 21))[:, None] * NORMAL_SCORES
    return storage.RecordedForecast(
        "DEMO", family, day.date(), 1, at(day, hour)(), 0.015, quantiles, tuple(range(1, 21))
    )


@pytest.fixture(params=["made up", "Apple in 2020"])
def truth(request):
    """330 adjusted bars, of which the 312th is the day of a split."""
    if request.param == "made up":
        return made_up_prices(330, start="2021-07-13")
    apple = tickercast.load(request.getfixturevalue("market_data") / "classics" / "AAPL.csv").bars
    bars = apple.iloc[apple.index.get_loc("2020-08-31") - 311 :].head(330).copy()
    bars.iloc[:, :4] = bars.iloc[:, :4].mul(bars["adj_close"] / bars["close"], axis=0)
    return Prices("DEMO", bars)


@pytest.mark.slow
def test_thirty_days_replayed_through_update_score_as_worked_out_independently(truth, yahoo, tmp_path):
    """A 4-for-1 split on the 12th day and a dividend on the 20th each rewrite the history, as at Yahoo."""
    first, split, dividend, missed = 300, 311, 319, 305
    site, said = tmp_path / "site", {}
    for today in range(first, first + 30):
        bars = truth.bars.iloc[: today + 1].copy()
        if today < split:
            bars.iloc[:, :5] *= 4
        if today < dividend:
            bars["adj_close"] /= 0.98
        bars.iloc[: min(dividend, today + 1), :4] /= 0.98
        splits = {truth.dates[split]: 4} if today >= split else None
        yahoo.serve(replace(truth, bars=bars), splits=splits)
        if today == missed:
            continue
        done = tickercast.update(["DEMO"], folder=site, now=at(truth.dates[today], 22))
        assert (done.failures, done.refreshed) == ([], ["DEMO"])
        if today in (first, split):
            again = tickercast.update(["DEMO"], folder=site, now=at(truth.dates[today], 23))
            assert (again.failures, again.refreshed) == ([], [])
        frame = tickercast.forecast(store.load("DEMO")).to_frame()
        said[today] = np.log(frame.filter(regex="^q").div(frame["origin_close"], axis=0)).to_numpy()

    logs = np.log(truth.bars["adj_close"].to_numpy())
    normal = np.array([NormalDist().inv_cdf(level) for level in LEVELS])

    def pinball(quantiles, move):
        return np.mean(
            [max(p * (move - q), (p - 1) * (move - q)) for p, q in zip(LEVELS, quantiles, strict=True)]
        )

    [record] = published_record(site)
    assert (record["model"], record["recorded"]) == ("pretrained", 29)
    scored = [found for found in record["horizons"] if found["forecasts"]]
    assert [found["forecasts"] for found in scored] == [28, 24, 9]
    for found in scored:
        ahead, losses, walk_losses, held = found["horizon"], [], [], []
        for day in (day for day in said if day + ahead < len(logs)):
            quantiles, move = said[day][ahead - 1], logs[day + ahead] - logs[day]
            sigma = np.diff(logs[day - 250 : day + 1]).std(ddof=1)
            losses.append(pinball(quantiles, move))
            walk_losses.append(pinball(sigma * ahead**0.5 * normal, move))
            held.append([quantiles[3] <= move <= quantiles[11], quantiles[2] <= move <= quantiles[12]])
        assert found["loss"] == pytest.approx(np.mean(losses), rel=1e-5)
        assert found["vs_walk"] == pytest.approx(np.mean(losses) / np.mean(walk_losses), rel=1e-5)
        assert [found["coverage"]["80"], found["coverage"]["90"]] == pytest.approx(np.mean(held, axis=0))
    assert storage.standings() == [{"symbol": "DEMO", **record}]


def test_a_day_that_had_closed_when_the_forecast_was_recorded_is_not_scored():
    prices = made_up_prices(60).with_security(exchange="XNYS")
    monday = prices.dates[prices.dates.day_of_week == 0][3]
    before, after = (entry_at(monday, hour=24 + hour) for hour in (20.9, 21))  # New York closes at 21:00 UTC.

    assert np.isfinite(scores.outcomes(prices, [before, after], 1)).tolist() == [True, False]
    assert np.isfinite(scores.outcomes(prices, [before, after], 5)).all()


def test_an_unknown_exchange_is_taken_to_close_first_in_the_world():
    prices = made_up_prices(60).with_security(exchange="")
    monday = prices.dates[prices.dates.day_of_week == 0][3]
    entries = [entry_at(monday, hour=hour) for hour in (23, 24 + 6)]  # Tokyo may have closed by then.

    assert np.isfinite(scores.outcomes(prices, entries, 1)).tolist() == [True, False]


def test_a_recorded_forecast_is_never_changed(home):
    day = pd.Timestamp("2018-03-01")
    storage.add([entry_at(day, sigma=0.01)])
    storage.add([entry_at(day, sigma=0.02)])

    [kept] = storage.entries("DEMO")
    assert kept.outputs == pytest.approx(entry_at(day, sigma=0.01).outputs)
    for statement in ("UPDATE forecasts SET origin = '2018-01-01'", "DELETE FROM forecasts"):
        with pytest.raises(sqlite3.IntegrityError, match="never"):
            sqlite3.connect(home / "ledger.db", isolation_level=None).execute(statement)


def test_publish_records_stored_symbols_but_no_preview_file_or_stale_prices(admin, tmp_path):
    def recent(symbol):
        return made_up_prices(60, symbol, start=pd.Timestamp.now().normalize() - pd.offsets.BDay(62))

    store.save(recent("FRESH"))
    store.save(made_up_prices(60, "STALE"))

    admin.job("publishing", action="preview", symbols="ticked", symbol="FRESH")
    assert storage.entries("FRESH") == []
    run("publish", tmp_path / "site", "FRESH", "STALE", save_csv(recent("FILE"), tmp_path))

    assert [len(storage.entries(symbol)) for symbol in ("FRESH", "STALE", "FILE")] == [1, 0, 0]


def test_a_forecast_that_cannot_be_recorded_fails_the_update_but_not_the_site(add_version, tmp_path):
    prices, version = store.save(made_up_prices(60)), add_version("DEMO")
    registry.promote(version)
    (version.folder / "model.keras").unlink()

    done = tickercast.update("DEMO", folder=tmp_path / "site", retrain_after=0, now=at(prices.dates[-1], 23))

    assert ["DEMO by gru was not recorded" in failure for failure in done.failures] == [True]
    assert [record["model"] for record in published_record(tmp_path / "site")] == ["pretrained"]


@pytest.mark.parametrize(("sigma", "flag"), [(0.004, "too narrow"), (0.015, None), (0.2, "too wide")])
def test_the_admin_flags_a_model_whose_coverage_has_drifted(admin, add_version, sigma, flag):
    random, prices = np.random.default_rng(1), made_up_prices(200)
    prices.bars.iloc[:, :5] = np.exp(0.015 * random.normal(size=(200, 1)).cumsum(axis=0)).repeat(5, axis=1)
    prices = store.save(prices)
    add_version("DEMO")
    storage.add(entry_at(day, sigma) for day in prices.dates[60:])

    commit([new := draft(prices, [], [], at("2030-01-01", 0))])
    [standing] = new.record

    assert standing["drift"] == flag
    for path in ("ledger", "ledger/symbol?symbol=DEMO", "models"):
        assert (f"Drifted: {flag or ''}" in admin.get(f"/admin/{path}").text) == bool(flag)


def test_a_classifier_is_scored_on_its_calls_beside_the_commonest_move(admin):
    prices = store.save(made_up_prices(100))
    always_up = np.array([[0.1, 0.2, 0.7]])
    storage.add(
        replace(entry_at(day, family="direction"), outputs=always_up, horizons=(1,), has_ranges=False)
        for day in prices.dates[50:]
    )

    [found] = public_record(prices)[0]["horizons"]

    rises = prices.bars["close"].pct_change().iloc[51:] > 0.01
    assert (found["forecasts"], found["accuracy"]) == (49, pytest.approx(rises.mean()))
    assert "the commonest move got" in admin.get("/admin/ledger/symbol?symbol=DEMO").text
