"""The real yfinance and curl_cffi code, against a server on loopback."""

import json
import time
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import requests

from fakes import chart, reply
from support import made_up_prices, run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.options import ReadOptions
from tickercast.sources.source import (
    ChangedFormError,
    NoNetworkError,
    OfflineError,
    OutageError,
    RateLimitError,
    UnknownSymbolError,
)
from tickercast.sources.yahoo import Yahoo

RECORDED = {
    "aapl-2020-autumn-recorded-2021": (49, "2020-11-06", 118.69),
    "aapl-2020-autumn-recorded-2025": (49, "2020-11-06", 118.69),
    "aapl-2020-split-dividends": (253, "2020-12-31", 132.69),
    "aapl-6mo-after-close": (127, "2025-10-29", 269.70),
    "aapl-6mo-market-open": (127, "2025-10-27", 268.81),
    "adh-null-currency": (253, "2020-12-31", 6.39),
    "amzn-one-day-recorded-2021": (1, "2020-01-02", 1898.01),
    "amzn-one-day-recorded-2025": (1, "2020-01-02", 94.90),
    "btc-usd-2020-nulls": (366, "2021-01-04", 31971.91),
    "gs2c-de-nulls-market-open": (2, "2025-09-26", 22.695),
    "msft-2021-dividends": (252, "2022-01-28", 308.26),
    "nvda-2021-split": (252, "2022-01-28", 22.84),
    "ocdo-l-2020-pence": (254, "2020-12-31", 2287),
    "tsla-2010-2023-long": (3303, "2023-08-11", 242.65),
    "wsu-de-null-row": (2, "2023-08-08", 33.20),
    "wsu-de-null-row-later-filled": (3, "2023-08-08", 33.20),
}


@pytest.fixture
def replay(yahoo, market_data):
    def fetch(name, status=200):
        body = (market_data / "yahoo-chart" / f"{name}.json").read_bytes()
        [result] = json.loads(body)["chart"]["result"] or [{"meta": {"symbol": name[:9].upper()}}]
        yahoo.answer(result["meta"]["symbol"], body, status)
        [outcome] = library.fetch([result["meta"]["symbol"]])
        return outcome

    return fetch


@pytest.mark.parametrize("name", RECORDED)
def test_a_recorded_reply_gives_its_finished_bars(replay, name):
    prices = store.load(replay(name).symbol)
    rows, last, close = RECORDED[name]
    assert (len(prices), prices.dates[-1]) == (rows, pd.Timestamp(last))
    assert prices.bars["close"].iloc[-1] == pytest.approx(close, abs=0.005)
    assert not [repair for repair in prices.repairs if repair.kind == "split"]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("aps-ax-no-timestamps", 200, "unknown or delisted"),
        ("capio-st-delisted-empty", 200, "unknown or delisted"),
        ("error-400-no-data-in-range", 400, "unknown or delisted"),
        ("error-404-not-found", 404, "unknown or delisted"),
        ("vfinx-quarterly-bars", 200, "bars of 3mo"),
    ],
)
def test_a_recorded_reply_without_daily_bars_stores_nothing(replay, name, status, words):
    assert words in str(replay(name, status).error)
    assert store.listing() == []


@pytest.mark.parametrize(
    ("names", "column", "day", "value"),
    [
        (("aapl-2020-autumn-recorded-2021", "aapl-2020-autumn-recorded-2025"), "adj_close", -1, 115.93),
        (("amzn-one-day-recorded-2021", "amzn-one-day-recorded-2025"), "close", -1, 94.90),
        (("wsu-de-null-row", "wsu-de-null-row-later-filled"), "close", -2, 34.00),
    ],
)
def test_a_recorded_rewrite_of_the_past_replaces_it(replay, names, column, day, value):
    *_, outcome = map(replay, names)
    assert store.load(outcome.symbol).bars[column].iloc[day] == pytest.approx(value, abs=0.005)


@pytest.mark.parametrize(
    ("name", "currency", "calendar"),
    [
        ("ocdo-l-2020-pence", "GBp", "XLON"),
        ("btc-usd-2020-nulls", "USD", "24/7"),
        ("adh-null-currency", "USD", "XNYS"),
    ],
)
def test_recorded_units_and_calendars_are_kept(replay, name, currency, calendar):
    prices = store.load(replay(name).symbol)
    assert prices.security.currency == currency
    assert prices.security.exchange == calendar


def test_recorded_dividends_are_kept_and_cut_with_the_rows(replay):
    symbol = replay("msft-2021-dividends").symbol
    listed, known = store.read(symbol)[0], store.load(symbol, ReadOptions.of({"as_of": "2021-09-01"}))
    assert [paid.amount for paid in listed.security.dividends] == [0.56, 0.56, 0.56, 0.62]
    assert [paid.date for paid in known.security.dividends] == ["2021-02-17", "2021-05-19", "2021-08-18"]


