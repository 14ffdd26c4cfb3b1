"""The options screen in Chromium: `python benchmarks/browser/options_speed.py CBOE_SPY_CSV [SLOWDOWN]`.

The chain is Cboe's file for SPY on 2025-09-25, beside made-up prices that end on that day. It is timed from
choosing the file to its chart. A changed leg is timed from the press to the next painted frame, on a phone's
screen with the processor slowed, by default to a quarter of its speed.
"""

import shutil
import sys
from pathlib import Path
from statistics import median

import pandas as pd
from hosting import Line, hosted
from made_up import made_up
from playwright.sync_api import Browser, Page
from visits import VERDICT, chromium, shows, visit

from tickercast.publishing.built import built_site

DAY, SPOT, VOLATILITY = pd.Timestamp("2025-09-25"), 658.05, 0.5
"""The made-up prices move by this share of their usual amount, which makes them as calm as an index."""
REPEATS = 5
WATCH_DROP = """() => {
  window.charted = new Promise((done) => addEventListener("change", async () => {
    const start = performance.now();
    done((await painted(() => document.querySelector(".volatilities svg"))) - start);
  }, { capture: true, once: true }));
}"""
CHANGE = """async ([selector, values]) => {
  const times = [];
  for (const value of values) {
    await new Promise((next) => setTimeout(next, 100));
    const [control, start] = [document.querySelector(selector), performance.now()];
    if (value === null) control.click();
    else control.value = value, control.dispatchEvent(new Event("input", { bubbles: true }));
    times.push((await painted(() => true)) - start);
  }
  return times;
}"""


def write_prices(folder: Path) -> Path:
    bars = made_up("SPY", 2500, DAY, seed=0).bars.drop(columns="volume") ** VOLATILITY
    (bars * SPOT / bars["close"].iloc[-1]).round(2).to_csv(path := folder / "SPY.csv")
    return path


def drop_chain(browser: Browser, address: str, prices: Path, chain: str) -> tuple[Page, float]:
    """Open the chain from the forecast of a first visit, so that the screen's own script is yet to load."""
    page, _ = visit(browser, address)
    page.locator("input[type=file]").set_input_files(prices)
    page.evaluate(f"painted(() => {shows('SPY')})")
    page.get_by_text(VERDICT).first.wait_for()
    page.evaluate(WATCH_DROP)
    page.locator("input[type=file]").set_input_files(chain)
    return page, page.evaluate("charted")


def change_legs(page: Page, slowdown: float) -> None:
    page.set_viewport_size({"width": 375, "height": 740})
    page.get_by_label("Start from a strategy").select_option("Iron condor")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    changes = {
        "A tapped strike": ("[aria-label^='Sell the 650 put']", [None] * 20),
        "A typed strike": ("[aria-label=Strike]", list(range(620, 640))),
        "A typed premium": ("[aria-label=Premium]", [cents / 100 for cents in range(200, 220)]),
    }
    for name, change in changes.items():
        page.locator(change[0]).first.scroll_into_view_if_needed()
        times = page.evaluate(CHANGE, change)
        print(f"{name} in an iron condor: median {median(times):.0f} ms, longest {max(times):.0f} ms")


def main(browser: Browser, scratch: Path, chain: str, slowdown: str = "4") -> None:
    prices, times = write_prices(scratch), []
    with hosted(shutil.copytree(built_site(), scratch / "site"), Line("loopback")) as address:
        for left in reversed(range(REPEATS)):
            page, taken = drop_chain(browser, f"{address}/index.html", prices, chain)
            times.append(taken)
            if left:
                page.context.close()
        print(f"From the drop to the chart: median {median(times):.0f} ms, longest {max(times):.0f} ms")
        change_legs(page, float(slowdown))


if __name__ == "__main__":
    with chromium() as (browser, scratch):
        main(browser, scratch, *sys.argv[1:])
