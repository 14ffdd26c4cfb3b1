import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

TOUR = Path(__file__).parents[3] / "docs" / "tour.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_tour_is_stored_without_outputs():
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(nbformat.read(TOUR, 4)))


@pytest.mark.slow
def test_the_tour_runs_from_a_feature_to_a_verdict_and_an_export(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    cells = code_cells(NotebookClient(nbformat.read(TOUR, 4), timeout=300).execute(cwd=tmp_path))

    assert any("image/png" in output.get("data", {}) for output in cells[0].outputs)
    assert "The features made no difference beyond luck" in str(cells[2].outputs)
    assert "It beats the pretrained model" in str(cells[3].outputs)
    assert "Decision Forests" not in str(cells), "the converter's advertisement, which also needs IPython"
    folder = Path(cells[-3].outputs[-1].text.split('"')[1])
    assert {"model.json", "model.keras", "index.html"} <= {file.name for file in folder.iterdir()}
    assert json.loads((folder / "card.json").read_text())["features"] == ["rsi"]
    assert "Share of the risk" in cells[-1].outputs[-1].data["text/html"]
