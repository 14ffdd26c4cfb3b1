"""What `export` writes, and what it refuses. tests/browser/lab runs its page."""

import json
import subprocess
import sys

import numpy as np
import pytest

import tickercast
from support import contents, made_up_prices, run, save_csv, stand_in_model
from tickercast import registry


def add_model(symbol, **changes):
    registry.promote(stand_in_model(symbol, "lstm", **changes))


@pytest.mark.slow
def test_the_exported_keras_file_gives_the_bundles_test_vectors(tmp_path):
    from tickercast.networks.network import graph_of, load_model

    folder = tickercast.export("pretrained", tmp_path / "out")
    card = json.loads((folder / "card.json").read_text())
    about = card["test_vectors"]
    shapes = [(about["input_shape"][0], *shape) for shape in card["inputs"].values()]
    vectors = np.fromfile(folder / about["file"], "<f4")
    *inputs, outputs = np.split(vectors, np.cumsum([np.prod(shape) for shape in shapes]))
    graph = graph_of(load_model((folder / "model.keras").read_bytes()))

    found = np.concatenate([np.ravel(output) for output in graph.run(*map(np.reshape, inputs, shapes))])
    np.testing.assert_allclose(found, outputs, atol=about["tolerance"], rtol=about["tolerance"])


def test_an_exported_pooled_model_forecasts_without_tensorflow(tmp_path):
    folder, prices = tickercast.export("pretrained", tmp_path / "out"), save_csv(made_up_prices(), tmp_path)
    code = (
        "import sys, tickercast; made = tickercast.forecast(*sys.argv[1:]); "
        "print(len(made.to_frame()), 'tensorflow' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", code, prices, folder], text=True) == "20 False\n"


def test_an_export_holds_no_prices_and_no_command(tmp_path):
    add_model("A", command="tickercast train lstm /private/fund.csv")

    assert run("export", "A/lstm@1", tmp_path / "out").exit_code == 0

    files = contents(tmp_path / "out")
    assert {path.partition("/")[0] for path in files if "/" in path} == {"assets"}
    assert not any(b"/private/" in content for content in files.values())


def test_exporting_again_replaces_the_model_and_spares_other_files(tmp_path):
    folder = tickercast.export("pretrained", tmp_path / "out")
    (folder / "notes.txt").write_text("mine")

    tickercast.export("walk", folder)

    assert (folder / "notes.txt").read_text() == "mine"
    (folder / "notes.txt").unlink()
    assert contents(folder) == contents(tickercast.export("walk", tmp_path / "fresh"))


@pytest.mark.parametrize("occupant", ["someone's page", "a published site", "the model"])
def test_a_folder_in_use_is_left_as_it_is(tmp_path, occupant):
    folder, model = tmp_path / "out", "walk"
    if occupant == "someone's page":
        folder.mkdir()
        (folder / "index.html").write_text("mine")
    elif occupant == "a published site":
        tickercast.publish(folder)
    else:
        model = tickercast.export("walk", folder)
    before = contents(folder)

    result = run("export", model, folder)

    assert (result.exit_code, contents(folder)) == (1, before)
    assert "another" in result.stderr


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("garch", "runs only in Python"),
        ("gru", "There is no model gru"),
        ("lstm", "Name one, as in A/lstm@1"),
        ("A/lstm", "has no bundle for the browser"),
        ("B/lstm", "has no model.keras"),
    ],
)
def test_a_model_that_cannot_be_exported_gets_a_reason_and_no_folder(tmp_path, model, message):
    add_model("A", without="model.json")
    add_model("B", without="model.keras")

    result = run("export", model, tmp_path / "out")

    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_exporting_does_not_start_tensorflow(tmp_path):
    code = (
        "import sys, tickercast; tickercast.export('walk', sys.argv[1]); print('tensorflow' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "out"], text=True) == "False\n"
