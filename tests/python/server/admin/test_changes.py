"""Changing what is stored through the admin: each change is told, can be undone, and publishes no more."""

import io
import json
import re
from datetime import UTC, datetime

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast import registry
from tickercast.prices import store
from tickercast.publishing.plan import SitePlan, load_plan, save_plan


def upload(admin, bars, name="DEMO", **fields):
    return admin.job("symbols/upload", files=(io.BytesIO(bars.to_csv().encode()), f"{name}.csv"), **fields)


def text_at(admin, path):
    reply = admin.get(f"/admin/{path}")
    assert reply.status_code == 200, reply.text
    return " ".join(BeautifulSoup(reply.text, "lxml").main.text.split())


def catalogue_in(site):
    return json.loads((site / "catalogue.json").read_text())


def fresh_prices(rows, symbol="DEMO", seed=0):
    """Recent enough for their forecasts to be recorded."""
    start = pd.Timestamp.now().normalize() - pd.offsets.BDay(rows + 2)
    return made_up_prices(rows, symbol, start=start, seed=seed)


def test_newer_rows_leave_a_fetched_symbol_on_the_site(admin, yahoo, tmp_path):
    prices = made_up_prices(70)
    yahoo.serve(prices.head(60))
    admin.job("symbols/fetch", symbols="DEMO")

    job = upload(admin, prices.bars[50:])
    admin.job("publishing", action="publish", folder=str(tmp_path / "site"))

    assert "published with it" in text_at(admin, f"jobs/{job.id}")
    [listing] = catalogue_in(tmp_path / "site")["symbols"]
    assert (listing["symbol"], listing["last"]) == ("DEMO", f"{prices.dates[-1]:%Y-%m-%d}")


def test_newer_rows_leave_earlier_repairs_in_the_cleaning_report(admin):
    bars = made_up_prices(210).bars[["close"]].copy()
    bars.iloc[100:] /= 10
    upload(admin, bars[:200], splits="undo")
    [repair] = store.load("DEMO").repairs

    assert upload(admin, bars[190:]).succeeded

    assert repair.message in text_at(admin, "symbol?symbol=DEMO")


def test_another_security_is_not_joined_and_a_replacement_is_told_and_undone(admin):
    first, other = made_up_prices(60), made_up_prices(80, seed=5)
    upload(admin, first.bars)

    refused = upload(admin, other.bars)
    assert refused.state == "failed"
    assert "“Replace what is stored”" in text_at(admin, f"jobs/{refused.id}")
    replaced = upload(admin, other.bars, replace="on")
    assert "Replaced the stored 60 rows" in text_at(admin, f"jobs/{replaced.id}")
    assert "Before its rows were replaced" in text_at(admin, "symbol?symbol=DEMO")

    admin.send("symbol/undo", symbol="DEMO", number=1)

    assert store.load("DEMO").log_closes == pytest.approx(first.log_closes)


def test_a_removed_symbol_keeps_its_ledger_page_and_can_be_restored(admin, tmp_path):
    upload(admin, fresh_prices(200).bars)
    admin.job("publishing", action="publish", folder=str(tmp_path / "site"), symbols="ticked", symbol="DEMO")

    assert "Recorded 1 forecast" in text_at(admin, "jobs/2")

    assert "unless you restore it" in admin.send("symbol/remove", symbol="DEMO").text
    assert "no longer stored" in text_at(admin, "ledger/symbol?symbol=DEMO")
    assert "pretrained@0" in text_at(admin, "ledger/symbol?symbol=DEMO")
    assert "Removed DEMO Before it was removed" in text_at(admin, "")

    admin.send("symbol/undo", symbol="DEMO")
    assert admin.send("symbol/forget", symbol="DEMO").status_code == 400
    assert len(store.load("DEMO")) == 200

    admin.send("symbol/remove", symbol="DEMO")
    admin.send("symbol/forget", symbol="DEMO")
    assert list(store.folder().rglob("*.parquet")) == []


