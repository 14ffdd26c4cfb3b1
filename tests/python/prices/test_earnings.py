"""Earnings dates as users give them."""

import json
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.prices.earnings import EarningsDate
from tickercast.support.errors import TickercastError

PRICES = made_up_prices(60)
CASES = json.loads((Path(__file__).parents[2] / "cases" / "earnings.json").read_text())


def dates_given(earnings, prices=PRICES, **options):
    return [str(report) for report in tickercast.load(prices, earnings=earnings, **options).security.earnings]


@pytest.mark.parametrize(
    ("given", "dates"),
    [
        ("2018-04-26", ["2018-04-26"]),
        (" 2018-04-26 after the close", ["2018-04-26 after"]),
        ("2018-04-23 to 2018-04-27 BMO", ["2018-04-23..2018-04-27 before"]),
        ("2018-04-26, 2018-01-25", ["2018-01-25", "2018-04-26"]),
        ([date(2018, 4, 26), pd.Timestamp("2018-01-25")], ["2018-01-25", "2018-04-26"]),
        ({"demo": "2018-04-26", "OTHER": "2018-05-01"}, ["2018-04-26"]),
        (
            pd.DataFrame({"symbol": ["DEMO"], "date": [pd.Timestamp("2018-04-26")], "time": None}),
            ["2018-04-26"],
        ),
    ],
)
def test_dates_can_be_typed_or_given_as_objects(given, dates):
    assert dates_given(given) == dates


@pytest.mark.parametrize(
    "content",
    [
        b"symbol,date,time\nDEMO,2018-01-25,\nOTHER,2018-02-01,before\nDEMO,2018-04-26,after\n",
        b"\xef\xbb\xbfMy list\r\n\r\nTicker;Date;Time\r\ndemo;26.04.2018;AMC\r\ndemo;25.01.2018;--\r\n;;\r\n",
        "reportDate\tsymbol\ttimeOfTheDay\n4/26/2018\tDEMO\tpost-market\n1/25/2018\tDEMO\t\n".encode(
            "utf-16"
        ),
        b"date,time\n2018-01-25,\n2018-04-26,4:05 PM\n",
        b"Earnings Date,EPS Estimate,Reported EPS,Event Type\n2018-05-15 10:00:00-04:00,,,Meeting\n"
        b"2018-04-26 16:30:00-04:00,1.1,,Earnings\n2018-01-25 00:00:00-05:00,1.0,1.05,Earnings\n",
        b"date;eps\n25.01.2018;1,0\n26.04.2018 16.30;1,1\n",
        b"Date,2018-03-01\ndate,earnings_date,flag\n2018-03-01,1524774600,1\n2018-03-01,2018-01-25,1\n",
    ],
    ids=[
        "plain",
        "a spreadsheet's",
        "a vendor's",
        "one symbol's",
        "yfinance's",
        "a dotted time",
        "a title and extra columns",
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, content):
    (tmp_path / "dates.csv").write_bytes(content)
    assert dates_given(str(tmp_path / "dates.csv")) == ["2018-01-25", "2018-04-26 after"]


def test_a_date_replaces_only_its_own_quarters_and_a_table_replaces_all(caplog):
    known = PRICES.with_security(
        earnings=(EarningsDate("2018-01-25", "2018-01-25"), EarningsDate("2018-04-23", "2018-04-27"))
    )
    assert dates_given("2018-05-03", known) == ["2018-01-25", "2018-05-03"]
    assert dates_given({"OTHER": "2018-05-03"}, known) == []
    assert "name none of these symbols: DEMO" in caplog.text


def test_a_forecast_from_an_earlier_day_still_knows_the_next_date():
    assert dates_given("2018-03-01", as_of="2018-02-20") == ["2018-03-01"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("2018-02-30", "not an earnings date"),
        ("2018-04-26 at lunch", "not an earnings date"),
        ("04/26/2018", "like 2025-04-30"),
        (20180426, "not an earnings date"),
        ("2018-04-26..2018-04-01", "from its first day to its last"),
        ("0027-04-26", "Check its year"),
        ("9999-04-26", "Check its year"),
        (pd.DataFrame({"date": ["2018-01-25", "2218-04-26"]}), "row 3: 2218-04-26"),
        ("2018-04-26 16:30 XYZ", "not a known time zone"),
        ("gone.csv", "nor a file"),
        (pd.DataFrame({"symbol": ["DEMO"], "when": ["soon"]}), "needs a header"),
        (pd.DataFrame({"symbol": ["DEMO"], "date": ["soon"]}), 'row 2: write "soon"'),
        (pd.DataFrame({"symbol": ["DEMO"], "date": ["2018-04-26"], "time": ["noon"]}), "before, after"),
    ],
)
def test_what_is_no_date_is_refused_with_the_cause(given, words):
    with pytest.raises(TickercastError, match=words):
        dates_given(given)


