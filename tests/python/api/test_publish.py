import errno
import json
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import contents, made_up_prices, run, save_csv
from tickercast import registry
from tickercast.ledger import storage
from tickercast.prices import store
from tickercast.publishing.built import digest
from tickercast.publishing.folder import update_folder
from tickercast.publishing.plan import SitePlan, save_plan
from tickercast.registry.card import read_card
from tickercast.server.site import create_app
from tickercast.support.errors import TickercastError


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def fetched(symbol, seed=0):
    store.save(made_up_prices(60, symbol, seed), fetched_at=datetime.now(UTC))


def imported(symbol, seed=0):
    store.save(made_up_prices(60, symbol, seed))


def publish(site, *arguments):
    result = run("publish", site, *arguments)
    assert result.exit_code == 0, result.output
    return json.loads((site / "catalogue.json").read_text())


def mentions(site, text):
    return [path for path, content in contents(site).items() if text.encode() in content or text in path]


def test_an_empty_home_publishes_the_samples_as_samples(site):
    catalogue = publish(site)

    assert {listing["from"] for listing in catalogue["symbols"]} == {"sample"}
    assert [model["name"] for model in catalogue["models"]] == ["pretrained", "walk"]
    assert all((site / listing["file"]).is_file() for listing in catalogue["symbols"])


def test_imported_prices_and_their_models_stay_at_home_unless_named(site, add_model):
    fetched("PUBLIC")
    imported("MYSECRET")
    add_model("MYSECRET", "gru")

    assert [listing["symbol"] for listing in publish(site)["symbols"]] == ["PUBLIC"]
    assert mentions(site, "MYSECRET") == []
    assert publish(site, "MYSECRET")["models"][-1]["symbol"] == "MYSECRET"


def test_a_symbol_that_was_only_looked_at_is_not_published_until_it_is_fetched(site, yahoo):
    for symbol in ("PUBLIC", "HOLDING", "MYSECRET"):
        yahoo.serve(made_up_prices(300, symbol))
    run("fetch", "PUBLIC"), run("forecast", "MYSECRET")
    create_app().test_client().post("/api/symbols", json={"symbol": "HOLDING"})
    assert len(store.listing()) == 3

    publish(site)
    assert run("update", "--to", site).exit_code == 0
    assert mentions(site, "HOLDING") == mentions(site, "MYSECRET") == []

    run("fetch", "HOLDING"), run("update", "MYSECRET")
    assert len(publish(site)["symbols"]) == 3


def test_newer_rows_imported_for_a_fetched_symbol_are_published_with_it(site, tmp_path):
    prices = made_up_prices(70)
    store.save(prices.head(60), fetched_at=datetime.now(UTC))
    run("import", save_csv(prices, tmp_path))
    assert [listing["last"] for listing in publish(site)["symbols"]] == ["2018-04-09"]


def test_samples_take_a_real_sites_place_only_on_request(site):
    fetched("AAA")
    publish(site)
    run("remove", "AAA")
    before = contents(site)

    assert "--samples" in run("publish", site).stderr
    assert contents(site) == before
    assert "No longer on the site: AAA." in run("publish", site, "--samples").stderr


def test_a_damaged_model_or_symbol_is_left_out_and_named(site, add_model):
    fetched("AAA"), fetched("BBB", 1)
    add_model("AAA", "gru")
    publish(site)
    (registry.current("AAA", "gru").folder / "card.json").write_text("{")
    store.path_of("BBB").write_bytes(b"PAR1")

    result = run("publish", site)

    assert result.exit_code == 0
    assert all(
        words in result.stderr for words in ["AAA/gru@1 is left out", "BBB is left out", "BBB, AAA/gru."]
    )
    assert [model["name"] for model in publish(site)["models"]] == ["pretrained", "walk"]


def test_a_published_card_has_only_its_public_keys(site, add_model):
    fetched("AAA")
    add_model("*", "pretrained", like="pretrained", symbols=["MYSECRET"], command="pretrain MYSECRET.csv")

    folder = site / publish(site)["models"][0]["folder"]

    assert mentions(site, "MYSECRET") == []
    assert read_card(folder).keys() == registry.pretrained().card.keys() - {"symbols", "command"}


