import os
from pathlib import Path

import pytest

os.environ["TICKERCAST_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test starts from an empty home folder."""
    monkeypatch.setenv("TICKERCAST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def market_data():
    """Real vendors' files, which may not be passed on and so are no part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real market files in ../shared/data, which cannot be redistributed")
    return folder
