"""What WebGL costs a first visit: `python benchmarks/browser/gpu_speed.py [--real-gpu]`.

Each visit has a new browser, so no shader is cached. The default path is timed beside each forced back end.
Without --real-gpu, software WebGL poses as a card: it links shaders about as slowly, but computes far slower.
This needs only Playwright and a built site, so that it can be taken to a machine with a GPU.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from hosting import Line, hosted
from playwright.sync_api import Browser, Page, sync_playwright
from visits import FLAGS, ROOT, TRAIN, VERDICT, WATCH, go, pose_as_gpu, shows

GPU_FLAGS = ["--enable-gpu", "--ignore-gpu-blocklist", "--use-angle=gl-egl"]
CASES = {"default": "", "wasm": "?backend=wasm", "webgl": "?backend=webgl"}
HAS_VERDICT = f"document.querySelector('.verdict')?.textContent.includes('{VERDICT}')"
MARKS = f"""
window.verdict = painted(() => {HAS_VERDICT});
window.firstFit = painted(() => document.querySelector("[data-trained-on][aria-busy=false]"));
/** The longest wait for a frame while WebGL is prepared. A stalled GPU delays one, as a long task does. */
window.freeze = 0;
(function frame(before) {{
  const isPreparing = document.querySelector("[data-gpu=preparing]");
  requestAnimationFrame(() => {{
    const now = performance.now();
    if (isPreparing) freeze = Math.max(freeze, now - before);
    frame(now);
  }});
}})(0);
"""
CARD = """() => {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
}"""
PATIENCE_MS = 120_000

Figures = dict[str, float]


def opened(browser: Browser, address: str) -> Page:
    page = browser.new_page(service_workers="block", viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(WATCH + MARKS)
    page.goto(address)
    return page


def settle(page: Page) -> None:
    """Wait until WebGL is prepared, if this visit is going to prepare it."""
    if "backend=" not in page.url:
        page.locator("[data-gpu=ready]").wait_for()
    page.wait_for_timeout(1000)


def is_on_webgl(page: Page) -> float:
    return page.locator("[data-running-on=webgl]").count()


def forecasts(browser: Browser, address: str) -> Figures:
    page = opened(browser, address)
    figures = {"First forecast, ms": page.evaluate("firstChart"), "Its verdict, ms": page.evaluate("verdict")}
    figures["Shaders linked by then"] = page.evaluate("shaders")
    go(page, "/forecast?from=sample&symbol=KO", f"{shows('KO')} && {HAS_VERDICT}")
    settle(page)
    figures["Longest freeze as the model is prepared, ms"] = page.evaluate("freeze")
    figures["A later verdict, ms"] = go(
        page, "/forecast?from=sample&symbol=JPM", f"{shows('JPM')} && {HAS_VERDICT}"
    )
    return figures | {"  which ran on WebGL": is_on_webgl(page)}


def lab(browser: Browser, address: str) -> Figures:
    page = opened(browser, f"{address}#/lab?symbol=^GSPC&from=sample")
    figures = {"The lab's first fit, ms": page.evaluate("firstFit")}
    settle(page)
    figures["Longest freeze as the lab is prepared, ms"] = page.evaluate("freeze")
    page.frame_locator("iframe").get_by_text("after 30 epochs").wait_for()
    settle(page)
    figures["A later fit, ms"] = page.get_by_role("button", name="Train").evaluate(TRAIN)
    return figures | {"  which trained on WebGL": is_on_webgl(page)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=ROOT / "web" / "dist")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    parser.add_argument("--real-gpu", action="store_true", help="use this machine's card, through EGL")
    parser.add_argument("--runs", type=int, default=3)
    asked = parser.parse_args()
    flags = FLAGS + GPU_FLAGS * asked.real_gpu
    rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = shutil.copytree(asked.site, Path(scratch) / "site")
        pose_as_gpu(site)
        with hosted(site, Line("loopback")) as host:
            for measure in [forecasts, lab] * asked.runs:
                for case, query in CASES.items():
                    with playwright.chromium.launch(executable_path=asked.chromium, args=flags) as browser:
                        for name, value in measure(browser, f"{host}/index.html{query}").items():
                            rows[name][case].append(value)
                        card = browser.contexts[0].pages[0].evaluate(CARD)
    print(f"{card}: the median of {asked.runs}, and the range")
    for name, cases in rows.items():
        cells = (
            f"{case} {median(runs):.0f} ({min(runs):.0f} to {max(runs):.0f})" for case, runs in cases.items()
        )
        print(f"{name}: {', '.join(cells)}")


if __name__ == "__main__":
    main()