def test_a_removed_series_is_not_fetched_by_its_name(site, yahoo, add_model):
    fetched("AAA"), imported("MOOD", 1)
    add_model("AAA", "gru", extras=["MOOD"])
    yahoo.serve(made_up_prices(60, "MOOD", 2))
    run("remove", "MOOD")

    assert "Left out AAA/gru@1" in run("publish", site).stderr
    assert (yahoo.asked, mentions(site, "MOOD")) == ([], [])


@pytest.mark.parametrize("place", ["..", ".", "prices"])
def test_no_site_is_written_around_the_home_folders_files(home, tmp_path, place):
    fetched("AAA")
    (tmp_path / "link").symlink_to(home / place)
    for folder in (home / place, tmp_path / "link"):
        assert "holds the home folder" in run("publish", folder).stderr
    assert "holds the home folder" in run("export", "walk", home / place).stderr
    assert list(tmp_path.glob("home/**/index.html")) == list(tmp_path.glob("index.html")) == []


def test_no_site_is_written_where_the_secrets_will_be(home):
    assert "holds the home folder" in run("publish", home / "admin").stderr


def test_the_ledger_gets_no_row_for_a_site_that_never_went_out(site):
    store.save(made_up_prices(300), fetched_at=datetime.now(UTC))
    now = lambda: pd.Timestamp("2019-02-26", tz="UTC")  # noqa: E731
    tickercast.publish(site, now=now, record=False)
    (site / "catalogue.json").write_text("mine")

    with pytest.raises(TickercastError, match="would overwrite"):
        tickercast.publish(site, now=now)
    assert storage.entries("DEMO") == []

    (site / "catalogue.json").unlink()
    assert (tickercast.publish(site, now=now).recorded, len(storage.entries("DEMO"))) == (1, 1)


def test_a_pack_holds_the_whole_history_and_the_earnings_dates(site, tmp_path):
    file = save_csv(made_up_prices(5000, start="2004-01-02"), tmp_path)

    pack = (site / publish(site, file, "--earnings", "2023-04-27 after")["symbols"][0]["file"]).read_bytes()

    [table] = json.loads(pack[4 : 4 + int.from_bytes(pack[:4], "little")])["tables"]
    assert table["rows"] == 5000
    assert table["about"]["security"]["earnings"] == [
        {"first": "2023-04-27", "last": "2023-04-27", "time": "after"}
    ]


def test_a_host_can_turn_off_the_browsers_own_fetching(site):
    assert "liveServices" not in publish(site)
    assert "connect-src 'self' https://" in (site / "index.html").read_text()
    assert publish(site, "--no-live-services")["liveServices"] is False
    assert "connect-src" not in (site / "index.html").read_text()
    save_plan(SitePlan(str(site), samples=True, live_services=False))
    publish(site), run("update")
    assert json.loads((site / "catalogue.json").read_text())["liveServices"] is False


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [("off", ""), ("https://example.org:8443/data/US/", " https://*.hf.co https://example.org:8443")],
)
def test_a_host_can_move_the_stock_data_set_or_turn_it_off_alone(site, setting, allowed):
    assert publish(site, "--stock-data", setting)["stockData"] == setting
    assert f" https://api.twelvedata.com{allowed}; " in (site / "index.html").read_text()
    save_plan(SitePlan(str(site), samples=True, stock_data=setting))
    publish(site), run("update")
    assert json.loads((site / "catalogue.json").read_text())["stockData"] == setting


@pytest.mark.parametrize("setting", ["no", "http://example.org/", 'https://a.org"><b>', "https://a.org; b"])
def test_a_stock_data_setting_that_is_no_address_is_refused(site, setting):
    assert (
        "--stock-data must be off, or the https address"
        in run("publish", site, "--stock-data", setting).output
    )
    assert not (site / "index.html").exists()


def test_yahoos_terms_are_named_when_its_prices_first_go_on_a_site(site, yahoo):
    yahoo.serve(made_up_prices(60))
    assert ["personal use" in run("publish", site, "DEMO").stderr for _ in range(2)] == [True, False]


def test_a_symbol_that_is_no_longer_chosen_leaves_the_site(site):
    imported("KEPT"), imported("WITHDRAWN", 1)
    publish(site, "KEPT", "WITHDRAWN")

    publish(site, "KEPT")

    assert mentions(site, "WITHDRAWN") == []


