"""The second time: newer rows find their security, and what the page says stays true."""

from dataclasses import replace

from playwright.sync_api import expect

from support import made_up_prices, save_csv


def choose(page, name, rows):
    file = {"name": name, "mimeType": "", "buffer": rows.to_csv().encode()}
    page.locator("input[type=file]").set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_pasted_day_is_part_of_a_published_symbol_in_every_tab(page, publish, tmp_path):
    prices = made_up_prices(105, "PUB")
    closes = prices.bars["close"]
    host = publish(save_csv(replace(prices, bars=prices.bars[:100]), tmp_path))
    page.goto(f"{host.url}?backend=wasm#/forecast?symbol=PUB&ask=trade")
    press(page, "Star PUB")
    press(page, "Save this plan")
    tab = page.context.new_page()
    tab.goto(f"{host.url}?backend=wasm#/forecast?symbol=PUB")

    press(page, "Paste a table")
    page.get_by_label("Rows from a web page").fill(closes[100:101].to_csv())
    press(page, "Use these prices")
    for each in (page, tab):
        expect(each.locator(".last-price")).to_contain_text(f"{closes.iloc[100]:.2f}")
        expect(each.get_by_role("button", name="Star PUB")).to_have_attribute("aria-pressed", "true")

    publish(save_csv(prices, tmp_path))
    page.reload()
    expect(page.locator(".last-price")).to_contain_text(f"{closes.iloc[-1]:.2f}")
    page.get_by_role("link", name="Plans", exact=True).click()
    expect(page.get_by_role("rowheader")).to_contain_text("PUB")
    page.get_by_role("link", name="Watchlist").click()
    page.get_by_text("1 symbol, forecast").wait_for()
    expect(page.get_by_role("row").filter(has_text="PUB")).to_have_count(1)


def test_a_plan_and_a_picked_date_outlast_tomorrows_download_and_everything_can_be_deleted(page, site):
    rows = made_up_prices(130).bars[["close"]].round(2)
    rows.iloc[120:] /= 2
    page.goto(f"{site}?backend=wasm#/forecast?symbol=TSLA&ask=trade")
    page.get_by_role("heading", name="Current prices for Tesla").wait_for()
    choose(page, "HistoricalData_1.csv", rows[:100])
    page.get_by_label("Your account").fill("25000")
    page.get_by_label("Any date").fill(f"{rows.index[104]:%F}")
    page.get_by_text("Model settings").click()
    page.get_by_label("Forecast from").fill(f"{rows.index[50]:%F}")
    page.get_by_text("Looking back").wait_for()
    page.get_by_label("Any date").fill(f"{rows.index[60]:%F}")
    press(page, "Back to the latest")
    expect(page.get_by_label("Any date")).to_have_value(f"{rows.index[109]:%F}")

    close = rows["close"].iloc[99]
    levels = f"stop={0.6 * close:.2f}&target={1.5 * close:.2f}&days=quarter"
    page.goto(f"{site}?backend=wasm#/forecast?symbol=TSLA&from=file&ask=trade&{levels}")
    press(page, "Save this plan")
    page.get_by_label("Any date").fill(f"{rows.index[104]:%F}")
    choose(page, "HistoricalData_2.csv", rows[1:].drop(rows.index[105:110]))
    expect(page.get_by_role("heading", level=1)).to_have_text("TSLA")
    expect(page.get_by_text("5 trading days between")).to_be_visible()
    expect(page.get_by_text("The forecast starts on")).to_have_count(0)
    news = page.get_by_role("region", name="Since your last visit")
    press(page, "A real move")
    expect(news).to_contain_text("was touched on")
    press(page, "A split")
    expect(news).to_contain_text("are untouched")

    page.get_by_role("link", name="Plans", exact=True).click()
    page.get_by_role("button", name="Delete TSLA").click()
    press(page, "Undo")
    page.get_by_role("link", name="Your data").click()
    expect(page.get_by_role("region", name="Your plans")).to_contain_text("1 plan")
    expect(page.get_by_role("region", name="What you typed")).to_contain_text("25,000")
    press(page, "Delete everything")
    press(page, "Delete")
    page.get_by_text("is deleted").wait_for()
    page.reload()
    page.get_by_text("No imported prices").wait_for()
    [origin] = page.context.storage_state(indexed_db=True)["origins"] or [{"indexedDB": []}]
    assert not any(store["records"] for database in origin["indexedDB"] for store in database["stores"])
