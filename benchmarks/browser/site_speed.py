"""The site in Chromium: `python benchmarks/browser/site_speed.py cold|views [SYMBOLS]`.

`cold` times the first forecast, chart included, in a new browser profile, beside plain.html. `views` times a
change of symbol, a 1,000-day track record and a 500-symbol watchlist, and the longest freeze among them. It
also counts the bytes that the first forecast loads from a site of one symbol, and from one of them all.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from hosting import Line, hosted
from made_up import made_up
from playwright.sync_api import Browser
from visits import HERE, TFJS, VERDICT, chromium, go, pose_as_gpu, shows, visit

from tickercast import registry
from tickercast.api.publish import publish
from tickercast.publishing.built import CATALOGUE, built_site

PEER_FILES = ("tfjs/dist/tf.min.js", "tfjs-vis/dist/*.umd.min.js", "tfjs-backend-wasm/dist/*wasm.min.js")
LINES = (Line("loopback"), Line("4G (9 Mbit/s, 60 ms)", 9, 0.06), Line("3G (1.6 Mbit/s, 150 ms)", 1.6, 0.15))
RUNS = 3


def example_inputs(site: Path) -> dict[str, object]:
    """The first of the model's test inputs, by name. The plain page is spared making its own."""
    bundle = site / "models" / "pretrained"
    card = json.loads((bundle / "card.json").read_bytes())
    examples, inputs = card["test_vectors"]["input_shape"][0], {}
    with (bundle / card["test_vectors"]["file"]).open("rb") as vectors:
        for name, shape in card["inputs"].items():
            batch = np.fromfile(vectors, "<f4", examples * np.prod(shape)).reshape(-1, *shape)
            inputs[name] = batch[0].astype(float).round(5).tolist()
    return inputs


def cold(browser: Browser, folder: Path) -> None:
    pose_as_gpu(shutil.copytree(built_site(), folder))
    for pattern in (*PEER_FILES, "tfjs-backend-wasm/dist/*.wasm"):
        for file in TFJS.glob(pattern):
            shutil.copy(file, folder)
    shutil.copy(HERE / "plain.html", folder)
    prices = made_up("DEMO", 2500, pd.Timestamp("2022-12-28"), 0)
    closes = prices.bars["close"].tail(63).tolist()
    (folder / "window.json").write_text(json.dumps({"inputs": example_inputs(folder), "closes": closes}))

    pages = {"site": "index.html", "plain": "plain.html", "plain on wasm": "plain.html?wasm"}
    for line in LINES:
        times: dict[str, list[float]] = {name: [] for name in pages}
        with hosted(folder, line) as address:
            for _ in range(RUNS):
                for name, path in pages.items():
                    page, taken = visit(browser, f"{address}/{path}")
                    times[name].append(taken)
                    page.context.close()
        ours = median(times.pop("site"))
        peers = (
            f"{name} {median(taken):.0f} ms ({median(taken) / ours:.1f}x)" for name, taken in times.items()
        )
        print(f"{line.name}: site {ours:.0f} ms, {', '.join(peers)}")


def first_load(browser: Browser, folder: Path) -> str:
    """What is asked for until the verdict shows, after which only saving for use offline asks for more."""
    with hosted(folder, LINES[0]) as address:
        visitor, asked = browser.new_context(service_workers="block"), set()
        visitor.on("request", lambda request: asked.add(urlsplit(request.url).path.lstrip("/")))
        page = visitor.new_page()
        page.goto(f"{address}/index.html")
        page.get_by_text(VERDICT).wait_for()
        visitor.close()
    sizes = {path: len(gzip.compress((folder / path).read_bytes(), 6)) / 1000 for path in asked}
    index = sizes.pop(CATALOGUE)
    return f"{sum(sizes.values()):.0f} kB gzipped in {len(sizes)} files, and {index:.1f} kB of index"


def views(browser: Browser, folder: Path) -> None:
    count = max(int(sys.argv[2]) if sys.argv[2:] else 500, 2 * RUNS)
    end = pd.Timestamp(str(registry.pretrained().card["cutoff"])) + pd.offsets.BDay(1001)
    for size in (1, count):
        publish(folder, [made_up(f"S{seed}", 5000, end, seed) for seed in range(size)])
        print(f"First load, {size} published: {first_load(browser, folder)}")
    pose_as_gpu(folder)
    with hosted(folder, LINES[0]) as address:
        page, first = visit(browser, f"{address}/index.html")
        print(f"First forecast among {count} symbols: {first:.0f} ms")
        page.get_by_text(VERDICT).wait_for()
        page.evaluate("freezes.length = 0")
        unseen = [f"S{seed}" for seed in range(1, count)]
        changes = [go(page, f"/forecast?symbol={name}", shows(name)) for name in unseen[RUNS:][:20]]
        print(f"Change of symbol: median {median(changes):.0f} ms, worst {max(changes):.0f} ms")
        records = [go(page, f"/record?symbol={name}", shows(name)) for name in unseen[:RUNS]]
        print(f"1,000-day track record: {median(records):.0f} ms")
        rows = f"document.querySelectorAll('.watchlist tbody tr').length === {min(count, 500)}"
        print(f"{min(count, 500)}-symbol watchlist: {go(page, '/watchlist', rows):.0f} ms")
        print(f"Longest freeze: {page.evaluate('Math.max(0, ...freezes)'):.0f} ms")


if __name__ == "__main__":
    with chromium() as (browser, scratch):
        {"cold": cold, "views": views}[sys.argv[1]](browser, scratch / "site")
