"""Opening price files in Chromium: `python benchmarks/browser/import_speed.py [MEGABYTES]`.

One history of 20 years, and then a market of 100 MB by default, twice. Each is timed from choosing the file
to its forecast on the page. Memory is the most that the tab's process held, its workers included:
its own, as Chromium's task manager counts, and then with the code that it shares with other processes.
"""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
from hosting import Line, hosted
from made_up import made_up
from playwright.sync_api import Browser, Page
from visits import VERDICT, chromium, go, shows, visit

from tickercast.publishing.built import built_site

ROWS = 5000
SAMPLE_SECONDS = 0.02


def history(symbol: str, seed: int) -> str:
    bars = made_up(symbol, ROWS, pd.Timestamp("2024-03-08"), seed).bars.round(4).astype({"volume": int})
    return bars.assign(symbol=symbol).to_csv()


def write_market(path: Path, megabytes: float) -> Path:
    header, rows = history("#000", 1).split("\n", 1)
    with path.open("w") as file:
        file.write(f"{header}\n")
        for at in range(int(megabytes * 1e6 - len(header) - 1) // len(rows)):
            file.write(rows.replace("#000", f"S{at:03}"))
    return path


@contextmanager
def megabytes_held(browser: Browser) -> Iterator[list[tuple[float, float]]]:
    """Samples of the largest page's own and resident memory, from now on."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    pages = [psutil.Process(one["id"]) for one in processes if one["type"] == "renderer"]
    tab = max(pages, key=lambda page: page.memory_info().rss)

    def held() -> tuple[float, float]:
        memory = tab.memory_info()
        return (memory.rss - memory.shared) / 1e6, memory.rss / 1e6

    samples, is_done = [held()], threading.Event()

    def sample() -> None:
        while not is_done.wait(SAMPLE_SECONDS):
            samples.append(held())

    threading.Thread(target=sample, daemon=True).start()
    yield samples
    is_done.set()


def bring(browser: Browser, page: Page, work: str, file: Path, symbol: str) -> None:
    page.get_by_text(VERDICT).first.wait_for()
    page.evaluate("freezes.length = 0")
    with megabytes_held(browser) as held:
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(file)
        if symbol != file.stem:
            page.get_by_role("button", name="Import all").click(timeout=0)
        page.evaluate(f"painted(() => {shows(symbol)})")
        taken = time.perf_counter() - start
    own, resident = map(max, zip(*held, strict=True))
    print(
        f"{work}: {taken:.2f} s, longest freeze {page.evaluate('Math.max(0, ...freezes)'):.0f} ms, "
        f"{own:.0f} MB from {held[0][0]:.0f} ({resident:.0f} resident, from {held[0][1]:.0f})"
    )


def main(browser: Browser, scratch: Path, megabytes: str = "100") -> None:
    (small := scratch / "MINE.csv").write_text(history("MINE", 0))
    market = write_market(scratch / "market.csv", float(megabytes))
    with hosted(shutil.copytree(built_site(), scratch / "site"), Line("loopback")) as address:
        page, _ = visit(browser, f"{address}/index.html")
        bring(browser, page, f"{ROWS:,} rows", small, "MINE")
        page.get_by_text(VERDICT).wait_for()
        taken = go(page, "/record?symbol=MINE&from=file", "document.querySelector('.record-head')")
        print(f"Its track record, after the verdict: {taken:.0f} ms")
        bring(browser, page, f"A market of {megabytes} MB", market, "S000")
        page.reload()
        bring(browser, page, "The same again", market, "S000")


if __name__ == "__main__":
    with chromium() as (browser, scratch):
        main(browser, scratch, *sys.argv[1:])
