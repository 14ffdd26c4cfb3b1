"""A table that was saved while its last day was still trading."""

import os

import exchange_calendars
import pandas as pd

from support import made_up_prices, run
from tickercast.prices.read import read_frame

CASES = [
    # The file's name and calendar, its last day, when it was saved, and the last day that is read.
    ("AAPL", "XNYS", "2025-11-26", "2025-11-26 20:59Z", "2025-11-25"),
    ("AAPL", "XNYS", "2025-11-26", "2025-11-26 21:00Z", "2025-11-26"),
    ("AAPL", "XNYS", "2025-11-28", "2025-11-28 17:59Z", "2025-11-26"),  # a half day
    ("AAPL", "XNYS", "2025-11-28", "2025-11-28 18:00Z", "2025-11-28"),
    ("AAPL", "XNYS", "2025-11-26", "1980-01-01 00:00Z", "2025-11-26"),  # as some archives unpack it
    ("BHP.AX", "XASX", "2025-11-26", "2025-11-25 23:30Z", "2025-11-25"),
    ("BTC-USD", "24/7", "2025-11-26", "2025-11-26 23:59Z", "2025-11-25"),
]


def saved(path, dates, when):
    path.parent.mkdir(exist_ok=True)
    made_up_prices(len(dates)).bars.set_axis(dates).to_csv(path)
    os.utime(path, (pd.Timestamp(when).timestamp(),) * 2)
    return path, {}


def test_a_day_that_had_not_closed_is_left_out_in_both_languages(agreed, tmp_path):
    jobs = []
    for at, (symbol, calendar, last, when, _) in enumerate(CASES):
        dates = exchange_calendars.get_calendar(calendar, start="2025-06-02", end=last).sessions
        jobs.append(saved(tmp_path / str(at) / f"{symbol}.csv", dates, when))
    jobs.append(saved(tmp_path / "any.csv", pd.bdate_range("2025-06-02", "2025-11-26"), "2025-11-26 12:00Z"))

    *found, unknown = agreed(jobs)
    assert [(one["date"][-1], one["repairs"]) for one in found] == [
        (kept, ["unfinished?"] * (kept != last)) for _, _, last, _, kept in CASES
    ]
    assert unknown["date"][-1] == "2025-11-26"
    assert "If the market was still open" in unknown["messages"][0]


def test_a_day_that_had_not_closed_is_never_stored(tmp_path):
    path, _ = saved(tmp_path / "BTC-USD.csv", pd.date_range("2025-06-02", "2025-11-26"), "2025-11-26 12:00Z")
    assert "Left out 2025-11-26" in run("import", path).stderr
    assert "2025-11-25" in run("list").stdout


def test_a_frame_is_taken_to_be_from_just_now(monkeypatch):
    monkeypatch.setattr("time.time", lambda: pd.Timestamp("2025-11-26 12:00Z").timestamp())
    frame = made_up_prices(60).bars.set_axis(pd.date_range(end="2025-11-26", periods=60))
    assert read_frame(frame)["PRICES"].dates[-1] == pd.Timestamp("2025-11-25")
