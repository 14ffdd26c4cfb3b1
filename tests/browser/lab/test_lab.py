"""The regression lab, as someone would use it."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from support import made_up_prices, save_csv

MARKUP = "=<img src=x onerror=alert(1)>"
SAMPLE = "#/lab?symbol=^GSPC&from=sample"
EMPTY = "#/lab?symbol=NONE&model=walk"


@pytest.fixture
def page(new_page):
    return new_page(reduced_motion="reduce")


def status(page):
    return page.get_by_role("region", name="Result").get_by_role("status")


def open_prices(page, file):
    page.get_by_label("Open a file").set_input_files(file)
    page.wait_for_url("**from=file*")
    expect(status(page)).to_contain_text("Trained for 30 epochs")


def train(page, rate, epochs):
    page.get_by_label("Learning rate").fill(str(rate))
    page.get_by_label("Epochs").fill(str(epochs))
    page.keyboard.press("Enter")


def shown_errors(page):
    """The line's, least squares' and the naive guess's."""
    return [float(text.replace(",", "")) for text in page.locator(".lab-errors dt + dd").all_inner_texts()]


def exact_fit(inputs, target):
    """NumPy's coefficients from the first four fifths, and their error on the rest."""
    rows, cut = np.column_stack([inputs, np.ones(len(target))]), round(0.8 * len(target))
    coefficients = np.linalg.lstsq(rows[:cut], target[:cut])[0]
    return coefficients, np.sqrt(np.mean((rows[cut:] @ coefficients - target[cut:]) ** 2))


def trainer_of(page):
    return next(worker for worker in page.workers if "lab.worker" in worker.url)


@pytest.mark.parametrize("backend", ["webgl", "wasm"])
def test_close_on_open_reaches_least_squares_and_leaks_no_tensor(page, site, tmp_path, backend):
    prices = made_up_prices(500)
    bars = prices.bars
    (slope, intercept), error = exact_fit(bars["open"], bars["close"])
    naive = np.sqrt(np.mean((bars["close"] - bars["open"])[400:] ** 2))
    page.goto(f"{site}?backend={backend}{EMPTY}")
    open_prices(page, save_csv(prices, tmp_path))

    expect(status(page)).to_have_attribute("data-trained-on", backend)
    assert shown_errors(page) == pytest.approx([error, error, naive], rel=1e-4)
    page.get_by_label("If the open is").fill("50")
    assert float(page.locator("output").inner_text()) == pytest.approx(50 * slope + intercept, rel=1e-5)
    expect(page.locator(".lab-why")).to_contain_text("no trading edge")

    tensors = trainer_of(page).evaluate("_tfengine.state.numTensors")
    train(page, 0.1, 3)
    expect(status(page)).to_contain_text("Trained for 3 epochs")
    assert 0 < trainer_of(page).evaluate("_tfengine.state.numTensors") == tensors

    if backend == "webgl":
        trainer_of(page).evaluate(
            "_tfengine.backend.gpgpu.gl.getExtension('WEBGL_lose_context').loseContext()"
        )
        train(page, 0.2, 30)
        expect(status(page)).to_have_text("Trained for 30 epochs on WebAssembly.")
        assert shown_errors(page)[0] == pytest.approx(error, rel=1e-4)


def test_icicibank_comes_within_a_thousandth_of_least_squares(page, site, market_data):
    file = market_data / "classics" / "ICICIBANK.csv"
    rows = pd.read_csv(file)
    page.goto(f"{site}{EMPTY}")
    open_prices(page, file)

    assert shown_errors(page)[0] == pytest.approx(exact_fit(rows["Open"], rows["Close"])[1], rel=1e-3)


def test_any_column_is_predicted_from_others_and_the_address_holds_the_question(page, site, tmp_path):
    prices = made_up_prices(301)
    today, yesterday = prices.bars[1:], prices.bars[:-1]
    page.goto(f"{site}{EMPTY}")
    open_prices(page, save_csv(prices, tmp_path))

    page.get_by_label("Predict today's").select_option("high")
    page.get_by_label("Yesterday's high").press("Space")
    page.get_by_label("Today's low").press("Space")
    page.reload()

    expect(page.get_by_text("high on open, yesterday's high and low")).to_be_visible()
    expect(page.locator(".lab-why")).to_contain_text("Today's low can't be known until the day is over")
    inputs = np.column_stack([today["open"], yesterday["high"], today["low"]])
    assert shown_errors(page)[0] == pytest.approx(exact_fit(inputs, today["high"])[1], rel=1e-4)
    page.get_by_role("button", name="A shuffled half").press("Enter")
    expect(page.frame_locator("iframe").get_by_text("missed on 150 test days")).to_be_visible()


