"""A first visitor finds a company by its name, and gets its prices with no key."""

import exchange_calendars
import pandas as pd
import pytest
from playwright.sync_api import expect

from stock_data import FakeFileHost, FakeStockData
from support import made_up_prices

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
SESSIONS = exchange_calendars.get_calendar("XNYS", "2020-01-02", "2024-04-30").sessions
BARS = {
    symbol: made_up_prices(len(SESSIONS), seed=seed).bars.set_axis(SESSIONS).round(4)
    for seed, symbol in enumerate(["BRK-B", "KO", "QQQ", "TSLA", *(f"Z{number}" for number in range(40))])
}
DIVIDENDS = {"KO": dict.fromkeys(SESSIONS[55:1051:63], 0.485)}
SPLITS = {"TSLA": {pd.Timestamp("2022-08-25"): "3:1"}}


@pytest.fixture
def data_set():
    with FakeFileHost() as files, FakeStockData(files) as data:
        yield data


def rewrite(data_set, last, **options):
    """Each symbol's rows fall in two row groups, and QQQ has stopped."""
    prices = {symbol: bars[:last] for symbol, bars in BARS.items()} | {"QQQ": BARS["QQQ"][:"2024-01-10"]}
    data_set.rewrite(prices, DIVIDENDS, SPLITS, row_group_size=900, **options)


@pytest.fixture
def site(publish, data_set):
    host = publish("--stock-data", data_set.folder)
    page = host.folder / "index.html"
    page.write_text(page.read_text().replace("https://*.hf.co", data_set.file_host.address))
    rewrite(data_set, "2024-03-06", compression="snappy")
    return host.url


def find(page, text, symbol):
    page.get_by_role("combobox", name="Search for a symbol").fill(text)
    expect(page.get_by_role("option").first).to_contain_text(symbol)
    page.get_by_role("option").first.click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shows(page, heading, day):
    expect(page.locator(".symbol-head h1")).to_contain_text(heading)
    expect(page.locator(".symbol-head").get_by_text(f", {day}")).to_be_visible()
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")


def test_a_name_and_two_taps_give_a_current_forecast(with_services, site, data_set, saved, axe):
    page, services = with_services(service_workers="allow", **PHONE)
    page.goto(site)
    find(page, "Tesla", "TSLA")
    expect(page.get_by_role("link", name="ODC-BY")).to_be_visible()
    expect(button(page, "Agree and use Defeat Beta")).to_be_in_viewport(ratio=1)
    assert (axe(page), data_set.requests) == ([], [])

    button(page, "Agree and use Defeat Beta").tap()
    shows(page, "TSLA Tesla", "6 Mar")
    expect(button(page, "Type the price now")).to_be_visible()
    assert data_set.file_host.sent < len(data_set.file_host.files["stock_prices.parquet"]) / 2

    find(page, "coca cola", "KO")
    shows(page, "KO", "6 Mar")
    yearly = 4 * 0.485 / BARS["KO"]["close"]["2024-03-06"]
    expect(page.locator("main")).to_contain_text(f"Dividends of {yearly:.2%} a year come off the price")
    page.get_by_role("link", name="Your data").click()
    stored, bars = pd.read_csv(saved(page, "Export KO"), index_col="date"), BARS["KO"][:"2024-03-06"]
    columns = ["open", "high", "low", "close", "volume"]
    assert stored[columns].to_numpy() == pytest.approx(bars[columns].to_numpy())
    paid = pd.Series(DIVIDENDS["KO"]).reindex(bars.index, fill_value=0)
    total_returns = bars["close"] / (bars["close"].shift() - paid) - 1
    assert list(stored["adj_close"].pct_change()[1:]) == pytest.approx(list(total_returns[1:]), abs=1e-6)

    # By the next visit the file is in another codec, and its list still gives the old size.
    rewrite(data_set, "2024-03-07", compression="zstd", updates_spec=False)
    services.move_to(2024, 3, 8, 7)
    page.goto("about:blank")
    page.goto(f"{site}#/forecast?symbol=TSLA&from=file")
    shows(page, "TSLA", "7 Mar")
    rewrite(data_set, "2024-03-08", compression="zstd", store_decimal_as_integer=True)
    services.move_to(2024, 3, 9, 7)
    button(page, "Check for newer prices").click()
    shows(page, "TSLA", "8 Mar")

    page.get_by_text("Ready offline").wait_for()
    page.context.set_offline(True)
    page.reload()
    shows(page, "TSLA", "8 Mar")
    find(page, "berkshire", "BRK-B")
    expect(page.get_by_role("alert")).to_contain_text("You are offline")
    page.context.set_offline(False)
    shows(page, "BRK-B Berkshire", "8 Mar")
    assert services.asked == []


def test_what_the_data_set_cannot_give_has_a_next_step(with_services, site, data_set):
    page, services = with_services()
    page.goto(site)
    find(page, "nestle", "NESN.SW")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Nestlé")
    expect(page.get_by_role("link", name="history on Yahoo")).to_be_visible()
    expect(page.get_by_label("Your Twelve Data key")).to_be_hidden()

    data_set.file_host.honours_ranges = False
    find(page, "brk.b", "BRK-B")
    button(page, "Agree and use Defeat Beta").click()
    expect(page.get_by_role("alert")).to_contain_text("Defeat Beta isn't answering as it should")
    expect(page.get_by_role("link", name="history on Yahoo")).to_be_visible()
    data_set.file_host.honours_ranges = True
    rewrite(data_set, "2024-03-06", write_statistics=False)  # Nothing then says where a symbol is.
    with page.expect_request("**/stock_prices.parquet"):
        button(page, "Try again").click()
    expect(page.get_by_role("alert")).to_contain_text("Defeat Beta isn't answering as it should")
    rewrite(data_set, "2024-03-06")
    button(page, "Try again").click()
    shows(page, "BRK-B", "6 Mar")

    services.stocks |= {"VTI": services.stocks["A"], "QQQ": BARS["QQQ"]}
    find(page, "vanguard total", "VTI")
    expect(page.get_by_role("alert")).to_contain_text("Defeat Beta has no prices of VTI")
    page.get_by_label("Your Twelve Data key").fill(services.key)
    page.keyboard.press("Enter")
    shows(page, "VTI Vanguard Total", "6 Mar")

    find(page, "qqq", "QQQ")
    expect(page.get_by_text("prices of QQQ stopped 8 weeks ago")).to_be_visible()
    button(page, "Use Twelve Data").click()
    shows(page, "QQQ", "6 Mar")
    expect(page.locator(".symbol-head .badge.info")).to_have_text("Twelve Data")
