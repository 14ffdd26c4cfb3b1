"""What touches the last rows reaches the user, once, through each front."""

import logging

import pytest

import tickercast
from support import made_up_prices, run


@pytest.fixture
def troubled(tmp_path):
    """Closes with an old empty row, a crash near the end and a last close that is cut short."""
    closes = made_up_prices(400).bars[["close"]].round(2)
    closes.iloc[-5:] *= 0.5
    closes.iloc[50], closes.iloc[-1] = None, closes.iloc[-1] // 10
    closes.to_csv(tmp_path / "A.csv")
    return tmp_path / "A.csv"


@pytest.mark.parametrize("function", ["load", "forecast"])
def test_python_logs_the_notes_as_warnings_and_older_repairs_as_information(function, troubled, caplog):
    with caplog.at_level(logging.INFO, "tickercast"):
        getattr(tickercast, function)(troubled)
    cut, crash, old = caplog.records
    assert [record.levelname for record in caplog.records] == ["WARNING", "WARNING", "INFO"]
    assert ("cut short" in cut.message, 'splits="undo"' in crash.message, "no close" in old.message) == (
        True,
    ) * 3


@pytest.mark.parametrize(
    "command",
    [
        ["forecast"],
        ["forecast", "--format", "csv"],
        ["odds", "--price", "+5%"],
        ["backtest", "--model", "walk"],
    ],
    ids=" ".join,
)
def test_a_command_says_each_note_once_with_its_own_flag(command, troubled):
    said = run(*command, troubled).output
    assert [said.count(words) for words in ("cut short", "--splits undo", "with no close")] == [1, 1, 0]


def test_prices_cut_at_an_earlier_day_forget_what_came_later(troubled):
    prices = tickercast.load(troubled)
    assert [repair.kind for repair in tickercast.load(prices, as_of=prices.dates[-10]).repairs] == ["missing"]
