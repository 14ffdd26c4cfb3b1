import pytest

from fakes import FakeB3


@pytest.fixture
def b3():
    with FakeB3() as fake:
        yield fake
