"""Real exports and real pages, as their vendors wrote them."""

import re

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect


@pytest.fixture
def choose(page, site, market_data):
    page.goto(f"{site}?backend=wasm#/forecast?symbol=^GSPC&from=sample")
    return lambda name: page.locator("input[type=file]").first.set_input_files(market_data / "exports" / name)


def test_every_export_gives_its_rows_dates_and_closes(page, choose, saved, market_data):
    for expected in pd.read_csv(market_data / "exports-expected.csv").itertuples():
        choose(expected.file)
        page.locator(".headline").or_(page.get_by_role("alert")).wait_for()
        dates, closes = (expected.first_date, expected.last_date), (expected.first_close, expected.last_close)
        if expected.rows < 30:
            expect(page.get_by_role("alert")).to_contain_text(f"and has {expected.rows}.")
            for day, close in zip(map(pd.Timestamp, dates), closes, strict=True):
                expect(page.locator("main")).to_contain_text(f"{close:,.2f} on {day.day} {day:%b %Y}")
            continue
        symbol = page.evaluate("new URLSearchParams(location.hash.split('?')[1]).get('symbol')")
        page.get_by_role("link", name="Your data").click()
        rows = pd.read_csv(saved(page, re.compile(f"^Export {re.escape(symbol).replace('/', '.')}$")))

        ends = rows.iloc[[0, -1]]
        assert (len(rows), *ends["date"]) == (expected.rows, *dates), expected.file
        assert list(ends["close"]) == pytest.approx(closes, rel=1e-5), expected.file
        # Another vendor's file of the same security would join this one.
        page.get_by_role("button", name="Delete everything").click()
        page.get_by_role("button", name="Delete", exact=True).click()
        page.get_by_text("is deleted").wait_for()


def test_the_other_exports_get_a_choice_or_a_message(page, choose):
    choose("chinese_utf8_akshare_600519.csv")
    expect(page.get_by_role("alert")).to_contain_text("weekly")
    choose("yfinance_multi_ticker.csv")
    expect(page.get_by_role("dialog")).to_contain_text("There are 3 symbols")
    for name, day in {
        "bse_bhavcopy_EQ060521.CSV": "6 May 2021",
        "nse_bhavcopy_legacy_31MAR2021.csv": "31 Mar 2021",
        "nse_bhavcopy_sec_full_20170331.csv": "31 Mar 2017",
        "nse_bhavcopy_udiff_20250829.csv": "29 Aug 2025",
    }.items():
        choose(name)
        page.get_by_label("Filter the symbols").wait_for()
        page.locator(".symbol-choices button").first.click()
        expect(page.get_by_role("alert")).to_contain_text("and has 1.")
        expect(page.locator("main")).to_contain_text(f"on {day}. If your history is in several files")


def test_yahoos_history_page_can_be_copied_whole_and_pasted(page, site, saved, market_data):
    recorded = market_data / "yahoo-pages" / "new-nvda-2024-split-dividends.html"
    body = BeautifulSoup(recorded.read_text(encoding="utf-8"), "html.parser").body
    for tag in body(["script", "style", "noscript"]):
        tag.decompose()
    for tag in body(True):
        tag.attrs = {}  # Nothing is left that would load.
    page.set_content(str(body))
    copied = page.evaluate("getSelection().selectAllChildren(document.body), getSelection().toString()")

    page.goto(f"{site}?backend=wasm#/forecast?symbol=NVDA")
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Rows from a web page").fill(copied)
    page.get_by_role("button", name="Use these prices").click()

    last = pd.read_csv(saved(page)).iloc[0]
    assert (last["symbol"], last["origin"], last["origin_close"]) == ("NVDA", "2024-06-28", 123.54)
    expect(page.locator(".about")).to_contain_text("251 days")