def test_no_path_of_this_machine_and_no_keras_file_is_published(site, tmp_path, add_model):
    file = save_csv(made_up_prices(60), tmp_path)
    add_model("DEMO", "lstm", command=f"tickercast train lstm {file}")

    assert publish(site, file)["models"][-1]["name"] == "lstm"
    assert mentions(site, str(tmp_path)) == []
    assert list(site.rglob("*.keras")) == []


def test_a_files_name_and_its_unread_cells_stay_at_home(site, tmp_path):
    file = save_csv(made_up_prices(60), tmp_path).rename(tmp_path / "account-5531.csv")
    file.write_text(file.read_text() + "Owner no. 77,1,1,1,1,1,1\n")
    run("import", file, "--symbol", "FUND")

    publish(site, "FUND")

    assert mentions(site, "account-5531") == mentions(site, "Owner no.") == []
    assert mentions(site, "Left out 1 row whose date or close cannot be read.")


def test_title_opening_symbol_and_models_can_be_chosen(site, add_model):
    imported("AAA"), imported("BBB", 1)
    add_model("AAA", "gru"), add_model("AAA", "lstm")

    catalogue = publish(site, "AAA", "BBB", "--title", "<b>Mine</b>", "--opening", "bbb", "--model", "gru")

    assert (catalogue["title"], catalogue["opening"]) == ("<b>Mine</b>", "BBB")
    assert {model["name"] for model in catalogue["models"]} == {"gru", "walk"}
    assert "<title>&lt;b&gt;Mine&lt;/b&gt;</title>" in (site / "index.html").read_text()


def test_a_model_comes_with_its_extra_series_or_not_at_all(site, tmp_path, add_model):
    imported("AAA")
    add_model("AAA", "direction", extras=["INDEX"])

    assert "Left out AAA/direction@1" in run("publish", site, "AAA").stderr
    assert "needs the series INDEX" in run("publish", site, "AAA", "--model", "direction").stderr
    index = save_csv(made_up_prices(60, "INDEX"), tmp_path)
    assert b"INDEX" in (site / publish(site, "AAA", "--with", index)["models"][-1]["extras"]).read_bytes()


def test_an_imported_series_that_a_model_needs_stays_at_home_unless_named(site, add_model):
    fetched("AAA"), imported("MYFUND", 1)
    add_model("AAA", "gru", extras=["MYFUND"])

    assert "add --with MYFUND" in run("publish", site).stderr
    assert mentions(site, "MYFUND") == []
    assert "extras" in publish(site, "--with", "MYFUND")["models"][-1]


@pytest.mark.parametrize(
    ("series", "on_purpose", "goes_out"),
    [("HELD", False, False), ("HELD", True, True), ("^GSPC", False, True)],
)
def test_a_series_that_was_only_looked_at_stays_at_home_unless_it_is_an_index(
    site, add_model, series, on_purpose, goes_out
):
    imported("AAA")
    store.save(made_up_prices(60, series, 1), fetched_at=datetime.now(UTC), on_purpose=on_purpose)
    add_model("AAA", "gru", extras=[series])

    assert ("gru" in tickercast.publish(site, "AAA").families) == goes_out
    assert bool(mentions(site, "HELD")) == on_purpose
    assert "gru" in tickercast.publish(site, "AAA", models="gru", extras=series).families


def test_a_model_that_is_left_out_leaves_no_feature_on_the_site_and_no_forecast_in_the_ledger(
    site, add_model
):
    prices = made_up_prices(60, "AAA", start=f"{datetime.now(UTC) - pd.Timedelta(weeks=13):%Y-%m-%d}")
    store.save(replace(prices, other_columns=prices.bars[["volume"]].set_axis(["MYSIGNAL"], axis=1)))
    imported("MYFUND", 1)
    add_model("AAA", "gru", like="pretrained", extras=["MYFUND"], features=["MYSIGNAL"])

    result = run("update", "AAA", "--to", site, "--retrain-after", 0)

    assert (result.exit_code, "add MYFUND to the site's symbols" in result.stderr) == (0, True)
    assert (mentions(site, "MYSIGNAL"), [entry.family for entry in storage.entries("AAA")]) == (
        [],
        ["pretrained"],
    )


