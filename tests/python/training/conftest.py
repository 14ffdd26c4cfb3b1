import pytest


@pytest.fixture
def no_converter(monkeypatch):
    """As on Windows. It also spares tests that are not about bundles the seconds that exporting takes."""
    monkeypatch.setattr("tfjs_bundler.available", lambda: False)
