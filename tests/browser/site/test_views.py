"""The forecast, the track record and the watchlist, as someone would use them."""

import gzip
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from support import made_up_prices, run, save_csv
from tickercast import registry
from tickercast.judge.track_record import score_model
from tickercast.publishing.built import built_site
from tickercast.registry.predictors import ModelLoader


def heading(page):
    return page.get_by_role("heading", level=1)


def search(page, text):
    page.get_by_role("combobox", name="Search for a symbol").fill(text)
    page.keyboard.press("Enter")


def test_any_view_takes_its_symbol_from_the_address(page, site):
    page.goto(f"{site}?backend=wasm#/storage?symbol=KO&from=sample")
    page.get_by_role("heading", name="Your data").wait_for()
    expect(page.get_by_role("link", name="Track record")).to_have_attribute("href", re.compile("symbol=KO"))


def test_the_site_opens_on_a_sample_and_shows_what_it_saves(page, site, saved):
    page.goto(site)
    days = pd.read_csv(saved(page))

    assert list(days["horizon"]) == list(range(1, 21))
    assert pd.Timestamp(days["origin"][0]).year >= int(registry.pretrained().card["cutoff"][:4]) + 3
    page.get_by_role("button", name="Week").click()
    day = days.iloc[4]
    headline = page.locator(".headline")
    expect(headline).to_contain_text(f"${day['q0.1']:.2f} to ${day['q0.9']:.2f}")
    expect(headline).to_contain_text("on Thu 5 Jan 2023")
    expect(page.locator(".odds dd")).to_have_text(
        [f"{day[name]:.0%}" for name in ("p_down", "p_flat", "p_up")]
    )
    for text in ("Old sample", "skfolio", "ranges have held"):
        expect(page.locator("main")).to_contain_text(text)

    page.get_by_label("Price", exact=True).fill(f"{day['q0.8']:.4f}")
    expect(page.locator(".chances")).to_contain_text("Closes above it that day20%")
    page.get_by_text("Day by day").click()
    expect(page.locator(".days tbody tr").last).to_contain_text(f"{day['q0.5']:.2f}")
    assert saved(page, "Save PNG").read_bytes().startswith(b"\x89PNG")


def test_the_chart_has_a_crosshair_zoom_candles_and_an_overlay(page, site):
    page.goto(f"{site}#/forecast?symbol=^GSPC&from=sample")
    chart, caption = page.locator(".chart"), page.locator(".chart-caption")

    def day_at_the_left():
        for x in (60, 50):
            chart.hover(position={"x": x, "y": 250})
        expect(caption).to_contain_text(re.compile("Open .*Close .*Volume"))
        return pd.Timestamp(caption.locator("b").first.inner_text())

    page.get_by_text("Model settings").click()
    page.get_by_label("Compare with").select_option("walk")
    expect(page.locator(".comparison")).to_contain_text(re.compile(r"Random walk: [\d,.]+ to [\d,.]+"))
    line = chart.screenshot()
    page.get_by_role("button", name="Candles").click()
    assert chart.screenshot() != line
    quarter = day_at_the_left()
    page.get_by_role("button", name="5Y").click()
    assert day_at_the_left() < quarter - pd.Timedelta(days=1000)


def test_the_chart_follows_a_switch_to_dark(page, site):
    page.goto(f"{site}#/forecast?symbol=^GSPC&from=sample")
    corner = "document.querySelector('.chart canvas')?.getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    page.wait_for_function(f"() => {corner} > 200")

    page.get_by_role("button", name="Switch between light and dark").click()

    page.wait_for_function(f"() => {corner} < 50")


def test_a_past_forecast_is_shown_with_what_happened(page, site, saved):
    page.goto(f"{site}#/forecast?symbol=AAPL&from=sample&asof=2022-12-27&days=1")
    expect(page.locator("main")).to_contain_text("It went on to close at $125.67")
    expect(page.locator("main")).not_to_contain_text("no fair test")

    page.get_by_text("Model settings").click()
    page.get_by_label("Forecast from").fill("2015-06-01")
    expect(page.locator("main")).to_contain_text("no fair test")
    page.get_by_role("button", name="Back to the latest").click()
    assert pd.read_csv(saved(page))["origin"][0] == "2022-12-28"


def test_a_close_after_a_split_is_told_as_it_was_quoted(page, site, tmp_path):
    prices = made_up_prices(100)
    prices.bars.iloc[:90, :4] *= 5
    page.goto(site)
    page.locator("input[type=file]").set_input_files(save_csv(prices, tmp_path))
    page.wait_for_url("**from=file*")

    page.goto(f"{page.url}&asof={prices.bars.index[87]:%F}&days=5&model=gone")

    close = prices.bars["close"].iloc[92]
    expect(page.locator("main")).to_contain_text(
        f"went on to close at {close:.2f} ({5 * close:.2f}, adjusted"
    )
    expect(page.locator("main")).to_contain_text("“gone” isn't here")


def test_search_links_and_back_work_by_keyboard(page, site):
    page.goto(site)
    expect(heading(page)).to_contain_text("AAPL")
    for _ in range(12):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.role") == "combobox":
            break
    page.keyboard.type("ko")
    expect(page.get_by_role("option").nth(1)).to_have_text("KO Coca-Cola Sample")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(heading(page)).to_contain_text("KO")

    page.get_by_role("button", name="Week").press("Enter")
    level = page.get_by_role("slider", name="Price")
    suggested = float(level.get_attribute("aria-valuenow"))
    level.press("ArrowUp")
    page.reload()
    expect(page.locator(".headline")).to_contain_text("5 Jan 2023")
    assert float(level.get_attribute("aria-valuenow")) > suggested
    page.go_back()
    expect(heading(page)).to_contain_text("AAPL")

    page.get_by_role("button", name="Paste a table").press("Enter")
    page.get_by_role("dialog").press("Escape")
    expect(page.get_by_role("button", name="Paste a table")).to_be_focused()


