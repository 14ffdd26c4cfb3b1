"""Browser storage as earlier releases left it: an imported file, a holding and a saved regression.

Each browser.json is the `indexedDB` entry of Playwright's `storage_state(indexed_db=True)`.
"""

import json
from pathlib import Path
from urllib.parse import urljoin

import pandas as pd
import pytest
from playwright.sync_api import expect

import tickercast
from support import made_up_prices

STORED = sorted((Path(__file__).parents[2] / "cases").glob("format-*/browser.json"))


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.parent.name)
def test_what_an_earlier_release_stored_still_opens(new_page, site, saved, file):
    origin = {"origin": urljoin(site, "/")[:-1], "localStorage": []}
    page = new_page(storage_state={"origins": [origin | {"indexedDB": json.loads(file.read_text())}]})

    page.goto(f"{site}?backend=wasm#/forecast?symbol=DEMO&from=file&model=walk")
    expected = tickercast.forecast(made_up_prices(90).bars.round(2), "walk").to_frame()
    assert list(pd.read_csv(saved(page))["q0.9"]) == pytest.approx(list(expected["q0.9"]), rel=1e-5)

    page.get_by_role("link", name="Portfolio").click()
    expect(page.get_by_role("region", name="Holdings", exact=True)).to_contain_text("12 × 90.05")
    page.get_by_role("link", name="Your data").click()
    expect(page.locator(".saved-regressions li")).to_have_text(["DEMO, close on open"])