def test_python_takes_reading_options_as_keywords(site, demo):
    assert tickercast.publish(site, demo, as_of="2019-01-31").symbols[0]["last"] == "2019-01-31"
    with pytest.raises(TickercastError, match="no option `titel`"):
        tickercast.publish(site, demo, titel="Mine")


def test_reading_options_apply_to_symbols_that_are_not_named(site):
    fetched("AAA")
    [listing] = publish(site, "--as-of", "2018-02-28", "--earnings", "2018-03-09")["symbols"]
    assert (listing["last"], b"2018-03-09" in (site / listing["file"]).read_bytes()) == ("2018-02-28", True)


def test_a_removed_symbol_does_not_publish_the_next_file_of_its_name(site):
    imported("AAA"), imported("DATA", 1)
    save_plan(SitePlan(folder=str(site), symbols=["AAA", "DATA"]))

    assert "DATA leaves the site" in run("remove", "data").stderr
    imported("DATA", 2)

    assert tickercast.update().site.own == ["AAA"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["AAA", "NOPE"], "NOPE is not stored"),
        (["AAA", "--opening", "ZZZ"], "can't open on ZZZ"),
        (["AAA", "--model", "gru"], "Choose from pretrained, walk"),
    ],
)
def test_a_refused_publish_changes_nothing(site, tmp_path, arguments, message):
    imported("AAA")
    publish(site)
    before = contents(site)

    result = run("publish", site, *arguments)

    assert (result.exit_code, message in result.stderr) == (1, True), result.output
    assert contents(site) == before
    assert run("publish", tmp_path / "new", *arguments).exit_code == 1
    assert not (tmp_path / "new").exists()


def test_files_that_publishing_did_not_make_are_left_alone(site):
    theirs = {"CNAME": b"example.org", ".git/HEAD": b"ref", "data/notes.txt": b"mine"}
    for path, content in theirs.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(content)
    imported("AAA")

    publish(site, "AAA"), publish(site, "--samples")

    assert contents(site).items() >= theirs.items()


@pytest.mark.parametrize("was_published", [False, True])
def test_someone_elses_page_is_never_overwritten(site, was_published):
    site.mkdir()
    if was_published:
        publish(site)
    (site / "index.html").write_text("my own page")
    before = contents(site)

    result = run("publish", site)

    assert "would overwrite" in result.stderr
    assert contents(site) == before


def test_an_exported_model_is_never_published_over(site):
    update_folder(site, [("model.keras", b"weights")])

    assert "holds an exported model" in run("publish", site).stderr
    assert (site / "model.keras").read_bytes() == b"weights"


def test_the_offline_list_holds_every_file_as_it_is(site):
    imported("AAA"), imported("BBB", 1)
    publish(site, "AAA", "BBB", "--title", "Mine")
    files = contents(site)

    listed = json.loads(files.pop("offline.js").partition(b"=")[2].rstrip(b";\n"))

    del files[".tickercast-site.json"]
    assert {file["url"]: file["sha256"] for file in listed} == {path: digest(files[path]) for path in files}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_wherever_a_publish_is_cut_short_the_site_is_whole_and_the_next_one_mends_it(
    tmp_path, monkeypatch, fault
):
    def version(name):
        pointers = {"index.html": f"assets/{name}.js", "catalogue.json": f"data/{name}.bin"}
        return {
            path: text.encode() for path, text in (pointers | dict.fromkeys(pointers.values(), name)).items()
        }

    def cut_at(step, method):
        def counted(*arguments, **options):
            if next(steps) >= step:  # as after a kill, nothing more is done
                raise fault
            return method(*arguments, **options)

        return counted

    for step in count():
        site, steps = tmp_path / str(step), count()
        update_folder(site, version("old").items())
        try:
            with monkeypatch.context() as patch:
                for name in ("replace", "unlink", "write_bytes"):
                    patch.setattr(Path, name, cut_at(step, getattr(Path, name)))
                update_folder(site, version("new").items())
            break
        except type(fault):
            assert all(
                (site / (site / page).read_text()).is_file() for page in ("index.html", "catalogue.json")
            )
        update_folder(site, version("next").items())
        assert contents(site).keys() == {*version("next"), ".tickercast-site.json"}
    assert step > 10