def test_bars_keep_their_exchanges_dates_and_facts(yahoo):
    served = made_up_prices(60, "DEMO.AX")
    yahoo.serve(served, zone="Australia/Sydney", currency="AUD")
    assert run("fetch", "demo.ax").stdout == "DEMO.AX: 60 rows, 2018-01-02 to 2018-03-26\n"
    prices = store.load("DEMO.AX")
    assert list(prices.dates) == list(served.dates)
    np.testing.assert_allclose(prices.bars, served.bars)
    assert (prices.security.name, prices.security.currency, prices.security.exchange) == (
        "DEMO.AX Inc.",
        "AUD",
        "XASX",
    )


def test_null_and_unfinished_bars_are_never_stored(yahoo):
    served = made_up_prices(60)
    served.bars.iloc[10] = np.nan
    yahoo.serve(served, market_open=True)
    library.fetch(["DEMO"])
    assert list(store.read("DEMO")[0].rows.index) == list(served.dates.delete([10, 59]))


def test_a_currencys_days_end_where_the_next_start_up_to_yesterday(yahoo):
    served = made_up_prices(80, "EURUSD=X")
    starts = served.bars["open"].copy()
    served.bars.loc[served.dates[:-1], ["close", "adj_close"]] = np.c_[starts[:-1], starts[:-1]]
    served.bars["volume"] = 0.0
    yahoo.serve(served, market_open=True)
    library.fetch(["EURUSD=X"])
    assert store.load("EURUSD=X").bars["close"].tolist() == pytest.approx(starts[1:].tolist())


@pytest.mark.parametrize(("time", "rows"), [("16:10", 59), ("18:00", 60)])
def test_a_day_whose_last_trade_was_early_is_kept_once_it_is_over(yahoo, time, rows):
    served = made_up_prices(60)
    yahoo.serve(served, market_open=True)
    now = pd.Timestamp(f"{served.dates[-1].date()} {time}", tz="America/New_York")
    assert library.fetch(["DEMO"], now=lambda: now)[0].rows == rows


def test_a_listed_split_that_yahoo_has_undone_is_not_undone_again(yahoo):
    served = made_up_prices(60)
    yahoo.serve(served, splits={"2018-02-01": 4})
    library.fetch(["DEMO"])
    assert store.read("DEMO")[0].rows.loc["2018-02-01", "split"] == 4
    np.testing.assert_allclose(store.load("DEMO").log_closes, served.log_closes)


@pytest.mark.parametrize(
    ("body", "status", "kind", "words"),
    [
        ("Too Many Requests", 429, RateLimitError, "download a file"),
        ("<html>Will be right back</html>", 200, OutageError, "Yahoo is down"),
        ('{"chart": {"result": null, "error": {"description": "Oops"}}}', 500, OutageError, "HTTP 500"),
        ('{"finance": {"error": {"code": "Unauthorized"}}}', 401, OutageError, "HTTP 401"),
        ('{"chart": {"result": null, "error": {"description": "No"}}}', 404, UnknownSymbolError, "unknown"),
        (chart(made_up_prices(9)).replace('"quote"', '"bars"'), 200, ChangedFormError, "changed its form"),
        (chart(made_up_prices(1), market_open=True), 200, UnknownSymbolError, "no finished"),
    ],
    ids=["429", "outage page", "500", "401", "404", "changed form", "only an unfinished bar"],
)
def test_each_failure_is_named_and_leaves_the_stored_prices(yahoo, body, status, kind, words):
    yahoo.serve(made_up_prices(60))
    library.fetch(["DEMO"])
    yahoo.answer("DEMO", body, status)
    [outcome] = library.fetch(["DEMO"])
    assert type(outcome.error) is kind
    assert words in str(outcome.error)
    assert len(store.load("DEMO")) == 60


def test_no_network_is_told_apart_from_an_unknown_symbol(yahoo):
    yahoo.stop()
    assert type(library.fetch(["UNSEEN"])[0].error) is NoNetworkError


def test_a_passing_outage_is_retried_although_yfinance_remembers_replies(yahoo):
    replies = iter([reply("<html>Will be right back</html>")])
    yahoo.answer("BLIP", lambda request: next(replies, reply(chart(made_up_prices(60, "BLIP")))))
    assert library.fetch(["BLIP"])[0].rows == 60


