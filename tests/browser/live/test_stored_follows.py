"""What browser storage has held since format 2: stars, plans, earnings dates, an account and feeds."""

import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

STORED = sorted((Path(__file__).parents[2] / "cases").glob("format-[2-9]/browser.json"))


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.parent.name)
def test_what_a_visitor_followed_is_still_followed(with_services, site, file):
    origin = {"origin": urljoin(site, "/")[:-1], "localStorage": []}
    state = {"origins": [origin | {"indexedDB": json.loads(file.read_text())}]}
    page, services = with_services(storage_state=state)
    services.move_to(2018, 5, 8, 12)

    page.goto(f"{site}?backend=wasm#/forecast?ask=trade")
    expect(page.get_by_role("button", name="Star DEMO")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".big-days")).to_contain_text("Earnings on Wed 23 May")
    expect(page.get_by_label("Your account")).to_have_value(re.compile("^25,?000$"))
    # That size was typed for no currency, and is still offered where one is known.
    page.goto(f"{site}?backend=wasm#/forecast?symbol=AAPL&from=sample&ask=trade")
    expect(page.locator(".questions")).to_contain_text("USD")
    expect(page.get_by_label("Your account")).to_have_value(re.compile("^25,?000$"))
    page.get_by_role("link", name="Plans", exact=True).click()
    plans = page.get_by_role("region", name="Open plans")
    size = ("Buy at", "1 plan with no size") if file.parent.name == "format-2" else ("Buy 24 at", "241.20")
    for part in ("DEMO", " at 90.05", "until 4 Jun", "80.00", "100.00", "on 7 May", *size):
        expect(plans).to_contain_text(part)

    # The feed and the agreement together bring newer rows with no question asked.
    services.move_to(2024, 3, 14, 18)
    page.goto(f"{site}?backend=wasm#/forecast?symbol=EURUSD&from=file")
    expect(page.locator(".symbol-head")).to_contain_text(", 14 Mar")
    assert services.symbols() == ["USD"]
