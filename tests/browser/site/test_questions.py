"""The first screen's questions, as a trader and an options seller would ask them on a phone."""

import re
from dataclasses import replace

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import tickercast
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


def test_the_odds_of_a_typed_price_are_pythons_and_a_link_holds_the_price_and_the_date(phone, file):
    price = round(made_up_prices(300).bars["close"].iloc[-1] * 0.96, 1)
    odds = tickercast.odds(file, price, until="2019-03-16").to_frame().iloc[0]

    phone.get_by_label("Price", exact=True).fill(str(price).replace(".", ","))
    phone.get_by_label("Any date").fill("2019-03-16")
    phone.reload()

    expect(phone.get_by_label("Price", exact=True)).to_have_value(f"{price:g}")
    expect(phone.locator(".headline")).to_contain_text("Fri 15 Mar 2019")
    expect(figures(phone, ".chances")).to_have_text([f"{odds.p_touch:.0%}", f"{odds.p_close_beyond:.0%}"])
    phone.get_by_label("Price", exact=True).fill("soon")
    expect(figures(phone, ".chances")).to_have_count(0)

    phone.goto(f"{phone.url}&until=2031-01-01")
    expect(phone.get_by_role("status").filter(has_text="This model sees")).to_be_visible()
    expect(phone.locator(".questions")).to_have_count(0)


def test_a_trade_is_sized_as_in_python_and_its_stop_can_be_dragged(phone, file, axe):
    phone.get_by_role("button", name="Plan a trade").tap()
    phone.get_by_label("Stop", exact=True).fill("-4%")
    phone.get_by_label("Target", exact=True).fill("+6%")
    phone.get_by_label("Your account").fill("54,321")
    phone.get_by_label("Risk per trade").fill("0,5")

    stop, target = ("-4%", "+6%")
    plan = tickercast.trade(file, stop, target, account=54_321, risk="0.5%").to_frame().iloc[0]
    chances = [f"{chance:.0%}" for chance in (plan.p_stop_first, plan.p_neither, plan.p_target_first)]
    expect(figures(phone, ".thirds")).to_have_text(chances)
    expect(figures(phone, ".sums").nth(0)).to_have_text(f"{plan.shares:.0f} shares")
    assert float(figures(phone, ".sums").nth(1).inner_text()) == pytest.approx(plan.loss_if_stopped, abs=0.02)
    assert "54321" not in phone.url
    assert axe(phone) == []

    phone.get_by_label("Risk per trade").fill("250")
    expect(phone.locator(".questions").get_by_role("alert")).to_contain_text("100%")
    expect(phone.locator(".sums")).to_have_count(0)
    phone.get_by_label("Risk per trade").fill("1")
    phone.get_by_text("The prices name no currency").tap()
    phone.get_by_label("Shares in a lot").fill("1000")
    phone.get_by_label("Currency of the prices").select_option("GBp")
    expect(phone.locator("summary", has_text="pence")).to_contain_text("1,000")
    phone.reload()
    phone.get_by_label("Your account").fill("54,321")
    in_lots = tickercast.trade(file, stop, target, account=54_321, currency="GBp", lot=1000)["DEMO"][0]
    expect(phone.locator(".sums")).to_contain_text(
        f"£{in_lots['cost']:,.2f} in all{in_lots['shares']:,.0f} shares"
    )

    handle = phone.get_by_role("slider", name="Stop")
    phone.evaluate("scrollTo(0, 0)")
    handle.hover()
    box, pane = handle.bounding_box(), phone.locator(".chart canvas").first.bounding_box()
    assert box["x"] >= pane["x"] + pane["width"] - 4, "the tag is on the axis, clear of the prices"
    phone.mouse.down()
    phone.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2 - 12, steps=3)
    expect(figures(phone, ".thirds").first).not_to_have_text(chances[0])
    phone.mouse.up()
    dragged = float(handle.get_attribute("aria-valuenow"))
    assert dragged > plan.stop
    assert handle.bounding_box()["y"] == pytest.approx(box["y"] - 12, abs=3)
    phone.wait_for_url(re.compile(f"stop={dragged:g}&"))

    phone.get_by_role("button", name="Sell short").tap()
    phone.get_by_role("button", name="10%").tap()
    expect(handle).to_have_attribute("aria-valuetext", re.compile("10% chance"))
    expect(phone.locator(".sums")).to_contain_text("Sell short at")
    phone.get_by_label("Target", exact=True).fill("+6%")
    expect(phone.locator(".questions")).to_contain_text("so put the target below it")


def test_a_saved_picture_shows_the_stop(phone, saved):
    def rows_in_red():
        red, green, blue = imread(saved(phone, "Save PNG")).T[:3]
        return ((red > green + 0.3) & (red > blue + 0.3)).mean(axis=0) > 0.5

    assert not rows_in_red().any()
    phone.get_by_role("button", name="Plan a trade").tap()
    expect(phone.get_by_label("Stop", exact=True)).to_be_visible()
    assert rows_in_red().any()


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
    page.get_by_text("are untouched as of 21 May").wait_for()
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
    expect(page.get_by_role("rowheader").first).to_contain_text("MINE")
    expect(page.get_by_role("row").filter(has_text="MINE")).to_contain_text("6 Jun")
    expect(news).to_have_count(0)
