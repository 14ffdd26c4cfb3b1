"""Errors go to worker processes and back, in the place of a symbol that could not be loaded."""

import pickle

import pytest

from tickercast.prices.agreement import JoinError
from tickercast.prices.store import DamagedError
from tickercast.support.errors import TickercastError


@pytest.mark.parametrize(
    "error", [TickercastError("No."), DamagedError("AAPL"), JoinError("unproven", symbol="AAPL")]
)
def test_an_error_reaches_a_worker_as_it_was(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
