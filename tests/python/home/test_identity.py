"""A name is a label: rows, models, recorded forecasts and the site's choices belong to a security."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv, stand_in_model
from tickercast import registry
from tickercast.api import edit_store
from tickercast.ledger import public_record, storage
from tickercast.ledger.attribution import entries_of
from tickercast.prices import store
from tickercast.prices.store import saving

OLDER_HOMES = [Path(__file__).parents[2] / "cases" / f"format-{number}" / "home" for number in (1, 2)]


@pytest.fixture
def bring(tmp_path):
    return lambda prices, *options: run("import", save_csv(prices, tmp_path), *options)


def recent(seed=0):
    return made_up_prices(80, seed=seed, start=pd.Timestamp.now().normalize() - pd.offsets.BDay(82))


@pytest.mark.parametrize(
    "rows", [slice(301), slice(280, 301), slice(100, 200)], ids=["whole", "month", "older"]
)
def test_a_download_joins_its_security_whatever_it_is_called(bring, rows):
    for seed in range(12):
        store.save(made_up_prices(301, f"S{seed}", seed=seed).head(300))
    download = made_up_prices(301, "HistoricalData_17570", seed=7)

    result = bring(replace(download, bars=(download.bars[["close"]].iloc[rows] / 2).round(2)))

    assert "are those of the stored S7" in result.stderr
    assert (len(store.symbols()), store.entry("S7").rows) == (12, max(300, rows.stop))


def test_a_typed_symbol_and_a_file_s_own_list_are_respected(bring, tmp_path):
    prices = store.save(made_up_prices(60))
    bring(prices, "--symbol", "COPY")
    pd.concat(prices.bars.assign(symbol=name) for name in ("ONE", "TWO")).to_csv(tmp_path / "both.csv")
    run("import", tmp_path / "both.csv")
    assert store.symbols() == ["COPY", "DEMO", "ONE", "TWO"]


@pytest.mark.parametrize("older", OLDER_HOMES, ids=["format 1", "format 2"])
@pytest.mark.parametrize("steps", [["--replace"], ["--for-good"]], ids=" ".join)
def test_another_company_inherits_nothing_from_an_older_home(bring, home, tmp_path, older, steps):
    shutil.copytree(older, home)
    if steps == ["--for-good"]:
        run("remove", "DEMO", "--for-good")
    bring(made_up_prices(206, seed=5, start="2023-01-02"), "--replace")

    assert tickercast.update(folder=tmp_path / "site", retrain_after=0).site is None
    assert "gru" not in run("publish", tmp_path / "site", "DEMO").stdout
    assert (public_record(store.load("DEMO")), len(storage.entries("DEMO"))) == ([], 13)
    assert "DEMO+1/gru@1" in run("models").stdout


@pytest.mark.parametrize("older", OLDER_HOMES, ids=["format 1", "format 2"])
def test_the_same_company_from_another_vendor_keeps_an_older_home_s_models_and_record(bring, home, older):
    shutil.copytree(older, home)
    prices = store.load("DEMO")
    saving.remove("DEMO", for_good=True)
    bring(replace(prices, bars=prices.bars[["close"]].round(2)))
    edit_store.rename("DEMO", "Mine")

    assert [str(version) for version in registry.versions() if version.symbol != "*"] == ["Mine/gru@1"]
    assert sum(one["recorded"] for one in public_record(store.load("Mine"))) == 13


@pytest.mark.parametrize("older", OLDER_HOMES, ids=["format 1", "format 2"])
def test_a_download_finds_its_security_in_an_older_home(bring, home, older):
    shutil.copytree(older, home)
    assert bring(made_up_prices(40, "download", seed=1)).stdout.startswith("OWN.B: 40 rows")


def test_a_wrong_file_s_forecast_is_kept_and_marked_and_blocks_no_other(bring, admin, tmp_path):
    bring(recent())
    bring(recent(seed=1), "--replace")
    [wrong] = tickercast.publish(tmp_path / "site", "DEMO").symbols
    run("undo", "DEMO")
    [right] = tickercast.publish(tmp_path / "site", "DEMO").symbols

    assert [len(some) for some in entries_of(store.load("DEMO"))] == [1, 1]
    assert ([one["recorded"] for one in storage.standings()], wrong["id"] != right["id"]) == ([1], True)
    assert admin.get("/admin/ledger/symbol?symbol=DEMO").text.count("Other prices") == 1


def test_a_fresh_home_folder_publishes_the_same_id(bring, home, tmp_path):
    ids = []
    for rows in (79, 80):
        shutil.rmtree(home, ignore_errors=True)
        bring(recent().head(rows))
        tickercast.publish(tmp_path / "site", "DEMO")
        ids += [json.loads((tmp_path / "site" / "catalogue.json").read_text())["symbols"][0]["id"]]
    assert ids == [store.entry("DEMO").id] * 2


def test_a_model_serves_no_other_file_of_its_name(tmp_path):
    registry.promote(stand_in_model(store.save(made_up_prices(100)).symbol, "gru", "pretrained"))
    assert run("forecast", save_csv(made_up_prices(100).head(90), tmp_path), "--model", "gru").exit_code == 0
    refused = run("forecast", save_csv(made_up_prices(100, seed=1), tmp_path), "--model", "gru")
    assert "There is no model gru for DEMO" in refused.stderr


def test_listings_show_the_unit_that_the_suffix_gives_or_that_was_set(bring):
    bring(made_up_prices(60, "OCDO.L"))
    bring(made_up_prices(60, "SET.L", seed=1), "--currency", "USD")
    assert [one["currency"] for one in json.loads(run("list", "--format", "json").stdout)] == ["GBp", "USD"]


def test_rows_from_the_future_that_an_earlier_release_stored_stay_out_through_a_change(bring, monkeypatch):
    prices = made_up_prices(60)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("time.time", lambda: prices.dates[54].timestamp())
        earlier_release.setattr(store, "_without_future", lambda history, cleaned: history)
        bring(prices)
    assert len(store.load("DEMO")) == 55

    assert run("import", "--symbol", "DEMO", "--earnings", f"{prices.dates[-1]:%F}").exit_code == 0
    assert len(store.load("DEMO")) == store.entry("DEMO").rows == 55


def test_rows_from_the_future_do_not_return_when_their_days_come(bring, monkeypatch):
    prices = made_up_prices(60)
    with monkeypatch.context() as earlier_day:
        earlier_day.setattr("time.time", lambda: prices.dates[54].timestamp())
        bring(prices)
    loaded = store.load("DEMO")
    assert (len(loaded), store.entry("DEMO").rows, [one.kind for one in loaded.repairs]) == (
        55,
        55,
        ["future"],
    )
