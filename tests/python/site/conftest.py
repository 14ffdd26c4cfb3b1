import json
import shutil

import pytest

from tickercast import registry


@pytest.fixture
def add_model():
    """`add_model(symbol, family, **card)` stores a current model: the random walk under another name."""

    def add_model(symbol, family, **card):
        walk = registry.shipped_version("walk")

        def write(folder):
            shutil.copytree(walk.folder, folder, dirs_exist_ok=True)
            (folder / "card.json").write_text(
                json.dumps(walk.card | {"family": family, "symbols": [symbol]} | card)
            )

        registry.promote(registry.add(symbol, family, write))

    return add_model
