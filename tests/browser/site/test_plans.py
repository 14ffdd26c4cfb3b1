"""Plans, from the day that they are saved to their results."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

import tickercast
from support import made_up_prices, save_csv


def test_plans_add_up_reopen_and_close_with_their_gaps(new_page, publish, saved, axe, tmp_path):
    prices = made_up_prices(102, "MINE")
    prices.bars.iloc[:, :5] *= 100 / prices.bars["close"].iloc[99]
    days = {"open": [100, 90], "high": [101, 91], "low": [99, 89], "close": [100, 90], "adj_close": [100, 90]}
    prices.bars.loc[prices.dates[100:], list(days)] = pd.DataFrame(days).to_numpy()
    file = save_csv(replace(prices, bars=prices.bars[:100]), tmp_path)
    said = tickercast.trade(file, 101, 120, entry=106, account=10_000).to_frame().iloc[0]
    host, page = publish(file), new_page(viewport={"width": 320, "height": 700})

    page.goto(f"{host.url}?backend=wasm#/forecast?symbol=MINE&ask=trade&stop=95&target=120&days=week")
    page.get_by_label("Your account").fill("10000")
    page.get_by_role("button", name="Save this plan").click()
    page.get_by_role("button", name="Month", exact=True).click()
    page.get_by_role("textbox", name="Entry").fill("106")
    page.get_by_label("Stop", exact=True).fill("101")
    expect(page.locator(".questions")).to_contain_text(f"{said.p_entry:.0%} chance of entry")
    page.get_by_role("button", name="Save this plan").click()
    page.get_by_role("link", name="All your plans").click()
    expect(page.get_by_role("region", name="Open plans")).to_contain_text("2.0% of your account")

    publish(save_csv(prices, tmp_path))
    page.reload()
    expect(page.get_by_role("region", name="Closed plans")).to_contain_text("\N{MINUS SIGN}2.00R")
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    waiting, stopped = pd.read_csv(saved(page)).itertuples()
    assert (waiting.state, stopped.state, stopped.shares) == ("waiting", "stop", 20)
    assert [waiting.p_stop_first, stopped.profit] == pytest.approx([said.p_stop_first, -200], rel=1e-3)

    page.get_by_role("region", name="Open plans").get_by_role("link").click()
    expect(page.get_by_role("textbox", name="Entry")).to_have_value("106")
    expect(page.get_by_label("Any date")).to_have_value(f"{said.date:%F}")
    page.go_back()
    page.get_by_role("region", name="Closed plans").get_by_role("button", name="Edit").click()
    page.get_by_label("Closed at").fill("92.5")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("region", name="Closed plans")).to_contain_text("\N{MINUS SIGN}1.50R")
