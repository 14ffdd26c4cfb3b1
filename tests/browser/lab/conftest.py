import json

import pytest

import tickercast


@pytest.fixture
def export(tmp_path):
    """`export(model, name, **card)`: an exported folder, with those entries of its card changed."""

    def export(model, name, **changes):
        folder = tickercast.export(model, tmp_path / name)
        card = json.loads((folder / "card.json").read_text())
        (folder / "card.json").write_text(json.dumps(card | changes))
        return folder

    return export
