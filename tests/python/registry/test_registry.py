import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import run, stand_in_model
from tickercast import TickercastError, registry


def add(symbol="DEMO"):
    return stand_in_model(symbol, "lstm")


def test_versions_can_be_promoted_rolled_back_and_deleted():
    first, second = add(), add()
    assert registry.current("DEMO", "lstm") is None
    run("models", "--promote", "DEMO/lstm@2")
    assert registry.find("lstm", "DEMO") == second
    run("models", "--promote", "demo/lstm@1", "--delete", "DEMO/lstm@2")
    assert registry.versions() == [first] == [registry.find("lstm")]
    assert run("models", "--delete", "pretrained").exit_code == 1


def test_a_model_of_a_lower_case_file_is_found_by_the_name_that_is_listed(tmp_path):
    registry.promote(version := add("prices"))
    assert "prices/lstm@1" in run("models", "PRICES").stdout
    assert [registry.find(name) for name in ("prices/lstm@1", "PRICES/lstm")] == [version] * 2
    assert run("export", "prices/lstm@1", tmp_path / "out").exit_code == 0
    assert run("models", "--delete", "prices/lstm@1").exit_code == 0
    assert registry.versions() == []


def test_a_deleted_version_can_be_restored_for_a_month():
    first, second = add(), add()
    registry.promote(second)
    assert "--restore DEMO/lstm@2" in run("models", "--delete", "DEMO/lstm@2").stderr
    run("models", "--restore", "demo/lstm@2")
    assert registry.current("DEMO", "lstm") == second

    registry.delete(second)
    os.utime(registry.deleted()[0].folder, (0, 0))
    registry.delete(first)
    assert "Choose from DEMO/lstm@1." in run("models", "--restore", "DEMO/lstm@2").stderr


@pytest.mark.parametrize(
    "change",
    [
        {"horizons": [1, 2]},
        {"levels": [0.9, 0.1]},
        {"output": "odds"},
        {"lags": [0]},
        {"scorecard": {"symbols": 2, "horizons": [{}]}},
        {"cutoff": "soon"},
        {"window": "x"},
    ],
    ids=str,
)
def test_a_card_that_contradicts_itself_is_refused(change):
    with pytest.raises(TickercastError, match="no readable card"):
        registry.read_card(stand_in_model("DEMO", "lstm", **change).folder)


def test_a_deleted_versions_number_is_not_used_again():
    registry.delete(add())
    assert add().number == 2


def test_a_damaged_pretrained_model_gets_a_message(demo, tmp_path):
    folder = shutil.copytree(registry.pretrained().folder, tmp_path / "copy")
    (folder / registry.LITE_FILE).write_bytes((folder / registry.LITE_FILE).read_bytes()[:5000])
    assert "damaged" in run("forecast", demo, "--model", folder).stderr


@pytest.mark.parametrize("symbol", ["^GSPC", "BRK.B", "M&M.NS", "../..", "BTC/USDT", "[A-Z]*", "PRN", "A@B"])
def test_no_symbol_becomes_a_path_or_a_pattern(symbol, home):
    add("OTHER")
    version = add(symbol)
    assert version.folder.parents[2] == home / "models"
    assert registry.versions(symbol) == [version] == [registry.find(str(version))]


def test_a_failed_write_leaves_no_version():
    def full_disk(folder):
        (folder / "card.json").write_text("{")
        raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        registry.add("DEMO", "lstm", full_disk)
    assert registry.versions() == []


def test_writers_at_once_each_get_their_own_number():
    with ThreadPoolExecutor(4) as pool:
        assert sorted(version.number for version in pool.map(add, ["DEMO"] * 8)) == list(range(1, 9))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("card.json", "{", "no readable card"),
        ("card.json", json.dumps({"format": 1}), "no readable card"),
        ("card.json", json.dumps({"format": 3}), "newer tickercast"),
        ("model.keras", "not a zip", "damaged"),
    ],
)
@pytest.mark.slow
def test_a_damaged_model_gets_a_message_and_the_list_still_shows(demo, file, content, message):
    version = add()
    registry.promote(version)
    (version.folder / file).write_text(content)
    assert message in run("forecast", demo, "--model", "lstm").stderr
    assert "DEMO/lstm@1" in run("models").stdout
