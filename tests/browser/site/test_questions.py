"""The first screen's questions, as a trader and an options seller would ask them on a phone."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from support import made_up_prices, save_csv

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


@pytest.fixture
def file(tmp_path):
    return save_csv(made_up_prices(300), tmp_path)


@pytest.fixture
def phone(new_page, site, file):
    page = new_page(**PHONE)
    page.goto(f"{site}?backend=wasm")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", level=1)).to_have_text("DEMO")
    return page


def figures(page, selector):
    return page.locator(f".questions {selector} dd")


def test_an_options_premium_and_its_implied_volatility_get_one_verdict(phone, axe):
    phone.get_by_role("button", name="Is this option dear?").tap()
    phone.get_by_label("Strike", exact=True).fill("-5%")
    phone.get_by_label("Or implied volatility").fill("80")
    verdict = phone.locator(".option-verdict")
    expect(verdict).to_contain_text(re.compile("Dearer.*usually cost more than the move"))
    premium = verdict.get_by_text("Costs").inner_text().removeprefix("Costs ")

    phone.get_by_label("Premium a share").fill(premium)
    expect(phone.get_by_label("Or implied volatility")).to_have_value("")
    assert float(verdict.locator("dd").first.inner_text()[:-1]) == pytest.approx(80, abs=0.2)
    touched, expired = (int(text[:-1]) for text in figures(phone, ".chances").all_inner_texts())
    assert 0 < expired < touched
    assert axe(phone) == []

    phone.get_by_label("Premium a share").fill("350")
    expect(phone.locator(".questions")).to_contain_text("not for a contract of 100")


def test_a_return_visit_opens_on_a_star_and_tells_what_has_happened(new_page, publish, tmp_path):
    prices = made_up_prices(103, "MINE")
    prices.bars.iloc[101:, :5] *= 0.85
    other = save_csv(made_up_prices(103, "ANOTHER", seed=1), tmp_path)
    host = publish(other, save_csv(replace(prices, bars=prices.bars[:100]), tmp_path))
    page = new_page(**PHONE)
    page.clock.set_fixed_time("2018-05-22T12:00:00Z")
    page.goto(f"{host.url}?backend=wasm#/forecast?symbol=MINE&ask=trade")
    page.get_by_role("button", name="Star MINE").tap()
    page.get_by_role("button", name="Save this plan").tap()
    page.get_by_text("Neither your stop").wait_for()
    page.get_by_role("button", name="Add the earnings date").tap()
    page.get_by_label("Earnings date").fill("2018-06-06")
    page.get_by_role("button", name="Save", exact=True).tap()
    expect(page.locator(".big-days")).to_contain_text("Earnings on Wed 6 Jun")
    news = page.get_by_role("region", name="Since your last visit")
    expect(news).to_have_count(0)

    publish(other, save_csv(prices, tmp_path))
    page.clock.set_fixed_time("2018-05-25T12:00:00Z")
    for _ in range(2):
        page.goto(f"{host.url}?backend=wasm")
        expect(page.get_by_role("heading", level=1)).to_have_text("MINE")
        expect(news).to_contain_text(
            re.compile("stop of .* was touched on 23 May.*below its likely range.*Earnings on Wed 6 Jun")
        )
    page.get_by_role("button", name="Got it").tap()
    page.get_by_role("link", name="Watchlist").tap()
    expect(page.get_by_role("region", name="Your plans")).to_contain_text("touched on 23 May")
    expect(page.get_by_role("rowheader").first).to_contain_text("MINE")
    expect(news).to_have_count(0)