def test_a_missing_symbol_gets_steps_and_no_sample_stands_in(page, site):
    page.goto(site)
    search(page, "m&m.ns")
    expect(page.get_by_role("link", name="Yahoo")).to_have_attribute(
        "href", re.compile("/quote/M%26M.NS/history")
    )

    page.goto(f"{site}#/forecast?symbol=AAPL")
    expect(heading(page)).to_have_text("Current prices for Apple Inc. (AAPL)")


def accuracy(ratio, baseline):
    return f"{abs(1 - ratio):.0%} {'more' if ratio < 1 else 'less'} accurate than {baseline}"


def test_the_track_record_is_pythons_scorecard(page, publish, tmp_path):
    prices = made_up_prices(900)
    scores = score_model(ModelLoader().load("pretrained", prices.symbol), prices)["horizons"][1]
    page.goto(publish(save_csv(prices, tmp_path)).url)
    page.get_by_role("button", name="Week").click()
    verdict = f"{scores['range']['coverage']['80']:.0%}"
    expect(page.locator(".verdict")).to_contain_text(verdict)

    page.get_by_role("link", name="See the record").click()

    expect(page.locator(".record-head")).to_contain_text(f"{scores['forecasts']} forecasts")
    expect(page.locator("main")).to_contain_text(accuracy(scores["range"]["vs_walk"], "a simple guess"))
    expect(page.locator("main")).to_contain_text(accuracy(scores["touch"]["vs_calculator"], "those from"))
    misses = round((1 - scores["range"]["coverage"]["90"]) * scores["forecasts"])
    expect(page.get_by_role("img", name=f"left the 90% range {misses} times")).to_be_visible()
    page.get_by_role("table").get_by_role("link").first.click()
    expect(page.locator("main")).to_contain_text(re.compile("(above|below) the range"))


def test_the_watchlist_sorts_flags_unusual_moves_and_outlives_a_bad_symbol(page, publish, saved, tmp_path):
    calm = made_up_prices(1100, "CALM")
    jumped = replace(calm, symbol="JUMPED", bars=calm.bars.copy())
    jumped.bars.iloc[-1, :5] *= 1.2
    files = [save_csv(prices, tmp_path) for prices in (calm, jumped, made_up_prices(10, "SHORT"))]
    day = json.loads(run("forecast", files[0], "--format", "json").stdout)[-1]
    page.goto(f"{publish(*files).url}#/watchlist")

    rows = page.locator("tbody tr")
    expect(rows.nth(0)).to_contain_text(f"{day['q0.1']:.2f} to {day['q0.9']:.2f}")
    expect(rows.nth(1)).to_contain_text("Very rare move")
    expect(rows.nth(2)).to_contain_text("needs at least 30 rows")
    for order in (["JUMPED", "CALM", "SHORT"], ["CALM", "JUMPED", "SHORT"]):
        page.get_by_role("button", name="Last move").click()
        expect(rows.get_by_role("link")).to_have_text(order)
    page.get_by_label("Volatility", exact=True).select_option("high")
    row = pd.read_csv(saved(page)).set_index("symbol").loc["JUMPED"]
    closes = jumped.bars["adj_close"]
    assert row.week_move == pytest.approx(closes.iloc[-1] / closes.iloc[-6] - 1, rel=1e-4)
    assert row.volatility_percentile == 1
    page.get_by_label("Filter").fill("jump")
    rows.get_by_role("link").click()
    expect(heading(page)).to_have_text("JUMPED")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 375)])
def test_every_view_is_accessible_and_fits_the_screen(new_page, site, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800}, reduced_motion="reduce")
    for address, text in {
        "forecast?symbol=AAPL&from=sample&asof=2022-06-01&compare=walk": "ranges have held",
        "record": "The biggest misses",
        "watchlist": "forecast by",
        "storage": "No imported prices",
        "forecast?symbol=NOPE": "its history yourself",
    }.items():
        page.goto(f"{site}#/{address}")
        page.get_by_text(text).wait_for()
        assert axe(page) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        for table in page.locator(".table-scroll").all():
            assert table.evaluate("(box) => box.scrollWidth <= box.clientWidth"), address


def test_the_first_forecast_needs_350_kb_of_script_and_no_other_symbols_prices(page, publish, tmp_path):
    host = publish(*(save_csv(made_up_prices(60, f"S{seed}", seed), tmp_path) for seed in range(5)))
    asked = set()
    page.context.on("request", lambda request: asked.add(request.url.removeprefix(host.url)))
    page.goto(f"{host.url}?backend=wasm")
    page.locator("canvas").first.wait_for()

    scripts = [path for path in asked if path.endswith(".js")]
    assert any("tfjs" in path for path in scripts), "the worker's requests count too"
    assert sum(len(gzip.compress((host.folder / path).read_bytes())) for path in scripts) <= 350_000
    assert len([path for path in asked if path.startswith("data/")]) == 1


def test_the_page_allows_no_inline_script_and_no_eval(page, site):
    page.goto(site)
    policy = page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")

    assert policy.startswith("default-src 'self';")
    assert "'unsafe-" not in policy


def test_opened_from_disk_the_page_says_how_to_serve_it(page):
    page.goto((built_site() / "index.html").as_uri())

    expect(page.get_by_text("python3 -m http.server")).to_be_visible()
    page.faults.clear()  # The browser refuses the scripts, which is why the message is there.
