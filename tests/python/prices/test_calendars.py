import json
from datetime import date, timedelta
from pathlib import Path

import exchange_calendars
import pandas as pd
import pytest

from support import made_up_prices
from tickercast.prices import calendars
from tickercast.prices.clean import clean
from tickercast.prices.prices import Prices
from tickercast.spec.make_calendars import calendar_names, describe

CASES = json.loads((Path(__file__).parents[2] / "cases/calendars.json").read_text())


def on_dates(symbol, dates):
    return clean(symbol, made_up_prices(len(dates)).bars.set_axis(dates))


@pytest.mark.slow
def test_the_shared_calendars_are_those_of_exchange_calendars():
    """If this fails, run `python -m tickercast.spec.make_calendars`."""
    assert {name: describe(name) for name in calendar_names()} == calendars.CALENDARS


@pytest.mark.parametrize("case", CASES["ahead"], ids=lambda case: case["calendar"])
def test_forecast_dates_follow_the_calendar(case):
    prices = made_up_prices(1, start=case["last"]).with_security(exchange=case["calendar"])
    ahead = calendars.dates_ahead(prices, len(case["dates"]))
    assert (list(ahead.dates.strftime("%Y-%m-%d")), ahead.approximate) == (case["dates"], case["approximate"])


def test_a_symbol_or_its_zone_names_its_calendar():
    assert {symbol: calendars.calendar_for(symbol) for symbol in CASES["symbols"]} == CASES["symbols"]
    assert calendars.calendar_for("^IBX50", "America/Sao_Paulo") == "BVMF"


@pytest.mark.parametrize("name", ["XNYS", "XBOM", "XLON", "24/7"])
def test_a_files_dates_outweigh_a_name_that_looks_american(name):
    sessions = exchange_calendars.get_calendar(name, start="2023-01-03", end="2023-12-29").sessions
    assert on_dates("PRICES", sessions).security.exchange == name


@pytest.mark.parametrize("case", CASES["weeks"], ids=lambda case: case["name"])
def test_an_unknown_exchange_keeps_the_week_of_its_latest_rows(case):
    first, then = (pd.bdate_range(start, end, freq="C", weekmask=week) for start, end, week in case["spans"])
    dates = first.append(then)
    prices = Prices("A", made_up_prices(len(dates)).bars.set_axis(dates))
    assert list(calendars.dates_ahead(prices, len(case["next"])).dates.strftime("%Y-%m-%d")) == case["next"]


def test_a_halt_in_trading_does_not_hide_the_exchange():
    case = CASES["halted"]
    dates = pd.bdate_range(case["from"], case["to"], freq="C", holidays=case["shut"])
    security = on_dates("AA", dates.difference(pd.date_range(*case["gap"]))).security
    assert (security.exchange, security.currency) == ("XNYS", "USD")


def test_an_unknown_exchange_keeps_the_files_own_weekdays():
    prices = on_dates(
        "TASI", pd.bdate_range("2024-01-07", "2024-05-30", freq="C", weekmask="Sun Mon Tue Wed Thu")
    )
    ahead = calendars.dates_ahead(prices, 2)
    assert (prices.security.exchange, list(ahead.dates.day_name()), ahead.approximate) == (
        "",
        ["Sunday", "Monday"],
        True,
    )


@pytest.mark.parametrize(
    ("calendar", "now", "expected"),
    [
        ("XNYS", "2024-07-05 19:59Z", "2024-07-03"),
        ("XNYS", "2024-07-05 20:00Z", "2024-07-05"),
        ("XNYS", "2025-11-28 17:59Z", "2025-11-26"),
        ("XNYS", "2025-11-28 18:00Z", "2025-11-28"),
        ("XTKS", "2024-07-05 07:00Z", "2024-07-05"),
        ("CMES", "2024-07-09 20:30Z", "2024-07-08"),
        ("CMES", "2024-07-09 21:00Z", "2024-07-09"),
        ("24/7", "2024-07-07 12:00Z", "2024-07-06"),
        ("", "2024-07-07 12:00Z", "2024-07-05"),
    ],
)
def test_the_last_session_is_the_latest_that_has_closed(calendar, now, expected):
    assert calendars.last_session(calendar, pd.Timestamp(now)) == pd.Timestamp(expected)


def test_old_data_is_called_old():
    last = date(2020, 1, 1)
    ages = {days: calendars.describe_age(last, last + timedelta(int(days))) for days in CASES["ages"]}
    assert ages == CASES["ages"]
