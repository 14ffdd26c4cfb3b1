"""A visitor to a static site gets today's prices from outside services."""

import pandas as pd
import pytest
from playwright.sync_api import expect


@pytest.fixture
def site(publish):
    """With the keyless data set off, stocks come from Twelve Data."""
    return publish("--stock-data", "off").url


def search(page, text):
    page.get_by_role("combobox", name="Search for a symbol").fill(text)
    page.keyboard.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def enter_key(page, key):
    page.get_by_label("Your Twelve Data key").fill(key)
    page.keyboard.press("Enter")


def shows(page, symbol, day):
    expect(page.locator(".symbol-head h1")).to_contain_text(symbol)
    expect(page.locator(".symbol-head")).to_contain_text(f", {day}")
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")


def test_coins_and_currencies_need_a_yes_and_no_key_and_stay_for_offline(with_services, site, saved, axe):
    page, services = with_services(service_workers="allow")
    page.goto(site)
    page.get_by_text("Ready offline").wait_for()
    search(page, "btc")
    expect(page.get_by_role("link", name="Binance's terms")).to_be_visible()
    assert axe(page) == []
    assert services.asked == []

    button(page, "Agree and use Binance").click()
    shows(page, "BTC-USDT", "6 Mar")
    expect(page.get_by_text("Priced in Tether")).to_be_visible()
    bitcoin = services.coins["BTCUSDT"]["close"]
    assert list(pd.read_csv(saved(page)).loc[0, ["origin", "origin_close"]]) == [
        "2024-03-06",
        bitcoin["2024-03-06"],
    ]
    assert services.symbols() == ["BTCUSDT"] * 2  # The history takes two pages.
    button(page, "Star BTC-USDT").click()

    search(page, "nope-usd")
    expect(page.get_by_role("alert")).to_have_text("Binance doesn't know NOPE-USDT. Check the spelling.")
    services.symbols()
    search(page, "eur/usd")
    button(page, "Agree and use Frankfurter").click()
    shows(page, "EURUSD", "7 Mar")
    expect(page.get_by_text("European Central Bank's fixing")).to_be_visible()
    assert services.symbols() == ["USD"]

    page.goto("about:blank")
    page.goto(site)
    shows(page, "BTC-USDT", "6 Mar")
    assert services.asked == [], "nothing newer can be had yet"

    services.move_to(2024, 3, 10, 9)
    page.context.set_offline(True)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("You are offline")
    shows(page, "BTC-USDT", "6 Mar")
    page.context.set_offline(False)
    shows(page, "BTC-USDT", "9 Mar")
    assert services.symbols() == ["BTCUSDT"]


