"""The browser's forecast is Python's, whatever happens to the back end."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from support import made_up_prices, run, save_csv


def python_forecast(file, *options):
    result = run("forecast", file, "--format", "csv", *options)
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def assert_same(browser, python):
    assert list(browser.columns) == list(python.columns)
    pd.testing.assert_frame_equal(browser.iloc[:, :4], python.iloc[:, :4])
    np.testing.assert_allclose(browser.filter(like="p_"), python.filter(like="p_"), atol=1e-4)
    in_money = "^q|_close|spot|dividends"
    np.testing.assert_allclose(browser.filter(regex=in_money), python.filter(regex=in_money), rtol=1e-4)


def awkward_files(folder):
    full = made_up_prices(1200, "FULL")
    tiny = replace(full, symbol="TINY", bars=full.bars * ([1e-11] * 5 + [1]))
    closes = replace(full, symbol="CLOSES", bars=made_up_prices(1200, seed=1).bars[["close"]])
    return [save_csv(prices, folder) for prices in (full, tiny, closes, made_up_prices(40, "SHORT", seed=2))]


def engine_of(page):
    return next(worker for worker in page.workers if "engine.worker" in worker.url)


def backend_of(page):
    return page.locator("[data-backend]").get_attribute("data-backend")


@pytest.mark.parametrize("backend", ["wasm", "webgl"])
def test_a_dropped_file_gives_pythons_forecast(page, site, saved, tmp_path, backend):
    page.goto(f"{site}?backend={backend}#/forecast?symbol=^GSPC&from=sample")
    for file in awkward_files(tmp_path):
        page.locator("input[type=file]").set_input_files(file)
        assert_same(pd.read_csv(saved(page)), python_forecast(file))
        assert backend_of(page) == backend


def test_real_prices_give_pythons_forecast(browser_forecast, market_data):
    file = market_data / "classics" / "AAPL.csv"

    assert_same(browser_forecast(file, "pretrained", "cpu"), python_forecast(file))


def test_a_published_symbol_gives_pythons_forecast_from_any_day(page, publish, saved, tmp_path):
    file = save_csv(made_up_prices(1200), tmp_path)
    page.goto(publish(file).url)
    assert_same(pd.read_csv(saved(page)), python_forecast(file))

    page.get_by_text("Model settings").click()
    page.get_by_label("Forecast from").fill("2021-03-07")
    assert_same(pd.read_csv(saved(page)), python_forecast(file, "--as-of", "2021-03-07"))

    page.get_by_label("Model", exact=True).select_option("walk")
    assert_same(pd.read_csv(saved(page)), python_forecast(file, "--as-of", "2021-03-07", "--model", "walk"))


def test_a_published_symbols_doubtful_split_switches_as_in_python(page, publish, saved, tmp_path):
    full = made_up_prices(200)
    closes = full.bars[["close"]].copy()
    closes.iloc[-5:] /= 2
    file = save_csv(replace(full, bars=closes), tmp_path)
    page.goto(publish(file, "--splits", "keep").url)

    for button, reading in [("A split", "undo"), ("A real move", "keep")]:
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("button", name=button)).to_have_attribute("aria-pressed", "true")
        assert_same(pd.read_csv(saved(page)), python_forecast(file, "--splits", reading))


def test_half_precision_fails_the_test_vectors_and_gives_way(page, site, saved, tmp_path):
    file = save_csv(made_up_prices(300), tmp_path)
    page.goto(f"{site}?backend=webgl&tfjsflags=WEBGL_FORCE_F16_TEXTURES:true")
    page.locator("input[type=file]").set_input_files(file)

    assert_same(pd.read_csv(saved(page)), python_forecast(file))
    assert backend_of(page) == "wasm"


def test_a_lost_webgl_context_still_ends_in_a_right_forecast(page, site, saved, tmp_path):
    file = save_csv(made_up_prices(300), tmp_path)
    page.goto(f"{site}?backend=webgl#/forecast?symbol=^GSPC&from=sample")
    assert backend_of(page) == "webgl"

    engine_of(page).evaluate("_tfengine.backend.gpgpu.gl.getExtension('WEBGL_lose_context').loseContext()")
    page.locator("input[type=file]").set_input_files(file)

    assert_same(pd.read_csv(saved(page)), python_forecast(file))
    assert backend_of(page) == "wasm"


def test_damaged_weights_give_a_message_and_no_forecast(page, publish):
    host = publish()
    for weights in host.folder.glob("models/*/group*.bin"):
        values = np.fromfile(weights, "<f4")
        np.where(np.abs(values) > 1e-20, 1.01 * values, values).astype("<f4").tofile(weights)

    page.goto(host.url)

    expect(page.get_by_role("alert")).to_contain_text("can't be run here")
    expect(page.get_by_role("button", name="Download CSV")).to_have_count(0)


def test_200_changes_of_symbol_leak_no_tensors(new_page, site):
    page = new_page(viewport={"width": 375, "height": 200})
    page.goto(site)
    page.get_by_text("ranges have held").wait_for()
    tensors = engine_of(page).evaluate("_tfengine.memory().numTensors")

    page.evaluate(
        """async () => {
          for (let change = 0; change < 200; change++) {
            const symbol = ["MSFT", "KO", "^GSPC", "AAPL"][change % 4];
            location.hash = `/forecast?from=sample&symbol=${symbol}`;
            while (!document.querySelector("[aria-busy=false] h1")?.textContent.startsWith(symbol)) {
              await new Promise((wake) => setTimeout(wake, 4));
            }
          }
        }"""
    )
    page.get_by_text("ranges have held").wait_for()

    assert tensors > 0
    assert engine_of(page).evaluate("_tfengine.memory().numTensors") == tensors
    # So much work would have called for a GPU, but this one is software.
    expect(page.locator("[data-gpu]")).to_have_attribute("data-gpu", "untried")


def test_dividends_a_spot_and_a_typed_yield_give_pythons_forecast(page, site, saved, tmp_path):
    prices = made_up_prices(700, "PAYER")
    paid_later = (len(prices) + 10 - np.arange(len(prices))) // 63
    bars = prices.bars.assign(adj_close=prices.bars["close"] * 0.98**paid_later)
    file, close = save_csv(replace(prices, bars=bars.iloc[:-1]), tmp_path), bars["close"].iloc[-2]
    page.goto(site)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".dividends")).to_contain_text("% a year")
    assert_same(table := pd.read_csv(saved(page)), python_forecast(file))
    assert table["dividends"].iloc[-1] > 0

    page.get_by_title("Type the price now").click()
    page.get_by_role("textbox", name="Price now").fill(f"{close / 100:.2f}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("too far")
    page.get_by_role("textbox", name="Price now").fill(spot := f"{0.9 * close:.2f}")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Change the yield").click()
    page.get_by_label("Dividend yield, %").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".dividends")).to_contain_text("3.00%")
    page.reload()
    expect(page.get_by_role("button", name="Back to the close")).to_be_visible()
    assert_same(pd.read_csv(saved(page)), python_forecast(file, "--spot", spot, "--dividend-yield", "3%"))

    link = page.url
    page.locator("input[type=file]").set_input_files(save_csv(replace(prices, bars=bars), tmp_path))
    expect(page.get_by_role("button", name="Back to the close")).to_be_hidden()
    expect(page.locator(".last-price")).to_contain_text(f"{bars['close'].iloc[-1]:.2f}")
    page.goto(link)
    assert_same(pd.read_csv(saved(page)), python_forecast(file, "--dividend-yield", "3%"))
