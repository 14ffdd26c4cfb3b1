"""What the browser benchmarks share: Chromium, a timed visit, and a GPU that passes for real."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
TFJS = ROOT / "node_modules" / "@tensorflow"
VERDICT = "ranges have"
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

WATCH = """
window.freezes = [];
new PerformanceObserver((tasks) => freezes.push(...tasks.getEntries().map((task) => task.duration)))
  .observe({ type: "longtask" });
window.shaders = 0;
new BroadcastChannel("shaders").onmessage = () => shaders++;
/** Resolves with the time of the first frame painted after `test` holds. */
window.painted = (test) => new Promise((done) => {
  const look = () => (test() ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look));
  requestAnimationFrame(look);
});
const failed = new Promise((_, fail) => addEventListener("unhandledrejection", (e) => fail(e.reason)));
window.firstChart = Promise.race([painted(() => document.querySelector("canvas")), failed]);
"""
TRAIN = """(button) => new Promise((done) => {
  const status = document.querySelector(".lab-result [role=status]");
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (!status.textContent.startsWith("Trained for")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(status, { attributeFilter: ["aria-busy"] });
  button.click();
})"""


@contextmanager
def chromium() -> Iterator[tuple[Browser, Path]]:
    """A browser that reaches only loopback, and a scratch folder that also holds the home."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ |= {"TICKERCAST_HOME": f"{scratch}/home", "TICKERCAST_OFFLINE": "1"}
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS), Path(scratch)


def visit(browser: Browser, address: str) -> tuple[Page, float]:
    page = browser.new_context(service_workers="block", viewport={"width": 1440, "height": 900}).new_page()
    page.add_init_script(WATCH)
    page.goto(address, wait_until="commit")
    page.wait_for_function("() => window.firstChart", timeout=120_000)
    return page, page.evaluate("firstChart")


def go(page: Page, address: str, test: str) -> float:
    taken: float = page.evaluate(
        f"async (address) => {{ const start = performance.now(); location.hash = address;"
        f"return (await painted(() => {test})) - start; }}",
        address,
    )
    return taken


def shows(symbol: str) -> str:
    return f"document.querySelector('[aria-busy=false] h1')?.firstChild.textContent.trim() === '{symbol}'"


def pose_as_gpu(site: Path) -> None:
    """Have a site's workers take software WebGL for a real card, as visitors have, and count its shaders."""
    pose = (ROOT / "tests" / "browser" / "pose_as_gpu.js").read_bytes()
    for worker in site.glob("assets/*.worker-*.js"):
        worker.write_bytes(pose + worker.read_bytes())
