import logging
import os
from pathlib import Path

import pytest

from fakes import FakeYahoo
from support import made_up_prices, save_csv

os.environ["TICKERCAST_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test starts from an empty home folder."""
    monkeypatch.setenv("TICKERCAST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _plain_log(monkeypatch):
    """A command gives the log a handler of its own, which would hide later tests' messages from `caplog`."""
    monkeypatch.setattr(logging.getLogger("tickercast"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("tickercast"), "propagate", True)


@pytest.fixture
def yahoo():
    with FakeYahoo() as fake:
        yield fake


@pytest.fixture(scope="session")
def market_data():
    """Real vendors' files, which may not be passed on and so are no part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real market files in ../shared/data, which cannot be redistributed")
    return folder


@pytest.fixture
def demo(tmp_path):
    """A file of made-up prices."""
    return save_csv(made_up_prices(), tmp_path)
