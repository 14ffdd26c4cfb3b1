"""A day closes with its regular session, in whatever way its bars are stamped."""

import numpy as np
import pandas as pd
import pytest

# These weeks hold Presidents' Day, and the start of summer time in New York and then in Europe.
DAYS = pd.bdate_range("2024-02-12", "2024-04-05").drop(pd.to_datetime(["2024-02-19", "2024-03-29"]))
CLOSES = [100.0 + at % 3 for at in range(len(DAYS))]


def bars(minutes=30, hours=(4, 20), stamp="start", zone="America/New_York", thin=20):
    """Bars that close at 120 outside New York's session, and trade most at its two ends."""
    starts = np.arange(60 * hours[0], 60 * hours[1], minutes)
    inside = (starts + minutes > 570) & (starts < 960)
    volume = np.where(inside, 1000 + 2000 * ((starts < 600) | (starts >= 930)), thin)
    volume[starts == 960] += 1500  # the closing auction
    stamps = pd.to_timedelta(starts + minutes * (stamp == "end"), "min")
    frame = pd.concat(
        pd.DataFrame({"time": day + stamps, "close": np.where(inside, close, 120), "volume": volume})
        for day, close in zip(DAYS, CLOSES, strict=True)
    )
    return frame.assign(time=frame["time"].dt.tz_localize("America/New_York").dt.tz_convert(zone))


@pytest.fixture
def read(agreed, tmp_path):
    def read(frame, symbol="ABC"):
        frame.to_csv(tmp_path / f"{symbol}.csv", index=False, date_format="%Y-%m-%d %H:%M")
        return agreed([(tmp_path / f"{symbol}.csv", {})])[0]

    return read


@pytest.mark.parametrize(
    "form",
    [{}, {"minutes": 5}, {"minutes": 60}, {"stamp": "end"}, {"hours": (9.5, 20)}]
    + [{"zone": zone} for zone in ("UTC", "America/Chicago", "Europe/Berlin")],
    ids=str,
)
def test_extended_hours_are_left_out(read, form):
    found = read(bars(**form))
    assert (found["date"], found["close"]) == (list(DAYS.strftime("%Y-%m-%d")), CLOSES)
    assert "extendedHours" in found["repairs"]


def test_with_no_volume_new_yorks_clock_tells(read):
    assert read(bars().drop(columns="volume"))["close"] == CLOSES


def test_a_morning_before_the_open_is_no_day(read):
    assert read(bars().iloc[:-25])["close"] == CLOSES[:-1]


@pytest.mark.parametrize(
    ("symbol", "form"),
    [("EURUSD", {}), ("SAP.DE", {}), ("ABC", {"thin": 1000}), ("ABC", {"hours": (9.5, 16.5)})],
    ids=["a currency", "another exchange", "busy all day", "a row for the close"],
)
def test_other_rows_all_count(read, symbol, form):
    found = read(bars(**form), symbol)
    assert set(found["close"]) == {120}
    assert "extendedHours" not in found["repairs"]