def test_requests_are_paced_and_retries_are_bounded(yahoo, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    for symbol in "ABCDE":
        yahoo.answer(symbol, "Too Many Requests", 429)
    source = Yahoo()
    source.pause = 0.5
    outcomes = library.fetch(list("ABCDE"), source)
    assert [type(outcome.error) for outcome in outcomes] == [RateLimitError] * 5
    assert waits == [4, 8, 0.5, 4, 8, 0.5, 4, 8]
    assert set(yahoo.asked) == set("ABC")


@pytest.mark.parametrize(("silence", "tries"), [(10, 3), (0, 1)], ids=["refused at once", "timed out"])
def test_a_network_that_swallows_requests_is_not_tried_again(yahoo, monkeypatch, silence, tries):
    monkeypatch.setattr("tickercast.sources.fetching.LONGEST_SILENCE", silence)
    yahoo.stop()
    source = Yahoo()
    source.history = Mock(wraps=source.history)
    library.fetch(["DEMO"], source)
    assert source.history.call_count == tries


def test_one_failure_does_not_stop_the_rest(yahoo):
    yahoo.serve(made_up_prices(60, "^IDX"))
    yahoo.serve(made_up_prices(60, "EURUSD=X"))
    result = run("fetch", "^IDX", "NOPE", "notes.csv", "EURUSD=X")
    assert result.exit_code == 1
    assert "2 of 4 failed" in result.stderr
    assert [entry.symbol for entry in store.listing()] == ["EURUSD=X", "^IDX"]


@pytest.mark.parametrize("rows", [slice(300, None), slice(None, -1)], ids=["much shorter", "ends earlier"])
def test_a_worse_reply_replaces_good_data_only_on_request(yahoo, rows):
    served = made_up_prices(400)
    yahoo.serve(served)
    run("fetch", "DEMO")
    yahoo.serve(type(served)("DEMO", served.bars.iloc[rows]))
    run("fetch", "DEMO")
    assert len(store.load("DEMO")) == 400
    assert "Replaced the stored 400 rows" in run("fetch", "DEMO", "--replace").stderr
    assert len(store.load("DEMO")) == len(served.bars.iloc[rows])


@pytest.mark.parametrize("lost", [30, 59], ids=["in the middle", "the last"])
def test_a_stored_session_that_comes_back_null_is_kept_on_the_new_scale(yahoo, lost):
    served = made_up_prices(60)
    yahoo.serve(type(served)("DEMO", served.bars * [2, 2, 2, 2, 2, 0.5]))
    run("fetch", "DEMO")
    gappy = served.to_frame()
    gappy.iloc[lost] = np.nan
    yahoo.serve(type(served)("DEMO", gappy))

    result = run("fetch", "DEMO")

    assert f"Kept 1 row that yahoo has no price for ({served.dates[lost]:%Y-%m-%d})" in result.stderr
    np.testing.assert_allclose(np.diff(store.load("DEMO").log_closes), np.diff(served.log_closes), atol=1e-8)


def test_a_null_last_bar_is_reported_until_it_is_filled(yahoo):
    served = made_up_prices(300)
    served.bars.iloc[-1] = np.nan
    yahoo.serve(served)
    assert f"no close ({served.dates[-1]:%Y-%m-%d})" in run("fetch", "DEMO").stderr
    yahoo.serve(made_up_prices(300))
    assert library.fetch(["DEMO"])[0].repairs == ()


def test_a_symbol_that_has_passed_to_another_security_is_not_swapped_silently(yahoo):
    yahoo.serve(made_up_prices(60))
    run("fetch", "DEMO")
    yahoo.serve(made_up_prices(61, seed=1))
    assert "--replace" in run("fetch", "DEMO").stderr
    assert len(store.load("DEMO")) == 60


def test_cached_cookies_without_the_one_that_counts_are_dropped(yahoo):
    import yfinance

    yahoo.serve(made_up_prices(60))
    library.fetch(["DEMO"])
    cookie = requests.cookies.create_cookie("A1", "d=1", domain=".yahoo.com")
    yfinance.cache.get_cookie_cache().store("curlCffi", {".yahoo.com": {"/": {"A1": cookie}}})
    yfinance.data.YfData()._cookie = yfinance.data.YfData()._crumb = None  # as in a new process
    assert library.fetch(["DEMO"])[0].error is None


def test_offline_stops_a_fetch_before_any_request(monkeypatch):
    monkeypatch.setattr("tickercast.sources.yahoo._chart", pytest.fail)
    with pytest.raises(OfflineError):
        Yahoo().history("DEMO")


def test_a_replay_session_works_offline_and_yfinances_settings_are_put_back():
    import yfinance

    class Replay(requests.Session):
        def send(self, request, **options):
            answer = requests.Response()
            answer.url, answer.status_code = request.url, 200
            answer._content = chart(made_up_prices(60)).encode() if "/chart/" in request.url else b"{}"
            return answer

    assert len(Yahoo(session=Replay()).history("DEMO").rows) == 60
    assert yfinance.config.debug.hide_exceptions is True