def test_the_line_moves_as_it_learns_and_training_can_be_stopped(new_page, site):
    page = new_page()
    charts = page.frame_locator("iframe")
    page.goto(f"{site}?backend=cpu{SAMPLE}")
    charts.get_by_text("after 30 epochs").wait_for()
    for title in ("The fit", "Loss", "Residuals"):
        expect(charts.get_by_role("img", name=title).locator("svg")).to_be_visible()
    line_start = charts.get_by_role("img", name="The fit").locator(".role-mark path[stroke*=warn]").first
    fitted = line_start.get_attribute("transform")

    train(page, 0.00001, 10_000)
    expect(status(page)).to_contain_text("Training:")
    page.get_by_role("button", name="Stop").press("Enter")

    expect(status(page)).to_contain_text("Stopped after")
    expect(page.get_by_role("button", name="Train")).to_be_focused()
    expect(line_start).not_to_have_attribute("transform", fitted)
    mine, best, _ = shown_errors(page)
    assert mine > 10 * best

    for rate in (5, 1.01, 1):
        train(page, rate, 30)
        expect(page.get_by_role("alert")).to_contain_text(f"A rate of {rate} overshoots")
        expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()


def test_a_regression_is_saved_exported_deleted_and_loaded_with_its_scaling(page, site, saved, tmp_path):
    file = tmp_path / "prices.csv"
    made_up_prices(200).bars.assign(symbol=MARKUP).to_csv(file)
    page.goto(f"{site}{EMPTY}")
    open_prices(page, file)
    page.get_by_label("If the open is").fill("123")
    predicted = page.locator("output").inner_text()
    page.get_by_role("button", name="Save", exact=True).click()
    [entry] = json.loads(saved(page, re.compile("^Download$")).read_text())["regressions"]
    assert 123 * entry["formula"]["slopes"][0] + entry["formula"]["intercept"] == pytest.approx(
        float(predicted), rel=1e-5
    )
    assert MARKUP.lower() in entry["name"].lower()
    train(page, 0.1, 1)
    expect(status(page)).to_contain_text("Trained for 1 epoch on")
    page.get_by_role("button", name="Save", exact=True).click()
    names = [entry["name"], f"{entry['name']} (2)"]
    expect(page.locator(".saved-regressions li")).to_have_text(names)

    page.get_by_role("link", name="Your data").click()
    page.reload()
    expect(page.locator(".saved-regressions li")).to_have_text(names)
    both = saved(page, "Export all regressions")
    page.get_by_role("button", name="Delete all regressions").click()
    expect(page.locator(".saved-regressions")).to_have_count(0)

    page.goto(site + SAMPLE)
    page.reload()
    page.get_by_text("A saved line stays in this browser").wait_for()
    page.get_by_label("Load a downloaded one").set_input_files(both)
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP, ignore_case=True)
    expect(page.locator(".saved-regressions li")).to_have_text(names)
    expect(status(page)).to_contain_text(f"Loaded “{names[0]}”")
    page.get_by_label("If the open is").fill("123")
    expect(page.locator("output")).to_have_text(predicted)
    page.get_by_label("Open a file").set_input_files(file)
    expect(status(page)).to_contain_text("Trained for")

    for content, message in [
        ("date,close", "is not a regression from this lab"),
        (json.dumps({"format": 1, "regressions": [entry | {"weights": [1]}]}), "is not a regression"),
        (json.dumps({"format": 2}), "newer version"),
    ]:
        name = f"{len(content)}.json"
        wrong = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        page.get_by_label("Load a downloaded one").set_input_files(wrong)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"{name} .*{message}"))


def test_closes_alone_are_predicted_from_yesterdays(page, site):
    page.goto(f"{site}#/lab?symbol=AAPL&from=sample")
    expect(page.get_by_text("close on yesterday's close")).to_be_visible()

    page.get_by_label("Yesterday's close").uncheck()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one column")
    page.get_by_role("link", name="the S&P 500 sample").click()
    expect(page.get_by_text("Regression lab: close on open")).to_be_visible()
