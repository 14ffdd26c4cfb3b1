"""The site on a slow phone: `python benchmarks/browser/phone_speed.py drag|answers [SLOWDOWN]`.

Chromium has a phone's screen, and its page runs SLOWDOWN times as slowly (6 by default; workers keep their
speed). `drag` moves a stop with a finger, and times each move from its event to the end of its frame.
`answers` times what else a visitor presses or types, up to the frame that shows the answer.
"""

import sys
from pathlib import Path
from statistics import median, quantiles

import pandas as pd
from hosting import Line, hosted
from made_up import made_up
from playwright.sync_api import Browser, CDPSession, Page, ViewportSize
from visits import VERDICT, WATCH, chromium, go, shows

from tickercast.api.publish import publish

PHONE: ViewportSize = {"width": 375, "height": 740}
STROKES, STROKE_PIXELS, PIXELS_A_SECOND = 2, 30, 60
REPEATS = 7
HOLDINGS = (15, 50)
SPIN = """() => {
  const start = performance.now();
  for (let turn = 0, sum = 0; turn < 5e6; turn++) window.sum = sum += Math.sqrt(turn);
  return performance.now() - start;
}"""
TIME_MOVES = """() => {
  window.moves = [];
  addEventListener("pointermove", () => {
    const start = performance.now();
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => moves.push(performance.now() - start);
      port2.postMessage(0);
    });
  }, true);
}"""
TIME_CHANGE = """async (control, [value, watched]) => {
  const text = () => document.querySelector(watched)?.textContent;
  await painted(() => true);
  const [before, start] = [text(), performance.now()];
  if (value === null) control.click();
  else (control.value = value), control.dispatchEvent(new Event("input", { bubbles: true }));
  return (await painted(() => text() !== before)) - start;
}"""


def phone(browser: Browser, address: str, slowdown: float) -> tuple[Page, CDPSession]:
    context = browser.new_context(
        service_workers="block", viewport=PHONE, device_scale_factor=2, is_mobile=True, has_touch=True
    )
    page = context.new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    page.get_by_text(VERDICT).wait_for()
    devtools = context.new_cdp_session(page)
    usual = median(page.evaluate(SPIN) for _ in range(REPEATS))
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    slowed = median(page.evaluate(SPIN) for _ in range(REPEATS))
    print(f"Asked to be {slowdown:g} times as slow, a plain loop is {slowed / usual:.1f} times")
    return page, devtools


def drag(page: Page, devtools: CDPSession) -> None:
    def busy_ms() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(one["value"] for one in metrics if one["name"] == "TaskDuration"))

    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.get_by_role("button", name="Plan a trade").tap()
    page.get_by_label("Your account").fill("50000")
    page.evaluate(TIME_MOVES)
    for span in ("Month", "Year"):
        page.get_by_role("button", name=span, exact=True).tap()
        page.evaluate("scrollTo(0, 0), (moves.length = 0), painted(() => true)")
        handle = page.get_by_role("slider", name="Stop")
        busy = 0.0
        for way in (-1, 1) * STROKES:
            box, before = handle.bounding_box(), handle.get_attribute("aria-valuenow")
            assert box is not None
            finger = {"x": box["x"] + 20, "y": box["y"] + box["height"] / 2, "gestureSourceType": "touch"}
            stroke = {"yDistance": way * STROKE_PIXELS, "speed": PIXELS_A_SECOND}
            busy -= busy_ms()
            devtools.send("Input.synthesizeScrollGesture", finger | stroke)
            busy += busy_ms()
            assert handle.get_attribute("aria-valuenow") != before
        times = page.evaluate("moves")
        print(
            f"Drag a stop, a {span.lower()} ahead: median {median(times):.1f} ms a move, "
            f"95% within {quantiles(times, n=20)[-1]:.1f} ms; {busy / len(times):.1f} ms of CPU a move in all"
        )


def answers(page: Page, _: CDPSession) -> None:
    def press(name: str, watched: str) -> float:
        taken: float = page.get_by_role("button", name=name, exact=True).evaluate(
            TIME_CHANGE, [None, watched]
        )
        return taken

    def retype(label: str, values: list[str], watched: str) -> float:
        field = page.get_by_label(label, exact=label != "of it")
        return float(median(field.evaluate(TIME_CHANGE, [value, watched]) for value in values))

    def report(work: str, taken: float) -> None:
        print(f"{work}: {taken:.0f} ms")

    shares = [f"-{3 + step}%" for step in range(REPEATS)]
    spans = [press(span, ".headline") for _ in range(REPEATS) for span in ("Week", "Year")]
    report("Press Year", median(spans[1::2]))
    report("Type a price, a year ahead", retype("Price", shares, ".answer"))
    symbols = [f"S{seed}" for seed in range(1, 4)]
    report("Change of symbol", median(go(page, f"/forecast?symbol={one}", shows(one)) for one in symbols))
    symbols = [f"S{seed}" for seed in range(4, 7)]
    report("Track record", median(go(page, f"/record?symbol={one}", shows(one)) for one in symbols))

    page.get_by_role("link", name="Portfolio").tap()
    for count in HOLDINGS:
        page.get_by_role("button", name="Paste a list").tap()
        page.get_by_role("dialog").get_by_role("textbox").fill("".join(f"S{n} 90\n" for n in range(count)))
        page.get_by_role("button", name="Use these holdings").tap()
        if count != HOLDINGS[0]:
            page.get_by_role("button", name="Replace them").tap()
        page.get_by_role("heading", name=f"{count} holdings").wait_for()
        page.locator(".results[aria-busy=false] .total").wait_for()
        page.get_by_role("link", name="Your data").tap()
        report(f"Open {count} holdings", go(page, "/portfolio", "document.querySelector('.total')"))
        press("Sell some", ".what-if")
        steps = [str(10 + 5 * step) for step in range(REPEATS)]
        report(f"What-if among {count} holdings", retype("of it", steps, ".what-if .comparison"))
        page.get_by_role("button", name="Drop it").tap()


def main(browser: Browser, folder: Path, work: str, slowdown: str = "6") -> None:
    count = max(HOLDINGS) if work == "answers" else 1
    publish(folder, [made_up(f"S{seed}", 5000, pd.Timestamp("2024-03-08"), seed) for seed in range(count)])
    with hosted(folder, Line("loopback")) as address:
        page, devtools = phone(browser, f"{address}/index.html#/forecast?symbol=S0", float(slowdown))
        {"drag": drag, "answers": answers}[work](page, devtools)


if __name__ == "__main__":
    with chromium() as (browser, scratch):
        main(browser, scratch / "site", *sys.argv[1:])
