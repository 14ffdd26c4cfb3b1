import io
import json
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast.prices import store
from tickercast.publishing.plan import followed, load_plan
from tickercast.server.admin.charts import price_chart
from tickercast.server.jobs import records


def file_of(prices, name=None, **writing):
    return io.BytesIO(prices.bars.to_csv(**writing).encode()), name or f"{prices.symbol}.csv"


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("", "Start by adding a symbol"),
        ("training", "Add a symbol or upload"),
        ("models", "Train a model"),
        ("publishing", "Add symbols"),
        ("ledger", "starts when you publish"),
        ("jobs", "Add a symbol to start"),
    ],
)
def test_an_empty_page_says_what_to_do_first(admin, path, advice):
    assert advice in admin.get(f"/admin/{path}").text


def test_symbols_are_fetched_and_a_failed_one_can_be_retried(admin, yahoo):
    yahoo.serve(made_up_prices(60, "M&M.NS"), zone="Asia/Kolkata")

    job = admin.job("symbols/fetch", symbols="m&m.ns, ^gspc", source="yahoo")
    assert (job.state, job.result["stored"], "^GSPC" in job.message) == ("failed", ["M&M.NS"], True)
    yahoo.serve(made_up_prices(60, "^GSPC"))

    assert admin.job(f"jobs/{job.id}/retry").message == "Stored 2 symbols."
    assert "^GSPC: 60 rows" in admin.get(f"/admin/jobs/{job.id}/log").text
    assert "Behind" in admin.get("/admin/").text


def test_a_file_name_typed_as_a_symbol_goes_nowhere(admin):
    reply = admin.send("symbols/fetch", symbols="AAPL taxes.csv")

    assert "is not a symbol" in reply.text
    assert 'value="AAPL taxes.csv"' in reply.text
    assert records.recent() == []


@pytest.mark.parametrize("symbol", ["^GSPC", "BRK.B", "EURUSD=X", "M&M.NS", "../..", '"><B>{{7*7}}'])
def test_any_name_works_on_every_page_and_stays_text(admin, add_version, tmp_path, symbol):
    admin.job("symbols/upload", files=file_of(made_up_prices(60)), name=symbol)
    add_version(symbol)
    which = {"symbol": symbol, "family": "gru", "number": 1}
    admin.send("models/promote", **which)
    site = tmp_path / "site"

    job = admin.job("publishing", action="publish", folder=str(site), symbols="ticked", symbol=symbol)

    assert json.loads((site / "catalogue.json").read_text())["opening"] == symbol
    assert "gru" in job.message
    for path in (
        "",
        "symbol",
        "training",
        "models",
        "models/compare",
        "publishing",
        "jobs/1",
        "ledger/symbol",
    ):
        page = BeautifulSoup(admin.get(f"/admin/{path}", query_string={"symbol": symbol}).text, "lxml")
        assert symbol in page.main.text, path
        assert not any("49" in bold.text or "7*7" in bold.text for bold in page("b"))
    packed = zipfile.ZipFile(io.BytesIO(admin.get("/admin/models/download", query_string=which).data))
    assert {"model.json", "model.keras", "card.json"} <= set(packed.namelist())
    admin.send("symbol/remove", symbol=symbol)
    assert (store.listing(), followed(load_plan())[1]) == ([], [symbol])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "site"]


def test_an_uploads_name_gives_its_symbol_but_never_a_path(admin, home):
    prices = made_up_prices(60)
    files = [file_of(prices, "../../../^GSPC.csv"), file_of(prices, "/data/M&M.NS.csv")]

    assert sorted(admin.job("symbols/upload", files=files).result["stored"]) == ["M&M.NS", "^GSPC"]
    assert list(home.parent.rglob("*.csv")) == []


def test_a_file_that_is_no_prices_fails_with_its_name(admin):
    job = admin.job("symbols/upload", files=(io.BytesIO(b"dear diary"), "notes.txt"))

    assert job.state == "failed"
    assert "notes.txt" in job.message


def test_the_cleaning_report_shows_what_was_repaired(admin):
    prices = made_up_prices(200)
    prices.bars.iloc[100:, :5] /= 10
    admin.job("symbols/upload", files=file_of(prices, columns=["close"]), splits="undo")

    [repair] = store.load("DEMO").repairs
    assert repair.message in BeautifulSoup(admin.get("/admin/symbol?symbol=DEMO").text, "lxml").text


@pytest.mark.parametrize(
    ("first", "last"), [(5, 5), (20, 45), (3, 90), (0.05, 200), (1e-10, 1e6), (1, 1.001)]
)
def test_a_price_chart_has_a_few_distinct_levels_at_any_scale(first, last):
    prices = made_up_prices(60)
    prices.bars["adj_close"] = np.geomspace(first, last, 60)

    axes = price_chart(prices)
    low, high = axes.get_ylim()
    labels = [axes.yaxis.get_major_formatter()(level) for level in axes.get_yticks() if low <= level <= high]

    assert 2 <= len(set(labels)) == len(labels) <= 9


def test_a_damaged_file_or_card_is_named_and_breaks_no_page(admin, add_version):
    store.save(made_up_prices(60))
    (store.folder() / "BAD.parquet").write_bytes(b"broken")
    (add_version("DEMO").folder / "card.json").write_text("{")

    assert "Unreadable" in admin.get("/admin/").text
    assert "Damaged" in admin.get("/admin/models").text
    assert "Damaged" in admin.get("/admin/models/compare?symbol=DEMO").text
    assert admin.send("models/choose", symbol="DEMO", family="gru", number=1).status_code == 400


@pytest.mark.parametrize(
    ("file", "path"), [("ledger.db", "ledger"), ("plan.json", "publishing"), ("admin/secrets.json", "")]
)
def test_a_damaged_file_of_the_admins_is_named_and_kept(admin, home, file, path):
    (home / file).write_bytes(b"broken" * 100)

    assert f"{home / file} is damaged" in admin.get(f"/admin/{path}").text
    assert (home / file).read_bytes() == b"broken" * 100


def test_markup_in_a_refused_form_stays_text(admin):
    page = BeautifulSoup(admin.send("symbols/fetch", symbols="`<u>`<u>").text, "lxml")

    assert ("<u>" in page.select_one("[role=alert] code").text, page("u")) == (True, [])


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"units": "wide"}, "such as 64, 32"),
        ({"rate": "nan"}, "above 0"),
        ({"symbol": "/etc/hosts"}, "is not stored"),
        ({"extra": "DEMO, NOPE"}, "NOPE is not stored"),
    ],
)
def test_a_bad_training_is_refused_before_it_is_queued(admin, field, message):
    store.save(made_up_prices(60))

    assert message in admin.send("training", **{"family": "gru", "symbol": "DEMO"} | field).text
    assert records.recent() == []


def test_a_job_that_cannot_exist_is_refused_in_words(admin):
    assert "There is no job" in admin.get(f"/admin/training?job={10**30}").text
