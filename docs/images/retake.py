"""Retake the README's screenshot from the built site: `python docs/images/retake.py`."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Route, sync_playwright

from tickercast.publishing.built import built_site


def answer_from_disk(route: Route) -> None:
    route.fulfill(path=built_site() / urlsplit(route.request.url).path.lstrip("/"))


# The chart sizes its canvas by the real screen, so an emulated scale would blur it.
FLAGS = ["--force-device-scale-factor=2", "--host-resolver-rules=MAP * ~NOTFOUND"]

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    visitor = browser.new_context(
        viewport={"width": 1280, "height": 900}, device_scale_factor=2, service_workers="block"
    )
    visitor.route("**/*", answer_from_disk)
    page = visitor.new_page()
    page.goto("http://127.0.0.1/index.html#/forecast?ask=trade")
    page.get_by_label("Your account").fill("25,000")
    page.get_by_label("Your account").blur()
    page.get_by_text("See the record").wait_for()
    page.locator(".verdict .skeleton").wait_for(state="detached")
    page.evaluate("scrollTo(0, 0)")
    bottom = page.locator(".verdict").evaluate("(card) => card.getBoundingClientRect().bottom")
    page.screenshot(
        path=Path(__file__).with_name("forecast.png"),
        full_page=True,
        clip={"x": 0, "y": 0, "width": 1280, "height": bottom + 14},
    )
