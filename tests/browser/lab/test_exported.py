"""An exported model, on its own page and in someone else's."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import tickercast
from support import made_up_prices, save_csv
from tickercast import registry
from tickercast.forecasts.contract import MISSING
from tickercast.forecasts.inputs import ModelInputs
from tickercast.registry.predictors import open_version

MARKUP = "<img src=x onerror=alert(1)>"
ROOT = Path(__file__).parents[3]


def test_the_exported_page_gives_pythons_forecast_and_outlives_a_bad_symbol(page, publish, axe, tmp_path):
    prices, file = made_up_prices(300), tmp_path / "two.csv"
    pd.concat([prices.bars.assign(symbol=MARKUP), prices.bars[:5].assign(symbol="SHORT")]).to_csv(file)
    host = publish()
    folder = tickercast.export("pretrained", host.folder / "model")
    expected = tickercast.forecast(save_csv(prices, tmp_path), str(folder)).to_frame()
    page.goto(f"{host.url}model/")

    page.get_by_label("Daily prices").set_input_files(file)

    expect(page.get_by_role("heading", level=2)).to_contain_text(MARKUP, ignore_case=True)
    expect(page.get_by_role("alert")).to_contain_text("SHORT needs at least 30 rows")
    shown = [row.split("\t")[1:4] for row in page.locator("tbody tr").all_inner_texts()]
    np.testing.assert_allclose(np.array(shown, float), expected[["q0.1", "q0.5", "q0.9"]], atol=0.006)
    assert axe(page) == []


def test_the_manuals_example_gives_pythons_forecast(page, publish, tmp_path):
    example = re.search(r"```js\n(.*?)```", (ROOT / "docs" / "export.md").read_text("utf-8"), re.DOTALL)[1]
    closes = made_up_prices(300).bars["close"]
    closes.to_csv(tmp_path / "closes.csv")
    host = publish()
    tickercast.export("pretrained", host.folder / "model")
    shutil.copy(ROOT / "node_modules/@tensorflow/tfjs/dist/tf.min.js", host.folder)
    (host.folder / "own.html").write_text(
        f'<link rel="icon" href="icon.svg"><script src="tf.min.js"></script><script>{example}</script>'
    )
    page.goto(f"{host.url}own.html")

    fan = page.evaluate(
        "(closes) => tf.setBackend('cpu').then(() => forecast('model', closes))", list(closes)
    )

    # The example gives a model none of its other inputs.
    card = registry.pretrained().card
    inputs = ModelInputs(tickercast.load(tmp_path / "closes.csv"), card["inputs"]).at(np.array([299]))
    inputs |= {name: np.full_like(inputs[name], MISSING) for name in inputs.keys() & {"calendar"}}
    outputs = open_version(registry.pretrained()).open_graph().run(*inputs.values())
    [expected] = dict(zip(card["outputs"], outputs, strict=True))["quantiles"]
    np.testing.assert_allclose(fan, closes.iloc[-1] * np.exp(expected), rtol=1e-4)
