"""What was changed or doubted near the last price stands above the forecast."""

import pandas as pd
from playwright.sync_api import expect

from support import made_up_prices


def test_a_bad_last_row_and_a_recent_crash_are_shown_with_the_forecast(page, site, saved):
    closes = made_up_prices(200).bars[["close"]].round(2)
    closes.iloc[-5:] *= 0.2
    closes.iloc[-1] *= 100
    page.goto(f"{site}?backend=wasm")
    file = {"name": "A.csv", "mimeType": "", "buffer": closes.to_csv().encode()}
    page.locator("input[type=file]").set_input_files(file)

    expect(page.locator(".notice.warn", has_text="Left out 1 row")).to_contain_text(f"{closes.index[-1]:%F}")
    expect(page.get_by_role("button", name="A real move")).to_have_attribute("aria-pressed", "true")
    kept = pd.read_csv(saved(page)).iloc[0]
    assert kept["origin"] == f"{closes.index[-2]:%F}"

    page.get_by_role("button", name="A split").click()
    page.get_by_text("As you chose").first.wait_for()
    undone = pd.read_csv(saved(page)).iloc[0]
    assert kept["q0.9"] - kept["q0.1"] > 2 * (undone["q0.9"] - undone["q0.1"])
