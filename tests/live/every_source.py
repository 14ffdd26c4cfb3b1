"""Ask every real source once: `make test-live`. Its name keeps plain `pytest` from collecting it.

Twelve Data is tried if TWELVE_DATA_KEY is set.
"""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from tickercast import library
from tickercast.publishing.built import built_site
from tickercast.sources.catalog import SOURCES
from tickercast.sources.chains import fetch_chain
from tickercast.sources.yahoo import Yahoo

SYMBOLS = {"yahoo": "KO", "yahoo-page": "KO", "b3": "PETR4", "ecb": "EURUSD"}
SERVICES = {"Defeat Beta": "KO", "Binance": "BTC-USDT", "Frankfurter": "EURUSD", "Twelve Data": "KO"}
RECENTLY = pd.Timestamp.now() - pd.Timedelta(days=7)


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    if os.environ.get("TICKERCAST_OFFLINE", "") not in ("", "0"):
        pytest.exit("TICKERCAST_OFFLINE is set, and these tests ask the real sources.", returncode=1)
    monkeypatch.setenv("TICKERCAST_HOME", str(tmp_path / "home"))


def fetched(source):
    [outcome] = library.fetch([SYMBOLS[source]], source)
    assert not outcome.error
    return library.load(outcome.symbol)


@pytest.mark.parametrize("source", SOURCES)
def test_a_source_has_recent_prices(source):
    prices = fetched(source)
    assert len(prices.dates) > 200
    assert prices.dates[-1] > RECENTLY


def test_yahoo_has_earnings_dates_options_and_a_search():
    prices = fetched("yahoo")
    assert prices.security.earnings
    assert len(fetch_chain(prices)) > 20
    assert "TSLA" in [found["symbol"] for found in Yahoo().search("Tesla")]


@pytest.fixture
def page():
    """The built site in Chromium, which holds each service to the page's policy and to CORS."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=built_site()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"http://127.0.0.1:{server.server_port}")
        page.on("console", lambda message: print(message.text))
        yield page
        server.shutdown()


@pytest.mark.parametrize("service", SERVICES)
def test_a_browser_gets_recent_prices_from_a_service(page, service):
    symbol, key = SERVICES[service], os.environ.get("TWELVE_DATA_KEY")
    if service == "Twelve Data" and not key:
        pytest.skip("needs a key in TWELVE_DATA_KEY")
    page.goto("/#/storage")
    page.get_by_role("button", name=f"Use {service}").click()
    if service == "Twelve Data":
        page.get_by_label("Your Twelve Data key").fill(key)
    page.get_by_role("button", name=f"Agree and use {service}").click()
    page.goto(f"/#/forecast?symbol={symbol}")
    expect(page.locator(".symbol-head .badge.info, [role=alert]")).to_have_text([service], timeout=120_000)

    page.goto("/#/storage")
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Export {symbol}").click()
    rows = pd.read_csv(download.value.path(), parse_dates=["date"])
    assert rows["date"].iloc[-1] > RECENTLY
    if service == "Defeat Beta":
        # A year of Coca-Cola's dividends, and none of them too large: they are on the prices' scale.
        adjustment = (rows["adj_close"] / rows["close"]).pct_change()
        assert 0.015 < adjustment.iloc[-252:].sum() < 0.05
        assert adjustment.max() < 0.015
