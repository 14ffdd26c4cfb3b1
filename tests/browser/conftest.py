"""Real Chromium, and published sites for it to visit. Set TICKERCAST_SITE to test another build."""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from support import run
from tickercast.publishing.built import built_site

SUB_PATH = "any/sub path"
PLAIN_HOST = "plain.test"
"""Another name for loopback, which the browser treats as any plain HTTP site."""
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first draws no windows, and so opens a page in half the time."""
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--enable-unsafe-swiftshader",  # WebGL on a machine with no GPU
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class Host(ThreadingHTTPServer):
    """What `python -m http.server` runs, with the site in a folder under its root."""

    request_queue_size = 64

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(QuietHandler, directory=root))
        self.folder = root / SUB_PATH
        self.url = f"http://127.0.0.1:{self.server_port}/{SUB_PATH}/".replace(" ", "%20")
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, client_address):
        """A page that closes drops its requests."""

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if chromium is None:
        pytest.fail("These tests need chromium on the PATH. `make quick` runs those that don't.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of the site as `npm run build` makes it: the samples and the shipped models."""
    host = Host(tmp_path_factory.mktemp("site"))
    shutil.copytree(built_site(), host.folder)
    yield host.url
    host.stop()


@pytest.fixture
def publish(tmp_path):
    """`publish(*arguments)` runs that command, always to one folder, and returns its `Host`."""
    host = Host(tmp_path / "www")

    def publish(*arguments):
        result = run("publish", host.folder, *arguments)
        assert result.exit_code == 0, result.output
        return host

    yield publish
    host.stop()


@pytest.fixture
def blog(tmp_path):
    """The `Host` of someone else's pages, at another origin."""
    host = Host(tmp_path / "blog")
    host.folder.mkdir(parents=True)
    yield host
    host.stop()


@contextmanager
def watched_page(browser, **options):
    context = browser.new_context(**{"service_workers": "block", "locale": "en-US"} | options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.faults, page.played_hosts, origins = [], set(), set()
    context.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    context.on("weberror", lambda error: page.faults.append(str(error.error)))
    context.on("request", lambda request: origins.add(urlsplit(request.url.removeprefix("blob:")).hostname))
    yield page
    context.close()
    assert page.faults == []
    assert origins <= {"127.0.0.1", PLAIN_HOST, None} | page.played_hosts


@pytest.fixture
def new_page(browser):
    """`new_page(**context_options)`: a first-time visitor. `service_workers="allow"` lets it work offline.

    A console error or a request to another host fails the test. A test that expects one clears `page.faults`.
    One that intercepts a host's requests, to answer them itself, adds it to `page.played_hosts`.
    """
    with ExitStack() as pages:
        yield lambda **options: pages.enter_context(watched_page(browser, **options))


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def saved(tmp_path):
    """`saved(page, button)` presses a button and returns the file that it downloads."""
    numbers = count()

    def saved(page, button="Download CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        path = tmp_path / "downloads" / str(next(numbers)) / download.value.suggested_filename
        download.value.save_as(path)
        return path

    return saved


@pytest.fixture
def browser_forecast(page, publish, saved):
    """`browser_forecast(file, model, backend, *publish_options)`: the page's CSV for a dropped file.

    Publishes the file's symbol with its current models, and checks that `backend` really did the work.
    """

    def browser_forecast(file, model="pretrained", backend="wasm", *publish_options):
        page.goto("about:blank")
        page.goto(f"{publish(file, *publish_options).url}?backend={backend}")
        page.locator("input[type=file]").set_input_files(file)
        page.wait_for_url("**from=file*")
        page.get_by_text("Model settings").click()
        page.get_by_label("Model", exact=True).select_option(model)
        forecast = pd.read_csv(saved(page))
        expect(page.locator("[data-backend]")).to_have_attribute("data-backend", backend)
        return forecast

    return browser_forecast


@pytest.fixture
def axe():
    """`axe(page)`: the serious and critical accessibility faults on the page as it stands."""

    def axe(page):
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false, iframes: false})")
        return [
            (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    return axe
