import pytest

from support import made_up_prices, save_csv


@pytest.fixture
def demo(tmp_path):
    return save_csv(made_up_prices(), tmp_path)


@pytest.fixture
def no_converter(monkeypatch):
    """As on Windows. It also spares tests that are not about bundles the seconds that exporting takes."""
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
