"""Earnings dates as users give them."""

from datetime import date

import pandas as pd
import pytest

import tickercast
from support import made_up_prices, run, save_csv
from tickercast.prices.earnings import EarningsDate
from tickercast.support.errors import TickercastError

PRICES = made_up_prices(60)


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
    ],
    ids=["plain", "a spreadsheet's", "a vendor's", "one symbol's"],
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
    assert "needs a header of symbol,date" in run("clean", file, "--earnings", file).stderr
