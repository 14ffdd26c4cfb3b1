import json
from pathlib import Path

import nbformat
from nbclient import NotebookClient

TOUR = Path(__file__).parents[3] / "docs" / "tour.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_tour_is_stored_without_outputs():
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(nbformat.read(TOUR, 4)))


def test_the_tour_runs_from_prices_to_plots_and_an_export(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    cells = code_cells(NotebookClient(nbformat.read(TOUR, 4), timeout=300).execute(cwd=tmp_path))

    assert sum("image/png" in output.get("data", {}) for cell in cells for output in cell.outputs) == 2
    assert "Decision Forests" not in str(cells), "the converter's advertisement, which also needs IPython"
    folder, *files = cells[-1].outputs[-1].text.splitlines()
    assert {"model.json", "model.keras", "index.html"} <= set(files)
    assert json.loads((Path(folder) / "card.json").read_text())["family"] == "dilated"
