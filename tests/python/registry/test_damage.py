"""Weights with a wrong byte still run, and would give wrong forecasts."""

import pytest

from support import made_up_prices, run, save_csv, stand_in_model
from tickercast import TickercastError, registry
from tickercast.registry.predictors import open_version


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def test_a_model_with_one_wrong_bit_is_refused_and_can_be_deleted(tmp_path):
    version = stand_in_model(registry.ANY_SYMBOL, registry.PRETRAINED, like=registry.PRETRAINED)
    registry.promote(version)
    prices = save_csv(made_up_prices(60), tmp_path)
    assert run("forecast", prices).exit_code == 0

    flip_a_bit(version.folder / registry.LITE_FILE)
    assert "pretrained@1 is damaged" in run("forecast", prices).stderr

    run("models", "--delete", "pretrained@1")
    assert run("forecast", prices).exit_code == 0


def test_a_damaged_bundle_is_never_published(tmp_path):
    version = stand_in_model("DEMO", "lstm")
    registry.promote(version)
    command = ["publish", tmp_path / "site", save_csv(made_up_prices(60), tmp_path)]
    assert "lstm" in run(*command).stdout

    flip_a_bit(version.folder / "group1-shard1of1.bin")
    result = run(*command)
    assert "DEMO/lstm@1 are damaged" in result.stderr
    assert "lstm" not in result.stdout


def test_the_checksum_is_checked_wherever_the_file_is_read():
    version = stand_in_model(registry.ANY_SYMBOL, registry.PRETRAINED, like=registry.PRETRAINED)
    flip_a_bit(version.folder / registry.LITE_FILE)
    with pytest.raises(TickercastError, match="pretrained@1 is damaged"):
        open_version(version)


@pytest.mark.parametrize(("symbol", "family"), [("DEMO", "lstm"), (registry.ANY_SYMBOL, registry.PRETRAINED)])
def test_a_damaged_card_leaves_just_that_model_out_of_the_site(tmp_path, demo, symbol, family):
    for version in (stand_in_model("DEMO", "gru"), damaged := stand_in_model(symbol, family)):
        registry.promote(version)
    (damaged.folder / "card.json").write_text("{")

    result = run("publish", tmp_path / "site", demo)

    assert f"{damaged} is left out" in result.stderr
    assert "pretrained, walk, gru" in result.stdout
    assert "lstm" not in result.stdout
