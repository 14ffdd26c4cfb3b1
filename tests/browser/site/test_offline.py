"""After one visit the site needs no server; and under `serve` it is live."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from fakes import FakeYahoo
from serving import Server
from support import made_up_prices, save_csv
from tickercast.publishing.built import built_site


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")


def test_every_view_and_symbol_works_with_the_server_gone(page, publish, saved, tmp_path):
    files = [
        save_csv(made_up_prices(700, name, seed), tmp_path) for seed, name in enumerate(["A", "B", "MINE"])
    ]
    host = publish(*files[:2])
    page.goto(host.url)
    page.get_by_text("Ready offline").wait_for()
    manifest = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {error["errorId"] for error in manifest["installabilityErrors"]} <= {"in-incognito"}
    host.stop()

    page.goto(f"{host.url}?backend=cpu#/forecast?symbol=B&model=walk")
    assert pd.read_csv(saved(page))["symbol"][0] == "B"
    page.goto(f"{host.url}#/record?symbol=B")
    page.get_by_text("The biggest misses").wait_for()
    page.locator("input[type=file]").set_input_files(files[2])
    expect(page.get_by_role("heading", level=1)).to_have_text("MINE")
    page.get_by_role("link", name="Watchlist").click()
    expect(page.get_by_text("3 symbols, forecast by")).to_be_visible()
    for link in page.get_by_role("navigation").get_by_role("link").all():
        link.click()
        expect(page).to_have_title(re.compile(link.inner_text()))
        page.locator("main .card").first.wait_for()
        expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("link", name="Models").click()
    page.frame_locator("iframe").first.locator("table, canvas, svg").first.wait_for()
    expect(page.get_by_text("Ready offline")).to_be_visible()


def test_on_plain_http_all_but_offline_use_works(page, site, saved, tmp_path):
    page.goto(site.replace("127.0.0.1", "plain.test"))
    assert not page.evaluate("isSecureContext")

    page.locator("input[type=file]").set_input_files(save_csv(made_up_prices(60), tmp_path))
    assert pd.read_csv(saved(page))["symbol"][0] == "DEMO"
    page.reload()
    page.get_by_role("link", name="Watchlist").click()
    page.get_by_text("9 symbols, forecast by").wait_for()  # the eight samples, and the file
    expect(page.locator("footer")).not_to_contain_text("offline")


def test_a_new_publish_is_picked_up_whole(page, publish, tmp_path):
    def publish_only(symbol, seed):
        return publish(save_csv(made_up_prices(60, symbol, seed), tmp_path), "--title", f"{symbol} site")

    heading = page.get_by_role("heading", level=1)
    host = publish_only("FIRST", 0)
    page.goto(host.url)
    page.get_by_text("Ready offline").wait_for()

    publish_only("SECOND", 1)
    page.reload()
    expect(heading).to_have_text("SECOND")
    page.get_by_text("Ready offline").wait_for()

    # Someone at work is asked first, and until then the old version is still whole.
    page.get_by_role("link", name="Your data").click()
    publish_only("THIRD", 2)
    page.evaluate("navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => 0)")
    page.get_by_text("This site has been updated").wait_for()
    page.get_by_role("link", name="Watchlist").click()
    expect(page.locator("tbody")).to_contain_text("SECOND")
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator("tbody")).to_contain_text("THIRD")

    # Nor does a new tab, which takes a new version at once, cost this one what is half done.
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_role("dialog").get_by_role("textbox").first.fill("half done")
    publish_only("FOURTH", 3)
    tab = page.context.new_page()
    tab.goto(host.url)
    expect(tab.get_by_role("heading", level=1)).to_have_text("FOURTH")
    expect(page.get_by_role("dialog").get_by_role("textbox").first).to_have_value("half done")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator("tbody")).to_contain_text("FOURTH")


def test_a_large_site_is_saved_only_when_asked(page, publish, tmp_path, monkeypatch):
    large = tmp_path / "large"
    shutil.copytree(built_site(), large)
    (large / "large.bin").write_bytes(bytes(26_000_000))
    monkeypatch.setenv("TICKERCAST_SITE", str(large))
    page.goto(publish().url)
    is_saved = "caches.match('large.bin', { ignoreSearch: true }).then(Boolean)"

    button = page.get_by_role("button", name=re.compile(r"Save for use offline \(\d\d\.\d MB\)"))
    button.wait_for()
    assert not page.evaluate(is_saved)
    button.click()
    page.get_by_text("Ready offline").wait_for()
    assert page.evaluate(is_saved)


def test_under_serve_any_symbol_comes_through_the_backend_and_stays_for_offline(page, saved):
    live = made_up_prices(80, "MSFT")
    with FakeYahoo() as yahoo, Server() as server:
        yahoo.serve(live)
        page.goto(server.url)
        page.get_by_text("Ready offline").wait_for()
        expect(page.get_by_role("link", name="Get current prices")).to_be_visible()
        assert "MSFT" not in str(yahoo.asked)
        for typed, shown in [("nope", "No prices for NOPE"), ("micro", "MSFT Inc.")]:
            page.get_by_role("combobox", name="Search for a symbol").fill(typed)
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", level=1)).to_contain_text(shown)
        assert pd.read_csv(saved(page))["origin_close"][0] == pytest.approx(live.bars["close"].iloc[-1])
        page.get_by_role("link", name="Watchlist").click()
        page.get_by_text("8 symbols, forecast by").wait_for()  # the sample of MSFT has given way

    page.reload()
    expect(page.locator("tbody tr").first).to_contain_text(re.compile(r"MSFT Inc\..* to "))
