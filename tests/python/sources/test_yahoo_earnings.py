"""Earnings dates come with Yahoo's prices, and their lack costs nothing else."""

import json
import threading

import pandas as pd
import pytest

from fakes import page_reply, reply
from support import made_up_prices, run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.earnings_input import parse_earnings
from tickercast.prices.store.saving import set_earnings

PRICES = made_up_prices(300)


def fetched_dates(symbol="DEMO"):
    [outcome] = library.fetch([symbol], now=lambda: pd.Timestamp("2019-02-26", tz="UTC"))
    assert outcome.error is None
    return list(map(str, store.load(symbol).security.earnings))


def earnings_page(*rows):
    titles = ["Symbol", "Company", "Earnings Date", "EPS Estimate", "Reported EPS", "Surprise (%)"]
    body = "".join(
        f"<tr><td>DEMO</td><td>Demo</td><td>{when}</td><td>1</td><td>{figure}</td><td>-</td></tr>"
        for when, figure in rows
    )
    return page_reply(f"<table><tr>{''.join(f'<th>{title}</th>' for title in titles)}</tr>{body}</table>")


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("confirmed", ["2025-02-26 after"]),
        ("estimated-range", ["2025-04-30..2025-05-05"]),
        ("fund", []),
        ("index", []),
    ],
)
def test_a_recorded_reply_gives_its_dates(yahoo, market_data, caplog, name, dates):
    recorded = json.loads((market_data / "live-replies" / f"yahoo-calendar-{name}.json").read_text())
    yahoo.serve(PRICES)
    yahoo.replies[f"{yahoo.SUMMARY}DEMO"] = reply(json.dumps(recorded["body"]), recorded["status"])
    assert (fetched_dates(), caplog.text) == (dates, "")


@pytest.mark.parametrize(
    ("symbol", "zone", "moment", "estimate", "dates"),
    [
        ("DEMO", "America/New_York", "2019-04-25 20:00", False, "2019-04-25 after"),
        ("DEMO", "America/New_York", "2019-02-28 20:00", False, "2019-02-28 after"),
        ("DEMO", "America/New_York", "2019-04-25 12:30", False, "2019-04-25 before"),
        ("DEMO", "America/New_York", "2019-04-25 20:00", True, "2019-04-21..2019-04-29"),
        ("DEMO.AX", "Australia/Sydney", "2019-04-23 22:30", False, "2019-04-24 before"),
    ],
)
def test_a_date_and_its_time_of_day_are_the_exchanges_own(yahoo, symbol, zone, moment, estimate, dates):
    yahoo.serve(made_up_prices(60, symbol), zone=zone)
    yahoo.announce(symbol, moment, estimate=estimate)
    assert fetched_dates(symbol) == [dates]


def test_past_dates_are_asked_for_once_and_only_reported_ones_count(yahoo):
    yahoo.serve(PRICES)
    yahoo.announce("DEMO", "2019-04-25 20:00")
    yahoo.replies["/calendar/earnings"] = earnings_page(
        ("July 25, 2019 at 4 PM EDT", "-"),
        ("January 24, 2019 at 4 PM EST", 1.1),
        ("October 25, 2018 at 7 AM EDT", 1.2),
        ("October 25, 2018 at 7 AM EDT", 1.2),
        ("July 26, 2018 at 12 AM EDT", 0.9),
        ("April 26, 2018 at 5 PM EDT", 1.0),
    )
    dates = ["2018-04-26 after", "2018-07-26", "2018-10-25 before", "2019-01-24 after", "2019-04-25 after"]
    assert fetched_dates() == fetched_dates() == dates
    assert yahoo.requests.count("/calendar/earnings") == 1


def test_update_moves_an_estimate_but_no_estimate_moves_a_known_date(yahoo):
    yahoo.serve(PRICES)
    yahoo.announce("DEMO", "2019-04-22 12:00", "2019-04-26 12:00", estimate=True)
    assert fetched_dates() == ["2019-04-22..2019-04-26"]
    yahoo.announce("DEMO", "2019-04-30 20:00")
    run("update")
    assert list(map(str, store.load("DEMO").security.earnings)) == ["2019-04-30 after"]

    set_earnings("DEMO", parse_earnings("2019-05-02"))
    yahoo.announce("DEMO", "2019-04-22 12:00", estimate=True)
    assert fetched_dates() == ["2019-05-02"]


def test_what_is_no_company_is_not_asked_about(yahoo):
    yahoo.serve(PRICES, instrumentType="ETF")
    assert fetched_dates() == []
    assert not [path for path in yahoo.requests if path.startswith((yahoo.SUMMARY, "/calendar"))]


@pytest.mark.parametrize(
    "answer",
    [
        reply("Too Many Requests", 429),
        reply("<html>Consent</html>"),
        reply('{"quoteSummary": {"result": [7]}}'),
        None,
    ],
    ids=["rate limit", "a page", "changed form", "silence"],
)
def test_a_failure_to_get_dates_keeps_the_known_ones_and_stops_no_forecast(yahoo, monkeypatch, answer):
    yahoo.serve(PRICES)
    yahoo.announce("DEMO", "2019-04-25 20:00")
    fetched_dates()
    released = threading.Event()
    monkeypatch.setattr("tickercast.sources.yahoo.EARNINGS_SECONDS", 5 if answer else 0.2)
    yahoo.replies[f"{yahoo.SUMMARY}DEMO"] = answer or (lambda request: released.wait() and reply("{}"))

    result = run("forecast", "DEMO")
    released.set()

    assert (result.exit_code, "earnings dates could not be refreshed" in result.stderr) == (0, True)
    assert list(map(str, store.load("DEMO").security.earnings)) == ["2019-04-25 after"]
