"""A published chart in another site's page, from its embed code."""

import re

from playwright.sync_api import expect

import tickercast
from support import made_up_prices, save_csv

STORED = """async () => [
  localStorage.length, sessionStorage.length, document.cookie.length, (await indexedDB.databases()).length,
  (await caches.keys()).length, (await navigator.serviceWorker.getRegistrations()).length,
]"""
FITS = """() => [...document.querySelectorAll("main > *, main a, dd, .chart")].every((part) => {
  const { right, bottom, height } = part.getBoundingClientRect();
  return right <= innerWidth && bottom <= innerHeight && height > 10;
})"""


def test_the_copied_frame_shows_the_forecast_on_another_origin_and_keeps_nothing(
    new_page, publish, blog, axe, tmp_path
):
    file = save_csv(made_up_prices(300, "M&M.NS"), tmp_path)
    host = publish(file, "--title", "Ours")
    author = new_page(permissions=["clipboard-read", "clipboard-write"])
    author.goto(f"{host.url}#/forecast?days=week")
    author.get_by_role("button", name="Copy embed code").click()
    expect(author.get_by_role("dialog")).to_contain_text("Copied")
    code = author.evaluate("navigator.clipboard.readText()")

    author.get_by_role("button", name="Close").click()
    author.locator("input[type=file]").set_input_files(save_csv(made_up_prices(60, "MINE", 1), tmp_path))
    expect(author.get_by_role("heading", level=1)).to_have_text("MINE")
    expect(author.get_by_role("button", name="Copy embed code")).to_have_count(0)

    reader = new_page(viewport={"width": 320, "height": 640}, color_scheme="dark", service_workers="allow")
    (blog.folder / "index.html").write_text(f"<body style='margin: 0; height: 200vh'>{code}")
    reader.goto(blog.url)
    frame = reader.locator("iframe").element_handle().content_frame()
    day = tickercast.forecast(file, horizon=5).to_frame().iloc[-1]
    expect(frame.locator(".headline")).to_contain_text(
        re.compile(f"{day['q0.1']:.2f} to .?{day['q0.9']:.2f}")
    )
    frame.locator("canvas").first.wait_for()
    assert frame.evaluate(FITS)
    assert axe(frame) == []
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
    assert frame.evaluate(STORED) == [0] * 6
    back = frame.get_by_role("link", name="Open in Ours").evaluate("link => link.href")
    assert back == f"{host.url}#/forecast?symbol=M%26M.NS&days=5"

    frame.locator(".chart").hover()
    reader.mouse.wheel(0, 50)
    reader.wait_for_function("scrollY > 0")

    frame.evaluate("location.hash = 'symbol=<b>NOPE&theme=light'")
    expect(frame.get_by_role("alert")).to_contain_text("“<B>NOPE”")
    expect(frame.locator("html")).to_have_attribute("data-theme", "light")
