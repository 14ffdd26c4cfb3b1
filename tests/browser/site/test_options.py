"""The options screen, as a seller of put spreads would use it on a phone."""

import re

import pytest
from playwright.sync_api import expect

import tickercast
from support import made_up_prices, save_csv

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
EXPIRY = "2019-03-22"


def chain_for(file, close):
    """Calls and puts at an implied volatility of 60%, quoted ten cents wide."""
    strikes = [round(close) + step for step in range(-8, 9)]
    rows = [
        f"{EXPIRY},{kind},{row['price']:g},{row['premium'] - 0.05:.2f},{row['premium'] + 0.05:.2f}"
        for kind in ("call", "put")
        for row in tickercast.odds(file, strikes, until=EXPIRY, iv="60%", kind=kind, model="walk")["DEMO"]
    ]
    return "\n".join(["Expiration,Type,Strike,Bid,Ask", *rows])


def figure(page, name):
    return page.locator(".outcome dt", has_text=name).locator("+ dd")


def test_one_put_and_then_a_spread_from_a_pasted_chain(new_page, site, tmp_path, axe):
    prices = made_up_prices(300)
    file, close = save_csv(prices, tmp_path), prices.bars["close"].iloc[-1]
    sold, bought = round(close) - 2, round(close) - 5
    page = new_page(**PHONE)
    page.goto(f"{site}?backend=wasm")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", level=1)).to_have_text("DEMO")

    page.goto(f"{page.url}&ask=option&strike={sold}&iv=80&until={EXPIRY}")
    leg = page.get_by_role("group", name="Leg 1")
    expect(leg).to_contain_text(re.compile("Overpriced.*80.0%"))
    page.get_by_label("Options are quoted by").select_option("Premium")
    leg.get_by_label("Premium").fill("350")
    expect(leg).to_contain_text("not for a contract")
    leg.get_by_role("button", name="Remove").tap()
    leg.get_by_label("Strike").fill("+5%")
    leg.get_by_label("Buy or sell").select_option("Sell")
    expect(page.locator(".outcome > :first-child")).to_contain_text("no limit")
    leg.get_by_role("button", name="Remove").tap()

    page.get_by_role("link", name="Portfolio").tap()
    page.get_by_role("button", name="Paste a list").tap()
    page.locator("textarea").fill(chain_for(file, close))
    page.get_by_role("button", name="Use these holdings").tap()
    expect(page.get_by_role("row", name=f"{sold} Sell")).to_contain_text("Overpriced")
    leg.get_by_label("Strike").fill("-3.21%")
    leg.get_by_label("Strike").blur()
    expect(leg.get_by_label("Strike")).to_have_value(str(round(close * 0.9679)))
    expect(leg).to_contain_text(re.compile("Overpriced.*at the mid price"))
    leg.get_by_role("button", name="Remove").tap()
    page.get_by_role("button", name=f"Sell the {sold} put").tap()
    page.get_by_role("button", name=f"Buy the {bought} put").tap()
    expect(page.get_by_role("button", name=f"Buy the {bought} put")).to_have_attribute("aria-pressed", "true")
    bid, ask = (box.input_value() for box in page.get_by_label("Premium", exact=True).all())
    legs = [f"sell put {sold} @ {bid}", f"buy put {bought} @ {ask}"]
    (spread,) = tickercast.strategy(file, legs, until=EXPIRY)["DEMO"]
    expect(page.locator(".outcome")).to_contain_text("a contract may have another size")
    assert axe(page) == []

    second = page.context.new_page()
    second.goto(page.url)
    expect(second.get_by_role("button", name=f"Sell the {sold} put")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(figure(second, "Credit").first).to_have_text(figure(page, "Credit").first.inner_text())
    second.close()

    page.reload()
    page.get_by_role("button", name="Close the chain").tap()
    expect(page.get_by_role("region", name="Contracts")).to_have_count(0)
    expect(figure(page, "Chance of profit")).to_have_text(f"{spread['p_profit']:.0%}")
    shown = [float(figure(page, name).inner_text()) for name in ("Credit", "Max loss", "Breakeven")]
    assert shown == pytest.approx([-spread["cost"], spread["max_loss"], float(spread["breakevens"])])
