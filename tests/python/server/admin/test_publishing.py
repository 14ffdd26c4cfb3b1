import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast import registry
from tickercast.prices import store
from tickercast.publishing.plan import SitePlan, load_plan
from tickercast.server.jobs import files, records


def symbols_in(catalogue):
    return [listing["symbol"] for listing in json.loads(catalogue)["symbols"]]


def test_the_site_holds_only_what_was_chosen(admin, add_version, home):
    store.save(made_up_prices(60, "FETCHED"), fetched_at=datetime.now(UTC))
    store.save(made_up_prices(60, "MYSECRET"))
    registry.promote(add_version("MYSECRET"))

    admin.job("publishing", action="pack", title="Mine & yours")
    admin.job("publishing", action="preview")

    packed = zipfile.ZipFile(io.BytesIO(admin.get("/admin/jobs/1/site.zip").data))
    assert symbols_in(packed.read("catalogue.json")) == ["FETCHED"]
    assert symbols_in(admin.get("/admin/preview/catalogue.json").data) == ["FETCHED"]
    assert b"<title>Mine &amp; yours<" in packed.read("index.html")
    private = [
        b"MYSECRET",
        str(home).encode(),
        json.loads((home / "admin/secrets.json").read_text())["cookie_key"].encode(),
    ]
    assert not any(secret in packed.read(name) for name in packed.namelist() for secret in private)
    assert admin.get("/admin/preview/../secrets.json").status_code == 404


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"folder": "/"}, "holds the home folder"),
        ({"folder": "site"}, "full path"),
        ({"folder": "~nobody-at-all/site"}, "is not a folder"),
        ({"folder": ""}, "Name the folder"),
        ({"symbols": "ticked"}, "Tick at least one symbol"),
        ({"opening": "DEMO"}, "open on DEMO"),
    ],
)
def test_choices_that_could_not_be_published_are_not_saved(admin, tmp_path, choice, message):
    reply = admin.send("publishing", **{"action": "publish", "folder": str(tmp_path / "site")} | choice)

    assert (reply.status_code, message in reply.text) == (400, True)
    assert (load_plan(), records.recent()) == (SitePlan(), [])


def test_a_preview_leaves_the_nightly_site_alone_and_offers_its_choices_again(admin):
    store.save(made_up_prices(60, "MYFUND"))

    job = admin.job("publishing", action="preview", symbols="ticked", symbol="MYFUND")

    assert load_plan() == SitePlan()
    form = BeautifulSoup(admin.get(f"/admin/publishing?job={job.id}").text, "lxml")
    assert [box["value"] for box in form.select("[name=symbol][checked]")] == ["MYFUND"]


def test_a_publish_that_fails_leaves_the_saved_choices_alone(admin, tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    admin.send("publishing", action="publish", folder=str(good), title="Good")
    admin.send("publishing/nightly", scheduled="on", time="21:00", rows=5)

    admin.send("publishing", action="publish", folder=str(bad), title="Bad")
    bad.write_text("This came in the way while the job waited.")
    admin.work()

    assert (records.find(1).succeeded, records.find(2).state) == (True, "failed")
    saved = load_plan()
    assert (saved.folder, saved.title, saved.update_at, saved.retrain_after) == (
        str(good),
        "Good",
        "21:00",
        5,
    )


@pytest.mark.parametrize("ticked", [{}, {"live_services": "y"}])
def test_outside_services_are_offered_to_visitors_only_while_ticked(admin, ticked):
    admin.send("publishing", action="save", **ticked)

    box = BeautifulSoup(admin.get("/admin/publishing").text, "lxml").select_one("[name=live_services]")
    assert load_plan().live_services == box.has_attr("checked") == bool(ticked)


def test_a_folder_that_cannot_be_written_is_not_saved(admin, tmp_path):
    (tmp_path / "file").touch()

    reply = admin.send("publishing", action="save", folder=str(tmp_path / "file" / "site"))

    assert (reply.status_code, load_plan()) == (400, SitePlan())


def test_each_job_offers_its_own_zip_or_preview_or_says_that_it_is_gone(admin, monkeypatch):
    monkeypatch.setattr(files, "ZIPS_KEPT", 2)
    gone, kept, _ = (admin.job("publishing", action="pack", title=title).id for title in "ABC")
    replaced, latest = (admin.job("publishing", action="preview").id for _ in range(2))

    packed = zipfile.ZipFile(io.BytesIO(admin.get(f"/admin/jobs/{kept}/site.zip").data))
    assert b"<title>B<" in packed.read("index.html")
    for number in (gone, replaced):
        assert "Later ones have taken the place" in admin.get(f"/admin/jobs/{number}").text
    assert "Open the preview" in admin.get(f"/admin/jobs/{latest}").text