def test_a_key_is_entered_once_and_goes_nowhere_but_to_its_service(with_services, site, saved):
    page, services = with_services()
    page.goto(site)
    button(page, "Star AAPL").click()
    page.get_by_role("link", name="Get current prices").click()
    enter_key(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("doesn't accept your key")
    enter_key(page, f" {services.key} ")
    shows(page, "AAPL Apple", "6 Mar")
    expect(button(page, "Star AAPL")).to_have_attribute("aria-pressed", "true")
    assert not any(services.key in address for address in [page.url, *(one.url for one in services.asked)])

    services.refusal = "dayLimit"
    button(page, "Check for newer prices").click()
    expect(page.get_by_role("alert")).to_contain_text("all of today's requests")
    shows(page, "AAPL", "6 Mar")
    services.refusal = None

    # Pasted rows extend it. The service then restates its history for a split, and the two still join.
    services.move_to(2024, 3, 11, 12)
    apple = services.stocks["AAPL"]
    button(page, "Paste a table").click()
    page.get_by_label("Rows from a web page").fill(apple.loc["2024-03-06":"2024-03-08", ["close"]].to_csv())
    services.refusal = "limit"
    button(page, "Use these prices").click()
    shows(page, "AAPL", "8 Mar")
    expect(page.get_by_role("alert")).to_contain_text("too many requests")
    services.refusal = None
    services.stocks["AAPL"] = apple / 4
    services.move_to(2024, 3, 13, 12)
    page.reload()
    shows(page, "AAPL", "12 Mar")
    page.get_by_role("link", name="Your data").click()
    exported = pd.read_csv(saved(page, "Export AAPL"), index_col="date")["close"]
    assert list(exported) == pytest.approx(list(apple["close"][:"2024-03-12"] / 4))

    # Prices of something else never join unasked.
    services.stocks["AAPL"] = services.stocks["A"]
    services.move_to(2024, 3, 14, 12)
    page.get_by_role("link", name="AAPL", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("The stored prices are unchanged")
    shows(page, "AAPL", "12 Mar")
    button(page, "Replace them with Twelve Data's").click()
    shows(page, "AAPL", "13 Mar")

    page.get_by_role("link", name="Your data").click()
    backup = saved(page, "Download a backup")
    assert services.key not in backup.read_text()
    button(page, "Withdraw: Twelve Data").click()
    expect(button(page, "Use Twelve Data")).to_be_visible()
    page.locator("input[type=file]").set_input_files(backup)
    page.get_by_text("Restored", exact=False).first.wait_for()
    services.symbols()
    services.move_to(2024, 3, 20, 12)
    page.goto("about:blank")
    page.goto(site)
    page.get_by_text("These prices are not kept up to date.").wait_for()
    assert services.asked == []


def test_holdings_need_their_own_yes_and_two_tabs_keep_to_one_rate(with_services, site):
    page, services = with_services()
    held = list("ABCDEFGHIJ")
    page.goto(f"{site}#/storage")
    button(page, "Use Twelve Data").click()
    enter_key(page, services.key)
    page.get_by_role("link", name="Portfolio").click()
    page.get_by_text("Import holdings").wait_for()
    text = "Symbol,Quantity\n" + "".join(f"{symbol},7319\n" for symbol in held)
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    page.get_by_text("which shows what you hold").wait_for()
    assert services.asked == []

    button(page, "Fetch my holdings' prices").click()
    expect(page.get_by_text("Updating your holdings' prices: 8 of 10")).to_be_visible()
    other = page.context.new_page()
    other.goto(f"{site}#/forecast?symbol=AAPL")
    expect(other.get_by_text("takes 8 requests a minute")).to_be_visible()
    assert not any("7319" in request.url or request.post_data for request in services.asked)
    assert services.symbols() == held[:8]
    page.context.clock.fast_forward(61_000)
    shows(other, "AAPL", "6 Mar")
    expect(page.get_by_text("Updating your")).to_have_count(0)
    assert sorted(services.symbols()) == ["AAPL", "I", "J"]

    # On the next day, opening the site refreshes what is starred and not what is only held.
    other.close()
    page.get_by_role("link", name="Watchlist").click()
    for symbol in "AB":
        button(page, f"Star {symbol}").click()
        expect(button(page, f"Star {symbol}")).to_have_attribute("aria-pressed", "true")
    services.move_to(2024, 3, 8, 12)
    services.refusal = "limit"
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Not updated: B, A.")
    assert services.symbols() == ["B"], "a refusal of one stands for the rest"
    services.refusal = None
    button(page, "Try again").click()
    expect(page.get_by_role("row").filter(has_text="yesterday")).to_have_count(2)
    assert services.symbols() == ["B", "A"]


def test_a_host_can_turn_it_all_off(with_services, publish):
    page, services = with_services()
    page.goto(f"{publish().url}#/forecast?symbol=BTC")
    button(page, "Agree and use Binance").click()
    shows(page, "BTC-USDT", "6 Mar")
    services.symbols()

    services.move_to(2024, 3, 20, 12)
    publish("--no-live-services")
    page.reload()
    shows(page, "BTC-USDT", "6 Mar")
    search(page, "eth-usd")
    expect(page.get_by_role("alert")).to_have_text("This site doesn't carry that symbol.")
    assert page.faults == []
    is_refused = (
        "fetch('https://data-api.binance.vision/api/v3/klines?symbol=X').then(() => false, () => true)"
    )
    assert page.evaluate(is_refused)
    assert services.asked == []
    assert "Content Security Policy" in page.faults[0]
    page.faults.clear()


def test_a_file_of_the_same_name_is_never_overwritten_nor_taken_for_the_services(with_services, site):
    page, services = with_services()
    page.goto(site)
    own = services.stocks["B"].loc[:"2024-02-29", ["close"]].to_csv().encode()
    page.locator("input[type=file]").set_input_files({"name": "A.csv", "mimeType": "text/csv", "buffer": own})
    page.get_by_role("link", name="Get current prices").click()
    enter_key(page, services.key)
    expect(page.get_by_text("your “A” is unchanged")).to_be_visible()
    shows(page, "A (2)", "6 Mar")

    page.goto(f"{site}#/forecast?symbol=A&from=file")
    shows(page, "A", "29 Feb")
    button(page, "Rename").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("A (2)")
    page.keyboard.press("Enter")
    shows(page, "A (2)", "29 Feb")
    expect(page.locator(".symbol-head .badge.info")).to_have_text("Your file")

    services.symbols()
    page.goto(f"{site}#/forecast?symbol=C&from=file")
    expect(button(page, "Get current prices")).to_be_visible()
    assert services.asked == [], "a link to somebody's file sends its name nowhere"