def test_a_price_file_is_not_taken_for_earnings_dates(tmp_path):
    file = save_csv(PRICES, tmp_path)
    assert "as prices do" in run("clean", file, "--earnings", file).stderr


@pytest.mark.parametrize(
    ("exchange", "written", "meant"),
    [
        ("XNYS", "2018-04-26 16:30:00-04:00", "2018-04-26 after"),
        ("XNYS", "2018-04-26T17:00Z", "2018-04-26 before"),
        ("XNYS", "2018-04-27T01:00:00.000Z", "2018-04-26 after"),
        ("XNYS", "2018-04-26 1:05 p.m. PT", "2018-04-26 after"),
        ("XNYS", "2018-04-26 3:05 PM (Central Time)", "2018-04-26 after"),
        ("XNYS", "2018-04-26 4 PM EDT", "2018-04-26 after"),
        ("XNYS", "2018-04-26 21:00 Europe/Berlin", "2018-04-26 before"),
        ("XNYS", "2018-04-26 00:00:00+00:00", "2018-04-26"),
        ("XNYS", "2018-01-25 15:00:00-05:00", "2018-01-25 after"),
        ("XNYS", "2018-01-25 15:30:00-05:00", "2018-01-25 before"),
        ("XNYS", "2018-01-25 15:00", "2018-01-25 before"),
        ("XNYS", "2025-11-28 13:30", "2025-11-28 after"),
        ("XETR", "2018-04-26 17:00", "2018-04-26 before"),
        ("XLON", "2018-04-26 12:00:00-04:00", "2018-04-26 after"),
        ("XASX", "2018-04-25 18:00:00-04:00", "2018-04-26 before"),
        ("XSHG", "2018-04-26 15:30 CST", "2018-04-26 after"),
        ("XBOM", "2018-04-26 15:45:00+0530", "2018-04-26 after"),
    ],
)
def test_a_time_in_any_zone_is_judged_against_the_exchanges_own_close(exchange, written, meant):
    prices = PRICES.with_security(exchange=exchange)
    in_the_date = pd.DataFrame({"Earnings Date": [written], "EPS Estimate": 1.1})
    beside_it = pd.DataFrame({"date": [written[:10]], "time": written[11:]})
    assert [dates_given(given, prices) for given in (written, in_the_date, beside_it)] == [[meant]] * 3


def test_yfinances_own_frame_and_its_index_are_read():
    moments = pd.DatetimeIndex(["2018-04-26 16:00", "2018-01-25 07:00"], tz="America/New_York")
    table = pd.DataFrame({"Reported EPS": [None, 1.0]}, moments.rename("Earnings Date"))
    assert dates_given(table) == dates_given(moments) == ["2018-01-25 before", "2018-04-26 after"]


@pytest.mark.parametrize(
    ("day", "is_said"), [("2017-04-26", True), ("2019-04-26", True), ("2018-04-26", False)]
)
def test_a_year_that_looks_mistyped_is_said_for_one_run_and_in_the_store(tmp_path, day, is_said):
    file = save_csv(PRICES, tmp_path)
    commands = [("clean", file), ("import", file), ("import", "--symbol", "DEMO")]
    for command, time in zip(commands, ["", "before", "after"], strict=True):
        assert ("check its year" in run(*command, "--earnings", f"{day} {time}").stderr) == is_said


@pytest.mark.parametrize(("first", "last", "time", "day", "expected"), CASES["timing"])
def test_earnings_fall_before_a_close_after_it_or_perhaps_either(first, last, time, day, expected):
    assert EarningsDate(first, last, time).timing(date.fromisoformat(day)) == expected


@pytest.mark.parametrize(("given", "day", "expected"), CASES["withinYear"])
def test_the_next_date_is_within_a_year(given, day, expected):
    assert EarningsDate(given, given).is_within_year(date.fromisoformat(day)) == expected
