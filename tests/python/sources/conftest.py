import logging

import pytest

from fakes import FakeB3, FakeYahoo


@pytest.fixture
def yahoo():
    with FakeYahoo() as fake:
        yield fake


@pytest.fixture
def b3():
    with FakeB3() as fake:
        yield fake


@pytest.fixture
def messages(caplog, monkeypatch):
    """What the user is told, even after a command has given the log a handler of its own."""
    monkeypatch.setattr(logging.getLogger("tickercast"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("tickercast"), "propagate", True)
    return caplog
