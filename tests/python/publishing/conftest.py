import pytest

from support import stand_in_model
from tickercast import registry


@pytest.fixture
def add_model():
    """`add_model(symbol, family, **card)` stores a current model: the random walk under another name."""

    return lambda symbol, family, **card: registry.promote(stand_in_model(symbol, family, **card))
