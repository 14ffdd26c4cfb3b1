import io

import pytest
from bs4 import BeautifulSoup

from support import made_up_prices
from tickercast.prices import store
from tickercast.server.jobs import files

PRICES = made_up_prices(200, start="2021-01-04")


@pytest.fixture(autouse=True)
def _stored():
    store.save(PRICES)


def judged(admin, predictions, name="lstm.csv", **fields):
    file = io.BytesIO(predictions.rename("prediction").to_csv().encode()), name
    job = admin.job("judge", files=file, symbol="DEMO", **fields)
    return job, BeautifulSoup(admin.get(f"/admin/jobs/{job.id}").text, "lxml")


def test_an_upload_is_scored_under_its_name_with_its_illusion_and_a_chart(admin):
    job, page = judged(admin, PRICES.bars["close"].shift(5), "a&lt;b.csv", horizons="5", start="2021-05-03")

    assert job.succeeded, job.message
    assert "a&lt;b.csv: This is yesterday's price drawn late" in page.select("#job .notice.warn")[-1].text
    cells = [cell.text.strip() for cell in page.select_one("tbody tr")(["td", "th"])]
    assert cells[:4] == ["5 days", "a&lt;b.csv", "110", "1.000"]
    assert "can't know what an outside model saw" in page.text
    assert admin.get(page.select_one("img.picture")["src"]).data.startswith(b"\x89PNG")
    assert not files.uploads(job.arguments["batch"]).exists()


def test_forecasts_on_another_scale_fail_with_what_they_look_like(admin):
    job, page = judged(admin, PRICES.bars["close"].rank(pct=True))

    assert not job.succeeded
    assert "look like prices scaled to 0..1" in page.text
    assert page.find("a", string="Upload them again")["href"].endswith("symbol=DEMO")