def test_a_removed_extra_series_is_not_fetched_in_its_place(admin, add_version, yahoo, tmp_path):
    yahoo.serve(fresh_prices(200, "RATES", seed=2))
    upload(admin, fresh_prices(200).bars)
    upload(admin, fresh_prices(200, seed=1).bars, "RATES")
    registry.promote(add_version("DEMO", extras=["RATES"]))

    assert "cannot be published: DEMO/gru@1" in admin.send("symbol/remove", symbol="RATES").text
    job = admin.job(
        "publishing", action="publish", folder=str(tmp_path / "site"), symbols="ticked", symbol="DEMO"
    )

    assert (job.state != "done", "DEMO/gru@1" in text_at(admin, f"jobs/{job.id}")) == (True, True)
    assert (store.has("RATES"), list(yahoo.asked)) == (False, [])


def test_a_publish_that_recorded_no_forecast_says_so(admin, tmp_path):
    store.save(made_up_prices(200), fetched_at=datetime.now(UTC))

    job = admin.job("publishing", action="publish", folder=str(tmp_path / "site"))

    assert (job.state, "record" in " ".join(job.result["warnings"])) == ("warned", True)


def test_a_model_that_is_left_out_is_named_with_what_to_do(admin, add_version):
    upload(admin, fresh_prices(200).bars)
    upload(admin, fresh_prices(200, seed=1).bars, "RATES")
    registry.promote(add_version("DEMO", extras=["RATES"]))

    job = admin.job("publishing", action="preview", symbols="ticked", symbol="DEMO")

    assert job.state == "warned"
    assert "add RATES to the ticked symbols" in text_at(admin, f"jobs/{job.id}")


def test_an_upload_is_renamed_in_the_plan_too_but_not_onto_another(admin):
    for seed, name in enumerate(["HistoricalData", "TAKEN"]):
        upload(admin, made_up_prices(60, seed=seed).bars, name)
    save_plan(SitePlan(symbols=["HistoricalData", "TAKEN"], opening="HistoricalData"))

    assert "already stored" in admin.send("symbol/rename?symbol=HistoricalData", new_name="taken").text
    admin.send("symbol/rename?symbol=HistoricalData", new_name="ACME")

    assert [entry.symbol for entry in store.listing()] == ["ACME", "TAKEN"]
    assert (load_plan().symbols, load_plan().opening) == (["ACME", "TAKEN"], "ACME")


def test_earnings_dates_are_typed_shown_moved_and_removed(admin):
    store.save(made_up_prices(60))
    path = "symbol/earnings?symbol=DEMO"

    admin.send(path, day="2018-07-23", latest="2018-07-27")
    admin.send(path, day="2018-04-25", when="before")
    assert "Replaced the earnings dates 2018-04-25" in admin.send(path, day="2018-04-26", when="after").text
    assert admin.send(path, day="2018-10-09", latest="2018-10-01").status_code == 400

    assert [*map(str, store.load("DEMO").security.earnings)] == ["2018-04-26 after", "2018-07-23..2018-07-27"]
    assert "2018-04-26 after the close" in text_at(admin, "symbol?symbol=DEMO")
    admin.send("symbol/earnings/remove", symbol="DEMO", day="2018-07-23")
    assert [*map(str, store.load("DEMO").security.earnings)] == ["2018-04-26 after"]


@pytest.mark.parametrize(
    "content",
    [
        "date,close\n01/02/2024,10\n02/03/2024,11\n03/04/2024,12\n04/05/2024,11\n",
        "a,b,c\nx,1,2\ny,3,4\n",
        "when,this,that\n" + "".join(f"2024-01-{day},{day},{40 - day}\n" for day in range(10, 20)),
    ],
)
def test_advice_on_a_refused_upload_names_no_flag_or_keyword(admin, content):
    job = admin.job("symbols/upload", files=(io.BytesIO(content.encode()), "odd.csv"))

    page = BeautifulSoup(admin.get(f"/admin/jobs/{job.id}").text, "lxml").main
    assert job.state == "failed"
    assert (re.findall(r"--[a-z]+|\w+=\w+", page.text), page("code")) == ([], [])
