"""The Models view, and bundles from disk."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import tickercast
from serving import eventually
from support import made_up_prices, save_csv
from tickercast import registry
from tickercast.judge.track_record import score_model
from tickercast.registry.predictors import ModelLoader

MARKUP = "<img src=x onerror=alert(1)>"


def chart(page, title):
    return page.frame_locator("iframe").get_by_label(title, exact=True)


def expect_confusion(page, scores):
    counts = [str(count) for row in scores["odds"]["confusion"] for count in row]
    expect(chart(page, "Confusion matrix").locator(".role-mark text")).to_have_text(counts)


def open_folder(page, folder):
    page.get_by_label("Open a model's folder").set_input_files(folder)


def test_a_card_shows_layers_curves_and_pythons_scores(page, publish, tmp_path):
    prices, card = made_up_prices(700), registry.pretrained().card
    scores = score_model(ModelLoader().load("walk", prices.symbol), prices)["horizons"]
    page.goto(f"{publish(save_csv(prices, tmp_path)).url}#/models")

    names = chart(page, "Layers").locator("td:first-child")
    expect(names).to_have_text([layer["name"] for layer in card["layers"]])
    expect(chart(page, "Training").locator("svg")).to_be_visible()
    expect(page.get_by_role("region", name="About the model")).to_contain_text(f"{card['parameters']:,}")

    page.get_by_label("Model", exact=True).select_option(label="Random walk")
    expect_confusion(page, scores[0])
    page.get_by_role("button", name="5 days").press("Enter")
    expect_confusion(page, scores[1])
    expect(chart(page, "Calibration").locator(".role-mark path[stroke*=accent]")).to_have_count(15)
    expect(page.get_by_role("region", name="Scores")).to_contain_text(f"{scores[1]['forecasts']} forecasts")


def test_a_trained_model_is_shown_published_from_a_zip_and_on_its_own_page(page, publish, saved, tmp_path):
    file, index = (save_csv(made_up_prices(500, name, seed), tmp_path) for seed, name in enumerate("AI"))
    trained = tickercast.train("direction", file, [index], units=(4, 4), epochs=3)
    odds = tickercast.forecast(file, "direction", extras=[index]).to_frame().iloc[0]
    host = publish(file, f"--with={index}")
    folder = tickercast.export(trained, host.folder / "theirs")
    page.goto(f"{host.url}#/models?model=direction&for=A")

    expect_confusion(page, trained["A"].card["scorecard"]["horizons"][0])
    expect(chart(page, "Training")).to_contain_text("Held out")
    expect(page.get_by_role("region", name="Scores")).to_contain_text("as its maker reports")
    page.get_by_label("Scored on").select_option(label="A")
    expect(page.get_by_role("region", name="Scores")).to_contain_text("replayed on this device")

    page.get_by_label("Open a zip").set_input_files(shutil.make_archive(tmp_path / "gift", "zip", folder))
    expect(page.get_by_text("also needs the series I")).to_be_visible()
    page.get_by_label("Choose its file").set_input_files(index)
    page.get_by_role("link", name="Forecast with it").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("gift (from disk)")
    assert pd.read_csv(saved(page))["p_up"][0] == pytest.approx(odds["p_up"], abs=1e-4)

    page.goto(f"{host.url}theirs/")
    page.get_by_label("Daily prices").set_input_files(file)
    expect(page.get_by_role("alert")).to_have_text("Now choose a file of I.")
    page.get_by_label("The series I").set_input_files(index)
    assert float(page.locator("td").last.inner_text()[:-1]) == pytest.approx(100 * odds["p_up"], abs=0.06)


def test_a_folder_from_disk_forecasts_and_its_words_stay_text(page, site, export, saved):
    layers = [{"name": MARKUP, "type": MARKUP, "shape": [None, MARKUP], "parameters": 1}, None]
    odd = {"history": {"loss": "none"}, "scorecard": {"horizons": [{}]}, "symbols": 3}
    folder = export("walk", "pretrained", family=MARKUP, layers=layers, **odd)
    page.goto(f"{site}#/forecast?symbol=AAPL&from=sample&model=walk")
    expected = pd.read_csv(saved(page))
    page.get_by_role("link", name="Models").click()

    open_folder(page, folder)
    expect(chart(page, "Layers").locator("td").first).to_have_text(MARKUP)
    expect(page.get_by_role("region", name="About the model")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Forecast with it").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("pretrained (from disk)")
    pd.testing.assert_frame_equal(pd.read_csv(saved(page)), expected)

    page.go_back()
    engine = next(worker for worker in page.workers if "engine.worker" in worker.url)
    expect(page.get_by_role("region", name="Scores")).to_contain_text("replayed on this device")
    tensors = engine.evaluate("_tfengine.state.numTensors")
    open_folder(page, folder)
    page.get_by_role("heading", name="pretrained (from disk, 2)").wait_for()
    page.get_by_role("button", name="Close it").click()
    expect(page.get_by_role("region", name="Scores")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_label("Model", exact=True).locator("option")).to_have_count(3)
    assert engine.evaluate("_tfengine.state.numTensors") == tensors


def test_a_bundle_that_is_damaged_or_fails_its_test_vectors_is_refused(page, site, export, tmp_path):
    vectors = registry.shipped_version("walk").card["test_vectors"]
    wrong, short, bare = (export("walk", f"several/{name}") for name in ("wrong", "short", "bare"))
    values = np.fromfile(wrong / "vectors.bin", "<f4")
    values[-1] += 0.001
    values.tofile(wrong / "vectors.bin")
    (short / "model.json").write_text('{"format": "graph-')
    (bare / "group1-shard1of1.bin").unlink()
    page.goto(f"{site}#/models?model=walk")

    for folder, message in {
        wrong: "its results differ from those on its card",
        short: "model.json is damaged",
        bare: "group1-shard1of1.bin is missing",
        export("walk", "loose", test_vectors=vectors | {"tolerance": 1}): "too loose",
        export("walk", "undated", cutoff="soon"): "cutoff is not a date",
        tmp_path / "several": "That holds 3 models",
        wrong / "assets": "There is no card.json",
    }.items():
        open_folder(page, folder)
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_label("Open a zip").set_input_files({"name": "a.zip", "mimeType": "", "buffer": b"PK cut"})
    expect(page.get_by_role("alert")).to_contain_text("a.zip can't be unpacked")
    expect(page.get_by_label("Model", exact=True).locator("option")).to_have_count(2)


def test_offline_both_views_work_are_accessible_and_fit(new_page, publish, axe, tmp_path):
    page = new_page(service_workers="allow", reduced_motion="reduce")
    host = publish(save_csv(made_up_prices(100, start="2024-01-02"), tmp_path))
    page.goto(host.url)
    page.get_by_text("Ready offline").wait_for()
    host.stop()
    page.reload()

    for view, title in {"Lab": "Residuals", "Models": "Confusion matrix"}.items():
        page.get_by_role("link", name=view).press("Enter")
        for scheme, width in [("light", 1440), ("dark", 375)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            expect(chart(page, title).locator("svg")).to_be_visible()
            for frame in page.frames:
                expect(frame.locator("html")).to_have_attribute("data-theme", scheme)
                assert axe(frame) == [], view
                eventually(lambda frame=frame: frame.evaluate("document.body.scrollWidth <= innerWidth"), 60)
    assert "'unsafe-" not in page.locator("meta[http-equiv]").get_attribute("content")
