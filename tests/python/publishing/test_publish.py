import errno
import json
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest

from support import contents, made_up_prices, run, save_csv
from tickercast.prices import store
from tickercast.publishing.built import digest
from tickercast.publishing.folder import update_folder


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

    publish(site, "AAA"), publish(site)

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
