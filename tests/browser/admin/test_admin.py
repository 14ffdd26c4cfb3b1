import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import tickercast
from serving import Server
from support import made_up_prices, save_csv
from tickercast.prices import store

USED_HOME = Path(__file__).parents[2] / "cases" / "format-1" / "home"
TRAINING_MS = 300_000
"""The worker yields to everything else on a busy machine."""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()


def test_from_an_upload_to_a_published_model_that_needs_no_backend(page, publish, saved, axe, tmp_path):
    start = pd.Timestamp.now().normalize() - pd.offsets.BDay(2502)
    file, host = save_csv(made_up_prices(2500, "M&M.NS", start=start, momentum=0.5), tmp_path), publish()

    with Server() as server:
        password = server.process.stdout.readline().split()[-1]
        page.goto(f"{server.url}admin")
        page.get_by_label("Password").fill(password)
        press(page, "Sign in")
        page.locator("input[type=file]").set_input_files(file)
        press(page, "Upload")
        page.get_by_role("link", name="train a model").click()

        page.get_by_text("Family (gru by default)").click()
        page.get_by_role("radio", name="gru").check()
        page.get_by_label("Epochs, at most").fill("8")
        page.get_by_label("Layer sizes").fill("8")
        page.get_by_label("Learning rate").press_sequentially("0,002")
        page.get_by_label("Last day to train on").fill(f"{start + pd.offsets.BDay(2000):%Y-%m-%d}")
        page.get_by_label("Promote it if it earns it").uncheck()
        assert axe(page) == []
        press(page, "Start training")
        running = page.locator("#job[data-live]")
        expect(running.get_by_role("img", name="Loss by epoch")).to_be_visible(timeout=TRAINING_MS)
        page.get_by_role("link", name="M&M.NS/gru@1").click(timeout=TRAINING_MS)
        press(page, "Promote")
        expect(page.get_by_role("article", name="gru@1")).to_contain_text("Current")
        assert axe(page) == []

        visit(page, "Publish")
        page.get_by_label("The symbols I tick").check()
        page.get_by_role("checkbox", name="M&M.NS").check()
        page.get_by_label("Title").fill("Our <b>forecasts")
        page.get_by_label("Folder").fill(str(host.folder))
        assert axe(page) == []
        press(page, "Publish")
        page.get_by_role("link", name="See the ledger").click(timeout=TRAINING_MS)
        expect(page.get_by_role("row", name=re.compile("gru"))).to_contain_text("No outcome yet")
        page.goto("about:blank")  # Its icon or font may still be on the way.

    page.goto(f"{host.url}?backend=wasm")
    expect(page).to_have_title(re.compile("Our <b>forecasts"))
    page.get_by_text("Model settings").click()
    page.get_by_label("Model", exact=True).select_option("gru")
    shown = pd.read_csv(saved(page)).filter(regex="^q").to_numpy()
    own, pooled = (
        tickercast.forecast(store.load("M&M.NS"), model).to_frame().filter(regex="^q").to_numpy()
        for model in ("gru", "pretrained")
    )
    assert shown == pytest.approx(own, rel=1e-4)
    assert shown != pytest.approx(pooled, rel=1e-3)
    page.get_by_role("link", name="Track record").first.click()
    expect(page.get_by_role("region", name="Live record")).to_contain_text("1 forecast published here")


def test_every_page_of_a_used_home_fits_a_phone(page, home, axe):
    shutil.copytree(USED_HOME, home, ignore=shutil.ignore_patterns("plan.json"))  # It schedules an update.
    page.set_viewport_size({"width": 360, "height": 700})
    overflows = """[document.documentElement, ...document.querySelectorAll(".table-scroll")]
        .filter((part) => part.scrollWidth > part.clientWidth).length"""
    of_demo = (f"{path}?symbol=DEMO" for path in ("symbol", "models/compare", "ledger/symbol"))

    with Server() as server:
        page.goto(server.link)
        for path in ("", "training", "models", "publishing", "ledger", "jobs", "jobs/1", *of_demo):
            page.goto(f"{server.url}admin/{path}")
            assert (page.evaluate(overflows), axe(page)) == (0, []), path
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), path
        page.goto("about:blank")
