"""Fill a browser's storage through the site, from made-up prices.

When a stored format changes, keep the earlier files and add one:

    FOLDER=tests/cases/format-4 pytest tests/browser/live/make_store.py
"""

import json
import os
from pathlib import Path

from playwright.sync_api import expect

from support import made_up_prices


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_make_a_store(with_services, site, tmp_path):
    page, services = with_services(reduced_motion="reduce")
    services.move_to(2018, 5, 8, 12)
    made_up_prices(90).bars.round(2).to_csv(tmp_path / "DEMO.csv")
    page.goto(f"{site}?backend=wasm")
    page.locator("input[type=file]").set_input_files(tmp_path / "DEMO.csv")
    press(page, "Star DEMO")

    page.goto(f"{site}?backend=wasm#/forecast?symbol=DEMO&from=file&ask=trade&stop=80&target=100")
    page.get_by_label("Your account").fill("25000")
    press(page, "Save this plan")
    page.get_by_text("are untouched as of 7 May").wait_for()
    press(page, "Add the earnings date")
    page.get_by_label("Earnings date").fill("2018-05-23")
    press(page, "Save")
    expect(page.locator(".big-days")).to_contain_text("Earnings on Wed 23 May")

    page.get_by_role("link", name="Lab").first.click()
    page.get_by_text("Trained for 30 epochs").wait_for()
    press(page, "Save")

    page.get_by_role("link", name="Portfolio").click()
    form = page.get_by_role("form", name="Add a holding")
    form.get_by_label("Symbol").fill("DEMO")
    form.get_by_label("Shares").fill("12")
    press(form, "Add")
    expect(page.get_by_role("region", name="Holdings", exact=True)).to_contain_text("12 × 90.05")

    services.move_to(2024, 3, 7, 16)
    page.get_by_role("link", name="Forecast").click()
    page.get_by_role("combobox", name="Search for a symbol").fill("eur/usd")
    page.keyboard.press("Enter")
    press(page, "Agree and use Frankfurter")
    expect(page.get_by_role("button", name="Check for newer prices")).to_be_visible()

    [origin] = page.context.storage_state(indexed_db=True)["origins"]
    folder = Path(os.environ["FOLDER"])
    folder.mkdir(exist_ok=True)
    (folder / "browser.json").write_text(json.dumps(origin["indexedDB"]) + "\n")
