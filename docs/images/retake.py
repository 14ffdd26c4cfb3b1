"""Retake the README's screenshots from the built site: `python docs/images/retake.py`."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, Route, sync_playwright

from tickercast.publishing.built import built_site

SITE = "http://127.0.0.1/index.html"
# The chart sizes its canvas by the real screen, so an emulated scale would blur it.
FLAGS = ["--force-device-scale-factor=2", "--host-resolver-rules=MAP * ~NOTFOUND"]


def answer_from_disk(route: Route) -> None:
    route.fulfill(path=built_site() / urlsplit(route.request.url).path.lstrip("/"))


def save(page: Page, name: str, height: float = 900) -> None:
    page.locator(".skeleton").first.wait_for(state="detached")
    page.evaluate("scrollTo(0, 0)")
    clip = {"x": 0, "y": 0, "width": 1280, "height": height}
    page.screenshot(path=Path(__file__).with_name(f"{name}.png"), full_page=True, clip=clip)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    visitor = browser.new_context(
        viewport={"width": 1280, "height": 900},
        device_scale_factor=2,
        service_workers="block",
        reduced_motion="reduce",
    )
    visitor.route("**/*", answer_from_disk)
    page = visitor.new_page()

    page.goto(f"{SITE}#/forecast?ask=trade")
    page.get_by_label("Your account").fill("25,000")
    page.get_by_label("Your account").blur()
    page.get_by_text("See the record").wait_for()
    save(
        page,
        "forecast",
        page.locator(".verdict").evaluate("(card) => card.getBoundingClientRect().bottom") + 14,
    )

    page.goto(f"{SITE}#/options?legs=sell+put+120+@+3.95;buy+put+110+@+1.10")
    page.get_by_text("Chance of profit").filter(visible=True).first.wait_for()
    save(page, "options")

    page.get_by_role("link", name="Portfolio").click()
    page.get_by_role("button", name="Try an example").click()
    page.get_by_text("Likely range").first.wait_for()
    save(page, "portfolio")
