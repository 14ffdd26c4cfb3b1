"""A user's own prices: dropped, pasted, asked about, kept and deleted."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from support import made_up_prices, save_csv


@pytest.fixture
def page(page, site):
    page.goto(f"{site}?backend=wasm#/forecast?symbol=^GSPC&from=sample")
    return page


def choose(page, name, text):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def closes(rows=60, seed=0):
    return made_up_prices(rows, seed=seed).bars[["close"]].round(2)


def test_an_unusable_file_gets_one_message_and_nothing_to_download(page):
    for text, message in [
        ("", "empty"),
        ("Dear diary,\nno prices today.\n", "price"),
        (closes(10).to_csv(), "needs at least 30 rows of daily prices for a forecast, and has 10"),
    ]:
        choose(page, "bad.csv", text)
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.get_by_role("button", name="Download CSV")).to_have_count(0)

    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("^GSPC")


def test_the_button_never_saves_the_forecast_of_the_file_before(page, saved):
    for seed in range(3):
        choose(page, "same name.csv", closes(seed=seed).to_csv())
        assert pd.read_csv(saved(page))["origin_close"][0] == closes(seed=seed)["close"].iloc[-1]


def test_a_file_can_be_dropped_and_a_table_pasted(page, saved):
    page.locator(".headline").wait_for()
    dropped = page.evaluate_handle(
        "(text, data = new DataTransfer()) => (data.items.add(new File([text], 'DROPPED.csv')), data)",
        closes().to_csv(),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    assert pd.read_csv(saved(page))["symbol"][0] == "DROPPED"

    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Rows from a web page").fill("no prices")
    page.get_by_role("button", name="Use these prices").click()
    page.get_by_role("button", name="Edit the table").click()
    expect(page.get_by_label("Rows from a web page")).to_have_value("no prices")
    page.get_by_label("Rows from a web page").fill(closes(seed=1).to_csv(sep="\t"))
    page.get_by_label("Symbol or name").fill("PASTED")
    page.get_by_role("button", name="Use these prices").click()
    assert pd.read_csv(saved(page))["symbol"][0] == "PASTED"


def test_a_file_of_many_symbols_offers_the_choice(page, saved, axe):
    table = pd.concat({symbol: closes(seed=seed) for seed, symbol in enumerate("ABC")}, names=["symbol"])

    choose(page, "many.csv", table.to_csv())
    page.get_by_role("dialog").wait_for()
    assert axe(page) == []
    page.get_by_role("button", name="B", exact=True).click()
    assert pd.read_csv(saved(page))["origin_close"][0] == table.loc["B", "close"].iloc[-1]

    choose(page, "many.csv", table.to_csv())
    page.get_by_role("button", name="Import all 3").click()
    page.get_by_text("Imported 3 symbols").wait_for()
    page.get_by_role("link", name="Watchlist").click()
    expect(page.get_by_role("row").filter(has_text="Your file")).to_have_count(3)


def test_dates_that_read_both_ways_are_asked_about(page, saved):
    dates = [f"{a:02}/{b:02}/2023" for a in range(1, 13) for b in range(1, 13)]
    table = pd.DataFrame({"date": dates, "close": closes(len(dates))["close"].to_numpy()})
    table = table.drop(index=[143]).sample(frac=1, random_state=0)

    choose(page, "unclear.csv", table.to_csv(index=False))
    page.get_by_role("button", name="Day first").click()

    last = pd.read_csv(saved(page)).iloc[0]
    assert (last["origin"], last["origin_close"]) == ("2023-12-11", table["close"][131])


def test_unknown_columns_can_be_named_and_markup_stays_text(page, saved, axe):
    table = closes().assign(other=lambda rows: 2 * rows["close"])
    table.columns, table.index.name = ["<img src=x>", "=1+1"], "qqq"

    choose(page, "=<i>evil.csv", table.to_csv())
    page.get_by_label("Date", exact=True).select_option(label="qqq")
    expect(page.get_by_role("columnheader", name="<img src=x>")).to_be_visible()
    assert axe(page) == []
    page.get_by_label("Close", exact=True).and_(page.locator("select")).select_option(label="=1+1")
    page.get_by_role("button", name="Use these columns").click()

    forecast = pd.read_csv(saved(page))
    assert (forecast["symbol"][0], forecast["origin_close"][0]) == ("'=<i>evil", table["=1+1"].iloc[-1])
    expect(page.get_by_role("heading", level=1)).to_have_text("=<i>evil")


def test_repairs_are_reported(page):
    table = closes(200)
    choose(page, "TWICE.csv", pd.concat([table, table.iloc[[50]]]).sort_index().to_csv())

    expect(page.locator(".about")).to_contain_text("Left out 1 row that repeated a date")
    expect(page.locator(".about")).to_contain_text("dates ahead are approximate")
    expect(page.get_by_text(re.compile(r"Last price \d+ years ago"))).to_be_visible()


def test_each_doubtful_split_has_a_switch_that_is_remembered(page, saved):
    table = closes(200)
    table.iloc[100:] /= 2
    table.iloc[150:] /= 3
    choose(page, "HALVED.csv", table.to_csv())
    expect(page.locator(".doubts")).to_contain_text(re.compile("3:1 split, and undid.*2:1 split, and undid"))

    page.get_by_role("group", name=f"{table.index[100]:%F}").get_by_role("button", name="A real move").click()
    page.get_by_text("As you chose").first.wait_for()
    page.get_by_role("link", name="Your data").click()
    page.reload()

    rows = pd.read_csv(saved(page, "Export HALVED"))
    assert list(rows["adj_close"] / rows["close"]) == pytest.approx([1 / 3] * 150 + [1] * 50)


def test_one_day_files_join_into_histories(page, saved):
    table = closes(31)
    files = [
        {"name": f"{day:%Y%m%d}.csv", "mimeType": "", "buffer": f"SYMBOL,CLOSE\nA,{close}\nB,7\n".encode()}
        for day, close in table["close"].items()
    ]
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="A", exact=True).click()

    last = pd.read_csv(saved(page)).iloc[0]
    assert (last["origin"], last["origin_close"]) == (f"{table.index[-1]:%F}", table["close"].iloc[-1])


def test_imports_outlast_the_page_and_can_be_exported_and_deleted(page, saved, tmp_path):
    first, second = made_up_prices(60, "data"), replace(made_up_prices(70, seed=5), symbol="data")
    for prices in (first, second):
        page.locator("input[type=file]").set_input_files(save_csv(prices, tmp_path))
        saved(page)
    page.reload()
    page.get_by_role("link", name="Your data").click()

    exported = pd.read_csv(saved(page, "Export all")).groupby("symbol")["close"].last()
    assert exported.to_dict() == pytest.approx(
        {"data": first.bars["close"].iloc[-1], "data (2)": second.bars["close"].iloc[-1]}
    )
    page.get_by_role("button", name="Delete all").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_text("No imported prices").wait_for()
    page.reload()
    expect(page.get_by_text("No imported prices")).to_be_visible()


def test_a_browser_that_stores_nothing_still_forecasts(page, saved):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError') }")
    page.reload()

    choose(page, "DEMO.csv", closes().to_csv())

    assert pd.read_csv(saved(page))["symbol"][0] == "DEMO"
    expect(page.get_by_text("won't store these prices")).to_be_visible()


def test_a_file_can_be_renamed_and_an_unfinished_day_is_no_split(page, saved):
    table = closes()
    table.index = pd.date_range(end="2024-03-08", periods=len(table), name="date")
    page.clock.set_fixed_time("2024-03-08T15:00:00Z")
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Rows from a web page").fill(table.to_csv())
    page.evaluate(  # The page's clock doesn't date its files.
        "void (File = class extends File { constructor(b, n) { super(b, n, {lastModified: Date.now()}) } })"
    )
    page.get_by_role("button", name="Use these prices").click()
    expect(page.locator(".notice.warn")).to_contain_text("2024-03-08")
    expect(page.get_by_text("A split")).to_have_count(0)

    page.get_by_role("button", name="Rename").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("COIN")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="COIN").wait_for()
    assert list(pd.read_csv(saved(page)).loc[0, ["symbol", "origin"]]) == ["COIN", "2024-03-07"]
    page.get_by_role("link", name="Your data").click()
    expect(page.get_by_role("rowheader")).to_have_text(["COIN"])


def test_files_join_each_other_and_pasted_rows_join_the_page_until_undone(page, saved):
    table = closes(90)
    table.iloc[60:] /= 4
    parts = {"prices_2.csv": table[20:40], "prices_1.csv": table[:20], "prices_3.csv": table[40:60]}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": part.to_csv().encode()} for name, part in parts.items()]
    )
    expect(page.get_by_role("heading", level=1)).to_have_text("prices")

    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Rows from a web page").fill(table[60:63].to_csv())
    page.get_by_role("button", name="Use these prices").click()
    page.get_by_role("button", name="It was a split").click()
    expect(page.get_by_role("status").filter(has_text="3 rows added")).to_contain_text("multiplied by 0.25")
    assert pd.read_csv(saved(page))["origin_close"][0] == table["close"].iloc[62]

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".last-price")).to_contain_text(f"{table['close'].iloc[59]:.2f}")
