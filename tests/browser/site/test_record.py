"""The far horizons and the track record, in the browser beside Python."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import tickercast
from support import made_up_prices, save_csv
from tickercast import registry
from tickercast.forecasts.forecast import QUANTILE_COLUMNS
from tickercast.judge.track_record import score_model
from tickercast.registry.predictors import ModelLoader


@pytest.mark.parametrize("model", ["pretrained", "walk"])
def test_a_year_with_report_dates_is_pythons_and_so_is_its_record(page, publish, saved, tmp_path, model):
    prices = made_up_prices(900, start="2020-01-02")
    file, dates = save_csv(prices, tmp_path), tmp_path / "dates.csv"
    reports = pd.bdate_range(prices.dates[36], periods=1000)[::64]
    pd.DataFrame({"symbol": "DEMO", "date": reports, "time": "after"}).to_csv(dates, index=False)
    days = min(252, registry.find(model).card["horizons"][-1])
    site = publish(file, "--earnings", dates).url

    page.goto(f"{site}#/forecast?symbol=DEMO&model={model}&days={days}")
    expected = tickercast.forecast(file, model, days, earnings=dates).to_frame()
    np.testing.assert_allclose(
        pd.read_csv(saved(page))[QUANTILE_COLUMNS], expected[QUANTILE_COLUMNS], rtol=1e-4
    )

    known = tickercast.load(file, earnings=dates)
    folder = str(registry.find(model).folder if model == "pretrained" else model)
    predictor = ModelLoader().load(folder, known.symbol)
    predictor = replace(predictor, horizons=(1, 365)) if model == "walk" else predictor
    furthest = score_model(predictor, known)["horizons"][-1]
    page.goto(f"{site}#/record?symbol=DEMO&model={model}&days={days}")
    expect(page.get_by_label("Track record")).to_contain_text(
        f"{furthest['forecasts']} forecasts {furthest['horizon']} days"
    )
    for band, held in furthest["range"]["coverage"].items():
        expect(page.locator("p", has_text=f"The {band}% range held")).to_contain_text(f"{held:.0%}")


def test_the_record_opens_on_20_days_leads_with_a_failed_band_and_fits_a_phone(
    new_page, publish, axe, tmp_path
):
    close = 1e4 * np.exp(np.cumsum(0.002 * (1 + np.random.default_rng(0).normal(size=600))))
    prices = made_up_prices(600)
    file = save_csv(replace(prices, bars=prices.bars[["close"]].assign(close=close)), tmp_path)
    page = new_page(viewport={"width": 320, "height": 640})
    page.goto(f"{publish(file).url}#/record?symbol=DEMO&model=walk")

    expect(page.get_by_role("button", name="20 days", exact=True)).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="1 day", exact=True).click()
    expect(page.get_by_label("Track record").get_by_role("heading")).to_contain_text("have been too narrow")
    page.get_by_role("heading", name="The biggest misses").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator(".misses").evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")
    assert axe(page) == []
