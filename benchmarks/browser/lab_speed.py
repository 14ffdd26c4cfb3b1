"""The lab's default training beside the classic recipe: `python benchmarks/browser/lab_speed.py FILE`.

FILE is a CSV with Open and Close columns, oldest first. The lab is timed in the built site, from pressing
Train to the painted result; the recipe is timed in classic_regression.html. Each is warmed up first.
"""

import argparse
import json
import shutil
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from hosting import Line, hosted
from playwright.sync_api import Page
from visits import HERE, TFJS, TRAIN, chromium

from tickercast.publishing.built import built_site

PEER_FILES = ("tfjs/dist/tf.min.js", "tfjs-backend-wasm/dist/*wasm.min.js", "tfjs-backend-wasm/dist/*.wasm")


def excess(rows: pd.DataFrame, train: list[int], test: list[int], error: float) -> float:
    """How far a test error is above that of least squares on the same rows."""
    best = np.polyfit(rows["Open"].iloc[train], rows["Close"].iloc[train], 1)
    return error / error_of(rows.iloc[test], *best) - 1


def error_of(rows: pd.DataFrame, slope: float, intercept: float) -> float:
    return float(np.sqrt(np.mean((slope * rows["Open"] + intercept - rows["Close"]) ** 2)))


def lab(page: Page, address: str, file: Path, backend: str, runs: int) -> tuple[float, float]:
    page.goto(f"{address}/index.html?backend={backend}#/lab")
    page.get_by_label("Open a file").set_input_files(file)
    page.get_by_text("Regression lab: close on open").wait_for()
    times = []
    for _ in range(runs):
        page.locator(f"[data-trained-on={backend}][aria-busy=false]").wait_for()
        page.frame_locator("iframe").get_by_text("after 30 epochs").wait_for()
        page.wait_for_timeout(1000)  # The replay's last charts are still being drawn.
        times.append(page.get_by_role("button", name="Train").evaluate(TRAIN))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    formula = json.loads(download.value.path().read_text())["regressions"][0]["formula"]
    rows = pd.read_csv(file)
    cut, every = round(0.8 * len(rows)), list(range(len(rows)))
    error = error_of(rows.iloc[cut:], formula["slopes"][0], formula["intercept"])
    return median(times), excess(rows, every[:cut], every[cut:], error)


def classic(
    page: Page, address: str, file: Path, backend: str, runs: int, epochs: int
) -> tuple[float, float]:
    page.goto(f"{address}/classic_regression.html")
    rows = pd.read_csv(file)
    given = {"backend": backend, "opens": rows["Open"].tolist(), "closes": rows["Close"].tolist()}
    _, *fits = (
        page.evaluate("(given) => classic(given)", given | {"epochs": count})
        for count in [1, *[epochs] * runs]
    )
    excesses = [excess(rows, fit["train"], fit["test"], fit["error"]) for fit in fits]
    return median(fit["taken"] for fit in fits), median(excesses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--backend", choices=["wasm", "webgl", "cpu"], default="wasm")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--epochs", type=int, default=100, help="of the classic recipe")
    asked = parser.parse_args()
    with chromium() as (browser, scratch):
        folder = shutil.copytree(built_site(), scratch / "site")
        for file in [HERE / "classic_regression.html", *(f for each in PEER_FILES for f in TFJS.glob(each))]:
            shutil.copy(file, folder)
        page = browser.new_page(service_workers="block", viewport={"width": 1440, "height": 900})
        with hosted(folder, Line("loopback")) as address:
            ours = lab(page, address, asked.file, asked.backend, asked.runs)
            theirs = classic(page, address, asked.file, asked.backend, asked.runs, asked.epochs)
    for name, (taken, over) in {"Lab, defaults": ours, f"Classic, {asked.epochs} epochs": theirs}.items():
        print(f"{name}: {taken:.0f} ms on {asked.backend}, test error {over:+.4%} from least squares")
    print(f"The lab is done {theirs[0] / ours[0]:.0f}x sooner.")


if __name__ == "__main__":
    main()
